#pragma once

#include "api/RunRequests.h"
#include "execution/inputs/Execution.h"

namespace slicewise::api {

/// A result of a run, or a buffer that outlives it.
struct RunOutput {
  /// A value of more than `mostElements` is elided.
  ShownValue show(const execution::Sites &sites,
                  std::int64_t mostElements) const;

  /// Its name in a report.
  std::string name;
  /// Its name in a .npz file. Only the outputs of the last call have one.
  std::string key;
  execution::Shaped value;
  mlir::Type type;
  bool isResult = false;
  /// It is false for a buffer that the run has not written.
  bool isChanged = true;
};

/// The run must have no fault. The results come first.
std::vector<RunOutput> outputsOf(const execution::Execution &run);

} // namespace slicewise::api
