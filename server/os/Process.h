#pragma once

#include "os/Descriptor.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"

#include <chrono>

namespace slicewise::os {

/// A child process that runs a user's command, without a shell. The destructor
/// kills its whole process group.
class Process {
public:
  using Clock = std::chrono::steady_clock;

  /// The result of `wait` for a process that SIGKILL has ended.
  static constexpr int killedStatus = -9;

  /// Starts a command. Its standard error and output go to the descriptors, and
  /// are discarded if those are negative.
  static llvm::Expected<std::unique_ptr<Process>>
  start(llvm::ArrayRef<std::string> command, int errors = -1, int output = -1);
  explicit Process(int id);
  Process(const Process &) = delete;
  Process &operator=(const Process &) = delete;
  ~Process();

  /// Waits for the process, and returns its exit status or its negated signal
  /// number. Returns nothing at the deadline, or once slicewise is interrupted.
  std::optional<int>
  wait(Clock::time_point deadline = Clock::time_point::max()) const;
  /// Returns a descriptor that becomes readable when the process ends.
  int exitDescriptor() const { return exit.number(); }

private:
  int id;
  Descriptor exit;
};

/// Returns a descriptor that becomes readable when the process with this id
/// ends. It is not open if there is no such process.
Descriptor watchForExit(std::int64_t id);

/// Makes a write to a closed pipe fail instead of ending the process.
void ignoreBrokenPipes();

/// Makes SIGINT, SIGTERM and SIGHUP set `isInterrupted` instead of ending the
/// process.
void catchInterruptions();
bool isInterrupted();

/// Describes a result of `Process::wait`, as in "exits with 1" or "ends with
/// Segmentation fault".
std::string describeExit(int status);

/// A temporary folder for the inputs of other programs. It is created on first
/// use, and removed with its contents on destruction.
class ScratchFolder {
public:
  ScratchFolder() = default;
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder();

  /// Writes a file and returns its path. Each slot is a subfolder, so several
  /// files can have the same name.
  llvm::Expected<std::string> write(size_t slot, llvm::StringRef name,
                                    std::string_view content);

private:
  llvm::SmallString<64> root;
};

} // namespace slicewise::os
