#pragma once

#include "llvm/Support/LSP/Transport.h"

namespace slicewise {

/// Reads LSP frames from a file descriptor for LLVM's transport. While it waits
/// for one, the rest of the server runs, so the server needs no threads.
class FrameInput : public llvm::lsp::JSONTransportInput {
public:
  /// `waitUntilReadable` may return early, with false.
  FrameInput(int descriptor, std::function<bool()> waitUntilReadable)
      : descriptor(descriptor),
        waitUntilReadable(std::move(waitUntilReadable)) {}

  bool hasError() const override { return false; }
  bool isEndOfInput() const override { return isClosed; }
  llvm::LogicalResult readStandardMessage(std::string &json) override;
  llvm::LogicalResult readDelimitedMessage(std::string &) override {
    return llvm::failure();
  }

private:
  bool receiveMore();
  std::optional<std::string> readLine();

  int descriptor;
  std::function<bool()> waitUntilReadable;
  std::string received;
  bool isClosed = false;
};

} // namespace slicewise
