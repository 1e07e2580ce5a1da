#pragma once

#include "text/Verdict.h"

#include <string>

namespace slicewise {

/// "[2, 6) × [0, 8) of 16×8"; empty if nothing is known.
std::string summaryOf(const SliceVerdict &slice);

/// Markdown: the verdict, and for each dimension its range and a bar.
std::string tableOf(const SliceVerdict &slice);

} // namespace slicewise
