#pragma once

#include "llvm/Support/LSP/Transport.h"

namespace slicewise {

/// Reads LSP frames from a file descriptor for LLVM's transport. While it waits
/// for one, the rest of the server runs, so the server needs no threads.
class FrameInput : public llvm::lsp::JSONTransportInput {
public:
  using Refuse = std::function<void(llvm::json::Value id, llvm::Error)>;

  /// `waitUntilReadable` may return early, with false. `refuse` answers the
  /// frames that would end the transport.
  FrameInput(int descriptor, llvm::lsp::JSONStreamStyle style,
             std::function<bool()> waitUntilReadable, Refuse refuse)
      : JSONTransportInput(style), descriptor(descriptor),
        waitUntilReadable(std::move(waitUntilReadable)),
        refuse(std::move(refuse)) {}

  /// Of the last message, which LLVM's handlers are not told; or null.
  const llvm::json::Value &currentId() const { return id; }

  bool hasError() const override { return false; }
  bool isEndOfInput() const override { return isClosed; }
  llvm::LogicalResult readStandardMessage(std::string &json) override;
  /// Messages end at a line `// -----`, and other comment lines are skipped.
  llvm::LogicalResult readDelimitedMessage(std::string &json) override;

private:
  bool receiveMore();
  llvm::LogicalResult screen(const std::string &json);
  std::optional<std::string> readLine();

  int descriptor;
  std::function<bool()> waitUntilReadable;
  Refuse refuse;
  llvm::json::Value id = nullptr;
  std::string received;
  bool isClosed = false;
};

} // namespace slicewise
