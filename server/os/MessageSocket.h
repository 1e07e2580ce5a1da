#pragma once

#include "os/Descriptor.h"

#include <string>

namespace slicewise::os {

struct Message {
  std::string content;
  /// Whether more of the reply follows.
  bool isPart = false;
  /// Whether the content is several requests.
  bool isBatch = false;
};

/// One end of a stream socket that carries whole messages, each after its size.
class MessageSocket {
public:
  MessageSocket() = default;
  explicit MessageSocket(Descriptor socket) : socket(std::move(socket)) {}

  /// Returns a descriptor that is readable when a message has begun or the
  /// other end is closed.
  int descriptor() const { return socket.number(); }

  /// Blocks until the message is sent. Returns false if the other end is
  /// closed.
  bool send(std::string_view message, bool isPart) const;
  /// Starts sending a message without blocking, and leaves the rest for
  /// `sendMore`. The other end must have read all earlier messages. Returns
  /// false if it is closed, and may otherwise move from `message`.
  bool startSending(std::string &message, bool isBatch);
  bool isSending() const { return sentSize < outgoing.size(); }
  void sendMore();
  /// Blocks until a message arrives. Returns nothing if the other end is closed
  /// or the socket's timeout passes.
  std::optional<Message> receive() const;

private:
  Descriptor socket;
  std::string outgoing;
  size_t sentSize = 0;
};

} // namespace slicewise::os
