#pragma once

// Pictures of ranges that `SliceStrip::canShow`.

#include "diagnostics/Verdict.h"

#include <string>

namespace slicewise {

/// A dot is the base, a block the slice on it, an X the slice outside it, and a
/// dash neither.
std::string barOf(const CoveredRange &range);

/// The base as a frame, with the slice blue inside it and red outside.
std::string svgOf(const CoveredRange &down, const CoveredRange &across);

} // namespace slicewise
