#pragma once

#include "os/ForkedProcess.h"
#include "os/Memory.h"
#include "rules/support/Progress.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <chrono>
#include <functional>
#include <optional>
#include <string>

namespace slicewise::workers {

/// The code that runs in a worker process.
struct Service {
  using Sender = llvm::function_ref<void(std::string_view part)>;
  /// Computes the reply to a message, and may send partial replies before it.
  std::function<std::string(std::string_view message, rules::Progress &,
                            Sender)>
      answer;
  /// Runs after each reply, for work that should not delay it.
  std::function<void()> afterReply = [] {};
};

/// The limits on one job. A step lasts until `Progress::steps` changes.
struct Budget {
  /// The processor time for one step. Each megabyte of the message adds a
  /// second.
  std::chrono::nanoseconds processorTime = std::chrono::seconds(10);
  /// The memory limit in bytes. Each byte of the message adds 64.
  size_t memory = size_t{4} << 30;
  /// The time in one step for which the worker may be neither running nor
  /// waiting for a core.
  std::chrono::nanoseconds blockedTime = std::chrono::seconds(30);
};

/// Why a job got no reply.
struct Failure {
  enum class Cause : std::uint8_t {
    /// The worker crashed or ran out of memory.
    Crash,
    ProcessorTime,
    /// The worker was killed or blocked, which is not the job's fault.
    Interruption,
    NoWorker,
  };

  Cause cause;
  /// Describes the failure, as in "crashed (Segmentation fault)".
  std::string what;
  Depth depth = Depth::Errors;
  /// The op whose rewrite by MLIR caused the failure, or `noSite`.
  std::uint64_t site = rules::Progress::noSite;
};

/// A forked process that answers one message at a time. It is killed when this
/// object is destroyed or the main process ends. Forking is safe because the
/// main process has only one thread.
class Worker {
public:
  /// Throws std::system_error if the process cannot be started.
  Worker(const Service &service, const Budget &budget);

  /// Returns a descriptor that is readable when a reply has begun or the worker
  /// is dead.
  int descriptor() const { return process.socket().descriptor(); }
  const rules::Progress &progress() const { return *sharedProgress; }
  /// Returns the processor time that the worker has used since it started.
  std::chrono::nanoseconds processorTime() const {
    return process.processorTime();
  }
  /// Whether the worker is running or waiting for a core.
  bool isRunnable() const { return process.isRunnable(); }

  /// Starts sending a message without blocking, and leaves the rest for
  /// `sendMore`. Returns false if the worker is dead, and may otherwise move
  /// from `message`.
  bool send(std::string &message, bool isBatch);
  bool isSending() const { return process.socket().isSending(); }
  void sendMore() { process.socket().sendMore(); }
  void cancel() { sharedProgress->isCancelled = true; }
  /// Blocks until a message arrives. Returns nothing if the worker is dead or
  /// stays blocked.
  std::optional<os::Message> receive() const {
    return process.socket().receive();
  }
  /// Ends the process, and says how it ended.
  Failure stop();

private:
  os::SharedMemory sharedMemory{sizeof(rules::Progress)};
  rules::Progress *sharedProgress;
  os::ForkedProcess process;
};

} // namespace slicewise::workers
