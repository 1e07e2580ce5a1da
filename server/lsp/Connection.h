#pragma once

#include "lsp/Frames.h"
#include "lsp/Protocol.h"

#include "llvm/Support/LSP/Transport.h"

#include <map>

namespace slicewise::lsp {

inline constexpr llvm::StringLiteral wasCancelled = "the request was cancelled";
inline constexpr llvm::StringLiteral hasChanged = "the document has changed";

/// JSON-RPC with the client, on standard input and output.
class Connection {
public:
  Connection(bool isDelimited, bool isPretty)
      : frames(isDelimited), isDelimited(isDelimited), isPretty(isPretty),
        transport(nullptr, llvm::outs(), llvm::lsp::Standard, isPretty) {}
  Connection(const Connection &) = delete;
  Connection &operator=(const Connection &) = delete;
  ~Connection();

  /// Until `exit`, or until the client has gone. The rest of the server runs in
  /// `workUntilReadable`, which returns whether one of the descriptors is, and
  /// in `afterMessage`.
  void serve(llvm::function_ref<bool(llvm::ArrayRef<int>)> workUntilReadable,
             llvm::function_ref<void()> afterMessage);
  /// The client has also gone once this process has ended. One that cannot be
  /// seen is not watched, since the server may be in a container.
  void watchProcess(int64_t process);

  void notify(llvm::StringRef method, json::Value params) {
    transport.notify(method, std::move(params));
  }
  /// Fails a request whose reply is dropped. LLVM's errors can have no data.
  void refuse(json::Value request, int code, llvm::StringRef message,
              json::Value data = nullptr);
  /// Answers a request whose reply is dropped, with a result that is too large
  /// to be built as a tree.
  void reply(const json::Value &request, llvm::StringRef resultJson) const;
  /// Null stands for no parameters. `onSuccess` must stay callable until
  /// `forgetCalls`.
  void call(llvm::StringRef method, json::Value params,
            std::function<void()> onSuccess = {});
  void forgetCalls() { calls.clear(); }
  /// Of the request being handled, which LLVM's handlers are not told.
  const json::Value &currentId() const { return id; }
  /// Whether a change of its document is already waiting behind it.
  bool isCurrentOutdated() const { return isOutdated; }
  llvm::lsp::MessageHandler &handlers() { return handler; }

private:
  struct Incoming {
    Frame frame;
    bool isCancelled = false;
    bool isOutdated = false;
  };

  bool readWaiting(std::vector<Incoming> &messages);
  static void markOvertaken(std::vector<Incoming> &messages);
  bool dispatch(Incoming incoming);
  void send(json::Object message) const;

  FrameReader frames;
  bool isDelimited;
  bool isPretty;
  /// Standard input, and then one for each watched process.
  std::vector<int> descriptors{0};
  llvm::lsp::JSONTransport transport;
  llvm::lsp::MessageHandler handler{transport};
  json::Value id = nullptr;
  bool isOutdated = false;
  int64_t lastCall = 0;
  std::map<int64_t, std::function<void()>> calls;
};

} // namespace slicewise::lsp
