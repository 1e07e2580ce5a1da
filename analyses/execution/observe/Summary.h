#pragma once

#include "execution/observe/Datum.h"

namespace slicewise::execution {

/// Describes a value in one line, as in "[1, unwritten, 3]". Of a large one it
/// gives the shape and the first elements. If it has no more elements than
/// `mostScanned`, it also gives their range, and counts the undefined ones.
std::string summaryOf(const Datum &datum, const Sites &sites,
                      std::int64_t mostScanned);

} // namespace slicewise::execution
