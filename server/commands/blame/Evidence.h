#pragma once

#include "commands/blame/Verdicts.h"

namespace slicewise::commands {

// These functions fill in the message, evidence and diff of a verdict on a
// fault. The version before is empty if the fault is in the function's first
// dump.

void presentFinding(const Finding &finding, const text::FunctionChange &change,
                    FunctionVerdict &verdict);
void presentDifference(const api::FunctionComparison &comparison,
                       const text::FunctionVersion &before,
                       const text::FunctionVersion &after,
                       const BlameSettings &settings, FunctionVerdict &verdict);

/// Returns the innermost part of the new version that has a finding of the
/// change's dump.
const text::DumpedDefinition &partWith(const Finding &finding,
                                       const text::FunctionChange &change);

} // namespace slicewise::commands
