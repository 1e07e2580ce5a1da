#include "lsp/Frames.h"

#include "llvm/ADT/StringExtras.h"

namespace slicewise::lsp {

namespace json = llvm::json;
using llvm::lsp::ErrorCode;

/// If the JSON is nested too deeply to parse, returns only its outermost level,
/// from which the id can be read. Otherwise returns nothing.
static std::optional<std::string> outsideOfDeep(std::string_view body) {
  std::string outside;
  size_t depth = 0;
  bool isTooDeep = false;
  for (size_t at = 0; at < body.size(); ++at) {
    size_t begin = at;
    bool opens = body[at] == '[' || body[at] == '{';
    if (body[at] == '"') {
      // A quote after an odd number of backslashes is part of the string.
      do
        at = std::min(body.find('"', at + 1), body.size());
      while (at < body.size() &&
             (at - body.find_last_not_of('\\', at - 1)) % 2 == 0);
    } else if (depth > 0 && (body[at] == ']' || body[at] == '}')) {
      --depth;
    }
    if (depth <= 1)
      outside += body.substr(begin, at + 1 - begin);
    isTooDeep |= opens && ++depth > FrameReader::maxNesting;
  }
  return isTooDeep ? std::optional(outside) : std::nullopt;
}

static Frame frameOf(std::string_view body, bool isJsonRpc) {
  std::optional<std::string> outside = outsideOfDeep(body);
  llvm::Expected<json::Value> value = json::parse(outside ? *outside : body);
  if (!value)
    return BadFrame{ErrorCode::ParseError,
                    "the message is not JSON: " +
                        llvm::toString(value.takeError())};
  json::Object *message = value->getAsObject();
  const json::Value *id = message ? message->get("id") : nullptr;
  bool hasValidId = id && (id->getAsInteger() || id->getAsString());
  if (!outside && message && !isJsonRpc)
    return std::move(*message);
  if (!outside && message && message->getString("jsonrpc") == "2.0" &&
      (message->get("method")
           ? message->getString("method") && (!id || hasValidId)
           : id && (message->get("result") || message->get("error"))))
    return std::move(*message);
  return BadFrame{ErrorCode::InvalidRequest,
                  outside ? "the message is nested deeper than the limit of " +
                                std::to_string(FrameReader::maxNesting)
                  : isJsonRpc ? "the message is no JSON-RPC 2.0 request"
                              : "the message is no JSON object",
                  hasValidId ? *id : nullptr};
}

void FrameReader::receive(std::string_view bytes) {
  size_t skipped = std::min(bytes.size(), bytesToSkip);
  bytesToSkip -= skipped;
  received.erase(0, std::exchange(taken, 0));
  received += bytes.substr(skipped);
}

void FrameReader::finish() {
  if (isDelimited)
    receive("\n// -----\n");
}

std::optional<std::string> FrameReader::nextLine() {
  size_t end = received.find('\n', taken);
  if (end == std::string::npos)
    return std::nullopt;
  return llvm::StringRef(received)
      .slice(std::exchange(taken, end + 1), end)
      .trim()
      .str();
}

std::optional<Frame> FrameReader::nextDelimited() {
  while (std::optional<std::string> line = nextLine()) {
    if (*line == "// -----" && !delimitedBody.empty())
      return frameOf(std::exchange(delimitedBody, {}), isJsonRpc);
    if (!line->starts_with("//"))
      delimitedBody += *line;
  }
  return std::nullopt;
}

std::optional<BadFrame> FrameReader::readHeader() {
  while (std::optional<std::string> line = nextLine()) {
    // The rest of a message with a wrong length may precede the header's name.
    auto [name, value] = llvm::StringRef(*line).rsplit(':');
    if (size_t size = 0; name.ends_with_insensitive("Content-Length") &&
                         llvm::to_integer(value.trim(), size, 10))
      announcedSize = size;
    if (!line->empty())
      continue;
    std::optional<size_t> size = std::exchange(announcedSize, std::nullopt);
    if (!size)
      return BadFrame{ErrorCode::ParseError,
                      "the header has no valid Content-Length"};
    if (*size <= maxMessageSize) {
      bodySize = size;
      received.reserve(taken + std::min(*size, maxReservedSize) +
                       maxHeaderSize);
      return std::nullopt;
    }
    size_t skipped = std::min(*size, received.size() - taken);
    taken += skipped;
    bytesToSkip = *size - skipped;
    return BadFrame{ErrorCode::InvalidRequest,
                    "the message is larger than the limit of 3 GiB"};
  }
  if (received.size() - taken <= maxHeaderSize)
    return std::nullopt;
  taken = received.size();
  return BadFrame{ErrorCode::ParseError,
                  "a header line is longer than the limit of 64 KiB"};
}

std::optional<Frame> FrameReader::next() {
  if (isDelimited)
    return nextDelimited();
  if (std::optional<BadFrame> bad = bodySize ? std::nullopt : readHeader())
    return bad;
  if (!bodySize || received.size() - taken < *bodySize)
    return std::nullopt;
  Frame frame =
      frameOf(std::string_view(received).substr(taken, *bodySize), isJsonRpc);
  taken += *bodySize;
  // Release the buffer's memory after a large message.
  if (*bodySize > maxHeaderSize)
    std::string(received, std::exchange(taken, 0)).swap(received);
  bodySize.reset();
  return frame;
}

} // namespace slicewise::lsp
