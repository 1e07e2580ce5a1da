#pragma once

#include "diagnostics/Agreement.h"
#include "interpreter/Sampler.h"

namespace slicewise {

struct RunComparison {
  Agreement agreement = Agreement::Undecided;
  /// What differs, on how many inputs they agree, or why neither is known.
  std::string message;
  size_t inputCount = 0;
  /// Only of a difference.
  interpreter::Input input;
  std::vector<interpreter::FaultNote> before;
  std::vector<interpreter::FaultNote> after;
  RunTally tally;
};

/// Runs both on the same inputs. `after` may be more defined than `before`.
/// This can refute a rewrite, and never proves one.
RunComparison compareByRunning(const interpreter::Program &before,
                               const interpreter::Program &after,
                               const interpreter::Input &given,
                               const interpreter::Effort &effort);

} // namespace slicewise
