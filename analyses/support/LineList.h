#pragma once

#include "support/Lines.h"

#include <string>

namespace slicewise {

/// "line 3", "lines 3, 5 and 9", "lines 3, 5, … and 20 more", for sorted
/// offsets.
std::string listLines(const std::vector<size_t> &offsets,
                      const LineIndex &lines);

} // namespace slicewise
