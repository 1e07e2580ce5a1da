#pragma once

#include "diagnostics/Finding.h"

namespace slicewise {

/// Whether the finding says that code is refused, or could not be read.
bool isRefusal(const Finding &finding);

/// The refusals of `after` that `before` lacks. Two are the same if they say
/// the same of one statement, as far as the sorted edits between the texts
/// tell.
std::vector<Finding> newErrors(const std::vector<Finding> &before,
                               const std::vector<Edit> &edits,
                               std::vector<Finding> after);

} // namespace slicewise
