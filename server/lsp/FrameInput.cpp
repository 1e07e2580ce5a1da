#include "lsp/FrameInput.h"

#include "llvm/Support/Errno.h"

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
  return llvm::success(length > 0);
}

} // namespace slicewise
