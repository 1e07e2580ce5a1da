#include "os/MessageSocket.h"

#include "support/Limits.h"

#include "llvm/Support/Errno.h"

#include <sys/socket.h>

namespace slicewise::os {

using llvm::sys::RetryAfterSignal;

static bool sendAll(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    ssize_t sent = RetryAfterSignal(-1, ::send, socket, bytes.data(),
                                    bytes.size(), MSG_NOSIGNAL);
    if (sent < 0)
      return false;
    bytes.remove_prefix(sent);
  }
  return true;
}

static bool receiveAll(int socket, char *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t received = RetryAfterSignal(-1, ::recv, socket, bytes + done,
                                        size - done, MSG_WAITALL);
    if (received <= 0)
      return false;
    done += received;
  }
  return true;
}

/// These bits of the size before a message say what kind it is.
static constexpr size_t partBit = size_t{1} << 63;
static constexpr size_t batchBit = size_t{1} << 62;

bool MessageSocket::send(std::string_view message, bool isPart) const {
  size_t size = message.size() | (isPart ? partBit : 0);
  std::string framed(reinterpret_cast<const char *>(&size), sizeof size);
  if (message.size() <= limits::maxSingleWriteBytes)
    framed += std::exchange(message, {});
  return sendAll(descriptor(), framed) && sendAll(descriptor(), message);
}

std::optional<Message> MessageSocket::receive() const {
  size_t size = 0;
  if (!receiveAll(descriptor(), reinterpret_cast<char *>(&size), sizeof size))
    return std::nullopt;
  Message message{std::string(size & ~(partBit | batchBit), '\0'),
                  (size & partBit) != 0, (size & batchBit) != 0};
  if (!receiveAll(descriptor(), message.content.data(), message.content.size()))
    return std::nullopt;
  return message;
}

bool MessageSocket::startSending(std::string &message, bool isBatch) {
  size_t size = message.size();
  size_t header = size | (isBatch ? batchBit : 0);
  iovec parts[] = {{&header, sizeof header}, {message.data(), size}};
  msghdr all{.msg_iov = parts, .msg_iovlen = std::size(parts)};
  // An idle worker has drained its descriptor(), so at least the size fits.
  ssize_t sent = RetryAfterSignal(-1, ::sendmsg, descriptor(), &all,
                                  MSG_NOSIGNAL | MSG_DONTWAIT);
  if (sent < static_cast<ssize_t>(sizeof size))
    return false;
  sentSize = sent - sizeof size;
  outgoing = sentSize < size ? std::move(message) : std::string();
  return true;
}

void MessageSocket::sendMore() {
  ssize_t sent =
      ::send(descriptor(), &outgoing[sentSize], outgoing.size() - sentSize,
             MSG_NOSIGNAL | MSG_DONTWAIT);
  sentSize += std::max<ssize_t>(sent, 0);
  if (!isSending())
    std::string().swap(outgoing);
}

} // namespace slicewise::os
