#pragma once

#include "api/RunRequests.h"
#include "execution/compare/RunComparison.h"

namespace slicewise::api {

/// Takes a comparison that has found a difference. It gives `result` the wrong
/// elements, the first wrong value and the arrays that the settings ask for,
/// and adds notes to the comparison.
void explainDifference(const execution::VersionPair &versions,
                       const execution::Effort &effort,
                       const RunSettings &settings,
                       execution::RunComparison &comparison,
                       FunctionComparison &result);

} // namespace slicewise::api
