#pragma once

#include "rules/Checker.h"
#include "slices/Slice.h"

namespace slicewise {

/// Offers "Clamp size to the remaining extent" for one dimension, if that keeps
/// the dimension inside wherever the slice runs.
void offerClamp(Report &report, const Slice &slice, unsigned dim,
                Checker &checker);

} // namespace slicewise
