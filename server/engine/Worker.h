#pragma once

#include "rules/Request.h"

#include <functional>
#include <optional>
#include <sys/types.h>

namespace slicewise {

/// What runs in the worker.
struct Service {
  /// Turns a message into the reply.
  std::function<std::string(std::string_view message, Progress &)> answer;
  /// For what need not hold up the reply.
  std::function<void()> afterReply = [] {};
};

/// A forked process that answers one message at a time, and dies with this
/// object or this process. Forking is sound because the front has one thread.
class Worker {
public:
  /// Throws std::system_error if the system has no process to spare.
  /// `memory` is that of a Budget.
  Worker(const Service &service, size_t memory);
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  ~Worker();

  /// Readable when the reply has begun, or the worker is dead.
  int descriptor() const { return socket; }
  const Progress &progress() const { return *sharedProgress; }

  /// Returns false if the worker is dead.
  bool send(std::string_view message);
  void cancel() { sharedProgress->isCancelled = true; }
  /// Blocks. Nothing if the worker is dead.
  std::optional<std::string> receive() const;
  /// Ends the process, and says how it ended: "crashed (Aborted)".
  std::string stop();

private:
  pid_t process = -1;
  int socket = -1;
  Progress *sharedProgress = nullptr;
};

} // namespace slicewise
