#pragma once

#include "workers/Engine.h"

#include <chrono>

namespace slicewise::workers {

struct ProgramResult {
  /// Whether a signal ended the program. A script that wraps it reports that as
  /// an exit status above 128.
  bool hasCrashed() const { return status && (*status < 0 || *status > 128); }
  /// Says how the program failed, with the first error that it printed. `path`
  /// is that of a temporary input, which would mean nothing to the reader.
  std::string describeFailure(const std::string &path) const;

  /// See `Process::wait`. It is unset if the program was stopped at its time
  /// limit.
  std::optional<int> status;
  std::string output;
  std::string errors;
};

struct ProgramCall {
  std::vector<std::string> command;
  std::chrono::seconds timeout;
  bool keepsOutput = true;
};

/// Owns a running program. Destroying it kills the program.
using ProgramJob = std::shared_ptr<void>;

/// Runs a user's command beside the engine's work. `done` is called inside
/// `Engine::wait`, unless the job has been destroyed.
[[nodiscard]] ProgramJob startProgram(Engine &engine, const ProgramCall &call,
                                      api::Callback<ProgramResult> done);

} // namespace slicewise::workers
