#pragma once

#include "lsp/Frames.h"
#include "lsp/Protocol.h"

#include "llvm/Support/LSP/Transport.h"

#include <map>

namespace slicewise::lsp {

/// JSON-RPC with the client, on standard input and output.
class Connection {
public:
  Connection(bool isDelimited, bool isPretty)
      : frames(isDelimited),
        transport(nullptr, llvm::outs(), llvm::lsp::Standard, isPretty) {}

  /// Until `exit`, or until the client has gone. The rest of the server runs in
  /// `workUntilInput`, which returns whether there is input to read, and in
  /// `afterMessage`.
  void serve(llvm::function_ref<bool()> workUntilInput,
             llvm::function_ref<void()> afterMessage);

  void notify(llvm::StringRef method, json::Value params) {
    transport.notify(method, std::move(params));
  }
  /// `onSuccess` must stay callable until `forgetCalls`.
  void call(llvm::StringRef method, json::Value params,
            std::function<void()> onSuccess = {});
  void forgetCalls() { calls.clear(); }
  /// Of the request being handled, which LLVM's handlers are not told.
  const json::Value &currentId() const { return id; }
  llvm::lsp::MessageHandler &handlers() { return handler; }

private:
  bool dispatch(Frame frame);

  FrameReader frames;
  llvm::lsp::JSONTransport transport;
  llvm::lsp::MessageHandler handler{transport};
  json::Value id = nullptr;
  int64_t lastCall = 0;
  std::map<int64_t, std::function<void()>> calls;
};

} // namespace slicewise::lsp
