#include "dap/Adapter.h"

#include "dap/Session.h"
#include "lsp/Frames.h"
#include "os/ForkedProcess.h"
#include "os/Polling.h"

#include <deque>

namespace slicewise::dap {

using namespace os;

namespace {

class Relay {
public:
  explicit Relay(const AdapterOptions &options) {
    session.emplace(
        [&](const MessageSocket &parent) { Session(options, parent).serve(); },
        std::chrono::seconds(30));
  }

  void serve() {
    while (!isDone && !llvm::outs().has_error()) {
      llvm::SmallVector<PolledDescriptor> events{{standardInputDescriptor}};
      if (session)
        events.push_back(
            {session->socket().descriptor(), session->socket().isSending()});
      if (!pollDescriptors(events, std::nullopt))
        continue;
      if (session && events[1].isReadable)
        takeFromSession();
      else if (session && events[1].isWritable)
        session->socket().sendMore();
      if (events[0].isReadable)
        takeFromClient();
      forwardNext();
    }
  }

private:
  void send(json::Object message) {
    message["seq"] = ++lastNumber;
    std::string text = serialize(std::move(message));
    llvm::outs() << "Content-Length: " << text.size() << "\r\n\r\n" << text;
    llvm::outs().flush();
  }

  void takeFromClient() {
    char bytes[1 << 16];
    size_t size = readSome(standardInputDescriptor, bytes).value_or(0);
    frames.receive({bytes, size});
    isDone = size == 0;
    while (std::optional<lsp::Frame> frame =
               isDone ? std::nullopt : frames.next()) {
      if (auto *bad = std::get_if<lsp::BadFrame>(&*frame))
        send(errorResponseTo({}, ErrorKind::BadRequest, bad->reason));
      else
        takeRequest(std::get<json::Object>(std::move(*frame)));
    }
  }

  void takeRequest(json::Object request) {
    if (request.getString("type") != "request" || !request.getInteger("seq") ||
        !request.getString("command"))
      return send(errorResponseTo(
          request, ErrorKind::BadRequest,
          "a request needs the type 'request', a seq and a command"));
    if (request.getString("command") == "disconnect") {
      endSession("the client has disconnected");
      send(responseTo(request));
      isDone = true;
    } else if (session) {
      waiting.push_back(std::move(request));
    } else {
      send(errorResponseTo(request, ErrorKind::SessionEnded,
                           "the debugger has ended"));
    }
  }

  /// The session gets one request at a time, so that sending never blocks.
  void forwardNext() {
    if (!session || waiting.empty() || std::exchange(isAwaitingResponse, true))
      return;
    std::string text = serialize(waiting.front());
    session->socket().startSending(text, /*isBatch=*/false);
  }

  void takeFromSession() {
    if (std::optional<Message> message = session->socket().receive()) {
      json::Object object = std::move(
          *llvm::cantFail(json::parse(message->content)).getAsObject());
      if (object.getString("type") == "response") {
        waiting.pop_front();
        isAwaitingResponse = false;
      }
      return send(std::move(object));
    }
    auto [cause, detail] = session->stop();
    std::string reason = cause == ForkedProcess::Ending::Cause::OutOfMemory
                             ? "the debugger ran out of memory"
                             : "the debugger has ended (" + detail + ")";
    endSession(reason);
    send(outputEventOf("important", reason + "\n"));
    send(eventOf("terminated"));
  }

  void endSession(const std::string &reason) {
    session.reset();
    for (const json::Object &request : std::exchange(waiting, {}))
      send(errorResponseTo(request, ErrorKind::SessionEnded, reason));
  }

  std::optional<ForkedProcess> session;
  lsp::FrameReader frames{/*isDelimited=*/false, /*isJsonRpc=*/false};
  /// The requests that have no response yet.
  std::deque<json::Object> waiting;
  bool isAwaitingResponse = false;
  bool isDone = false;
  int64_t lastNumber = 0;
};

} // namespace

int runAdapter(const AdapterOptions &options) {
  Relay(options).serve();
  return 0;
}

} // namespace slicewise::dap
