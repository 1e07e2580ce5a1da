#include "lsp/Connection.h"

#include "llvm/Support/Errno.h"

#include <unistd.h>

namespace slicewise::lsp {

void Connection::serve(llvm::function_ref<bool()> workUntilInput,
                       llvm::function_ref<void()> afterMessage) {
  for (bool isOpen = true; isOpen && !llvm::outs().has_error();) {
    if (!workUntilInput())
      continue;
    char bytes[1 << 16];
    ssize_t size = llvm::sys::RetryAfterSignal(-1, ::read, STDIN_FILENO,
                                               &bytes[0], sizeof bytes);
    isOpen = size > 0;
    if (isOpen)
      frames.receive({bytes, static_cast<size_t>(size)});
    else
      frames.finish();
    while (std::optional<Frame> frame = frames.next()) {
      if (!dispatch(std::move(*frame)))
        return;
      afterMessage();
    }
  }
}

void Connection::call(llvm::StringRef method, json::Value params,
                      std::function<void()> onSuccess) {
  transport.call(method, std::move(params), ++lastCall);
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
