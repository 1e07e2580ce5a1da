#include "lsp/Connection.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace slicewise::lsp {

static bool isReadable(int descriptor) {
  pollfd event{descriptor, POLLIN, 0};
  return poll(&event, 1, 0) > 0;
}

/// The id of a request that one of the later messages cancels, or null.
static const json::Value *cancelledId(const Frame &frame,
                                      llvm::ArrayRef<Frame> later) {
  const auto *request = std::get_if<json::Object>(&frame);
  const json::Value *id =
      request && request->getString("method") ? request->get("id") : nullptr;
  auto cancels = [&](const Frame &other) {
    const auto *message = std::get_if<json::Object>(&other);
    if (!message || message->getString("method") != "$/cancelRequest")
      return false;
    const json::Object *params = message->getObject("params");
    return params && params->get("id") && *params->get("id") == *id;
  };
  return id && !id->getAsNull() && llvm::any_of(later, cancels) ? id : nullptr;
}

Connection::~Connection() {
  for (int descriptor : llvm::drop_begin(descriptors))
    close(descriptor);
}

void Connection::watchProcess(int64_t process) {
  if (!std::in_range<pid_t>(process))
    return;
  if (long descriptor = syscall(SYS_pidfd_open, process, 0); descriptor >= 0)
    descriptors.push_back(static_cast<int>(descriptor));
}

void Connection::serve(
    llvm::function_ref<bool(llvm::ArrayRef<int>)> workUntilReadable,
    llvm::function_ref<void()> afterMessage) {
  for (bool isOpen = true; isOpen && !llvm::outs().has_error();) {
    // Work starts only when no message is waiting, so a burst of keystrokes
    // costs one analysis.
    if (!isReadable(STDIN_FILENO) && !workUntilReadable(descriptors))
      continue;
    // Then a watched process has ended.
    if (!isReadable(STDIN_FILENO))
      return;
    char bytes[1 << 16];
    ssize_t size = llvm::sys::RetryAfterSignal(-1, ::read, STDIN_FILENO,
                                               &bytes[0], sizeof bytes);
    isOpen = size > 0;
    if (isOpen)
      frames.receive({bytes, static_cast<size_t>(size)});
    else
      frames.finish();
    std::vector<Frame> received;
    while (std::optional<Frame> frame = frames.next())
      received.push_back(std::move(*frame));
    for (auto [index, frame] : llvm::enumerate(received)) {
      // Some answers walk the whole file, and cannot be stopped once begun.
      if (const json::Value *request = cancelledId(
              frame, llvm::ArrayRef(received).drop_front(index + 1)))
        transport.reply(*request, llvm::make_error<llvm::lsp::LSPError>(
                                      "the request was cancelled",
                                      llvm::lsp::ErrorCode::RequestCancelled));
      else if (!dispatch(std::move(frame)))
        return;
      afterMessage();
    }
  }
}

void Connection::send(json::Object message) const {
  message["jsonrpc"] = "2.0";
  std::string body = llvm::formatv(isPretty ? "{0:2}\n" : "{0}",
                                   json::Value(std::move(message)));
  llvm::outs() << "Content-Length: " << body.size() << "\r\n\r\n" << body;
  llvm::outs().flush();
  llvm::lsp::Logger::debug(">>> {0}\n", body);
}

void Connection::refuse(json::Value request, int code, llvm::StringRef message,
                        json::Value data) {
  send(json::Object{{"id", std::move(request)},
                    {"error", json::Object{{"code", code},
                                           {"message", message},
                                           {"data", std::move(data)}}}});
}

void Connection::call(llvm::StringRef method, json::Value params,
                      std::function<void()> onSuccess) {
  json::Object request{{"id", ++lastCall}, {"method", method}};
  // JSON-RPC allows no null here.
  if (!params.getAsNull())
    request["params"] = std::move(params);
  send(std::move(request));
  if (onSuccess)
    calls[lastCall] = std::move(onSuccess);
}

/// Returns false after `exit`.
bool Connection::dispatch(Frame frame) {
  if (auto *bad = std::get_if<BadFrame>(&frame)) {
    transport.reply(bad->id, llvm::make_error<llvm::lsp::LSPError>(
                                 validText(bad->reason), bad->code));
    return true;
  }
  auto &message = std::get<json::Object>(frame);
  llvm::lsp::Logger::debug("<<< {0}", message.getString("method").value_or(""));
  json::Value params = std::move(message["params"]);
  id = message["id"];
  std::optional<llvm::StringRef> method = message.getString("method");
  if (method)
    return id.getAsNull() ? handler.onNotify(*method, std::move(params))
                          : handler.onCall(*method, std::move(params), id);
  if (auto call = calls.extract(id.getAsInteger().value_or(0));
      call && !message.get("error"))
    call.mapped()();
  return true;
}

} // namespace slicewise::lsp
