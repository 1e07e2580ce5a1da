#include "lsp/FrameInput.h"

#include "llvm/Support/Errno.h"

#include <nlohmann/json.hpp>
#include <unistd.h>

namespace slicewise {

bool FrameInput::receiveMore() {
  while (!waitUntilReadable()) {
  }
  char bytes[1 << 16];
  ssize_t size = llvm::sys::RetryAfterSignal(-1, ::read, descriptor, &bytes[0],
                                             sizeof bytes);
  isClosed = size <= 0;
  if (!isClosed)
    received.append(bytes, size);
  return !isClosed;
}

std::optional<std::string> FrameInput::readLine() {
  size_t end = 0;
  while ((end = received.find('\n', end)) == std::string::npos) {
    end = received.size();
    if (!receiveMore())
      return std::nullopt;
  }
  std::string line = llvm::StringRef(received).take_front(end).trim().str();
  received.erase(0, end + 1);
  return line;
}

llvm::LogicalResult FrameInput::readStandardMessage(std::string &json) {
  size_t length = 0;
  while (true) {
    std::optional<std::string> header = readLine();
    if (!header)
      return llvm::failure();
    if (header->empty())
      break;
    auto [name, value] = llvm::StringRef(*header).split(':');
    if (name.equals_insensitive("Content-Length") &&
        value.trim().getAsInteger(10, length))
      length = 0;
  }
  while (received.size() < length)
    if (!receiveMore())
      return llvm::failure();
  // A swap, so that the bytes of a large file are not copied, nor kept.
  json = received.substr(length);
  json.swap(received);
  json.resize(length);
  return screen(json);
}

llvm::LogicalResult FrameInput::readDelimitedMessage(std::string &json) {
  json.clear();
  // What the last message started is finished first.
  waitUntilReadable();
  while (std::optional<std::string> line = readLine()) {
    if (*line == "// -----")
      break;
    if (!line->starts_with("//"))
      json += *line;
  }
  return json.empty() ? llvm::failure() : screen(json);
}

/// LLVM's transport overflows its stack on deep JSON, and stops at a message
/// that is no JSON-RPC. This looks only at the envelope, with a parser that
/// does neither.
llvm::LogicalResult FrameInput::screen(const std::string &json) {
  using llvm::lsp::ErrorCode;
  using Json = nlohmann::json;
  constexpr int deepest = 200;
  bool isTooDeep = false;
  Json envelope = Json::parse(
      json,
      [&](int depth, Json::parse_event_t, Json &) {
        isTooDeep |= depth > deepest;
        return depth <= 1;
      },
      /*allow_exceptions=*/false);
  bool isMessage =
      envelope.is_object() && !isTooDeep && envelope["jsonrpc"] == "2.0" &&
      (envelope["method"].is_string() ||
       (envelope["method"].is_null() && !envelope["id"].is_null()));
  id = nullptr;
  if (envelope.is_object() && envelope["id"].is_number_integer())
    id = envelope["id"].get<int64_t>();
  else if (envelope.is_object() && envelope["id"].is_string())
    id = envelope["id"].get<std::string>();
  if (isMessage)
    return llvm::success();
  refuse(id, envelope.is_discarded()
                 ? llvm::make_error<llvm::lsp::LSPError>(
                       "the message is not JSON", ErrorCode::ParseError)
                 : llvm::make_error<llvm::lsp::LSPError>(
                       "the message is no JSON-RPC 2.0 request",
                       ErrorCode::InvalidRequest));
  return llvm::failure();
}

} // namespace slicewise
