#pragma once

#include "diagnostics/Verdict.h"

#include <string>

namespace slicewise {

/// "[2, 6) × [0, 8) of 16×8"; empty if nothing is known.
std::string summaryOf(const SliceVerdict &slice);

/// Markdown: the verdict, the range of each dimension, and a picture. That is
/// an image of two dimensions, and a bar of text for each that is not in it.
std::string hoverOf(const SliceVerdict &slice, bool withImage);

} // namespace slicewise
