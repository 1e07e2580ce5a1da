#pragma once

#include "llvm/Support/JSON.h"
#include "llvm/Support/LSP/Protocol.h"

#include <variant>

namespace slicewise::lsp {

/// The JSON-RPC error to send for input that is not a valid message.
struct BadFrame {
  llvm::lsp::ErrorCode code;
  std::string reason;
  llvm::json::Value id = nullptr;
};

/// A JSON-RPC request, notification or response, or the reason that the input
/// is none of these.
using Frame = std::variant<llvm::json::Object, BadFrame>;

/// Splits a byte stream into messages. Unlike LLVM's transport, it survives
/// deeply nested JSON and invalid messages, and needs no thread of its own.
class FrameReader {
public:
  /// This exceeds the limit on a document's size, since JSON escapes make a
  /// text longer.
  static constexpr size_t maxMessageSize = size_t{3} << 30;
  static constexpr size_t maxHeaderSize = size_t{1} << 16;
  static constexpr size_t maxNesting = 200;

  /// Delimited messages end at a line `// -----`, and other comment lines are
  /// skipped. Without `isJsonRpc`, any JSON object is a message.
  explicit FrameReader(bool isDelimited, bool isJsonRpc = true)
      : isDelimited(isDelimited), isJsonRpc(isJsonRpc) {}

  void receive(std::string_view bytes);
  /// Completes a last message that lacks its delimiter.
  void finish();
  /// Returns the next message, or nothing if more bytes are needed.
  std::optional<Frame> next();

private:
  /// Room for this much of a message is reserved when its header announces it.
  static constexpr size_t maxReservedSize = size_t{1} << 28;

  std::optional<std::string> nextLine();
  std::optional<Frame> nextDelimited();
  std::optional<BadFrame> readHeader();

  bool isDelimited;
  bool isJsonRpc;
  std::string received;
  /// The number of bytes of `received` that have been consumed.
  size_t taken = 0;
  std::optional<size_t> announcedSize;
  /// The size of the expected body, which is set once the header has ended.
  std::optional<size_t> bodySize;
  /// The number of bytes still to discard from a message that was too large.
  size_t bytesToSkip = 0;
  std::string delimitedBody;
};

} // namespace slicewise::lsp
