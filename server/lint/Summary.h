#pragma once

#include "lint/FileRun.h"

namespace slicewise {

/// The closing line of a run. `accepted` findings are in a baseline.
std::string summaryOf(const std::vector<FileOutcome> &outcomes, size_t accepted,
                      const CheckOptions &options);

} // namespace slicewise
