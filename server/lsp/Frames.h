#pragma once

#include "llvm/Support/JSON.h"
#include "llvm/Support/LSP/Protocol.h"

#include <variant>

namespace slicewise::lsp {

/// Why a frame gives no message, as the protocol says it.
struct BadFrame {
  llvm::lsp::ErrorCode code;
  std::string reason;
  llvm::json::Value id = nullptr;
};

/// A JSON-RPC request, notification or response.
using Frame = std::variant<llvm::json::Object, BadFrame>;

/// Cuts a stream of bytes into messages. Unlike LLVM's transport, it survives
/// deep JSON and what is no JSON-RPC, and needs no thread of its own.
class FrameReader {
public:
  /// JSON's escapes make a text longer, so this is above the limit for that.
  static constexpr size_t maxMessageSize = size_t{3} << 30;
  static constexpr size_t maxHeaderSize = size_t{1} << 16;
  static constexpr size_t maxNesting = 200;

  /// Delimited messages end at a line `// -----`, and other comment lines are
  /// skipped.
  explicit FrameReader(bool isDelimited) : isDelimited(isDelimited) {}

  void receive(std::string_view bytes);
  /// Completes a last message that lacks its delimiter.
  void finish();
  /// Nothing if more bytes are needed.
  std::optional<Frame> next();

private:
  std::optional<std::string> nextLine();
  std::optional<Frame> nextDelimited();
  std::optional<BadFrame> readHeader();

  bool isDelimited;
  std::string received;
  /// How much of `received` has been dealt with.
  size_t taken = 0;
  std::optional<size_t> announcedSize;
  /// The header has ended, and so many bytes follow.
  std::optional<size_t> bodySize;
  /// Of a message that was refused for its size.
  size_t bytesToSkip = 0;
  std::string delimitedBody;
};

} // namespace slicewise::lsp
