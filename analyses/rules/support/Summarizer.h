#pragma once

#include "rules/support/Sink.h"

namespace slicewise::rules {

struct PlacedSummary {
  proof::Summary summary;
  /// The spans of the statements that the summary refers to. Site n is at index
  /// n - 1.
  std::vector<Span> sites;
};

/// Summarizes the unit's function for its callers, after the rules have run.
/// The summary is empty if the unit is not a function with a body, or has an
/// error. A kernel's summary holds its text and `callees`, and has a site for
/// each op that the unit owns.
PlacedSummary summarize(const Facts &facts, const Sink &sink,
                        llvm::ArrayRef<CalleeSummary> callees);

/// Summarizes a kernel that has been analyzed with the constants of a launch.
/// The summary holds the faults that the launch's other operands decide.
PlacedSummary summarizeLaunchedKernel(const Facts &facts, const Sink &sink);

} // namespace slicewise::rules
