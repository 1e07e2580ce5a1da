#pragma once

#include "support/Span.h"

#include <cstdint>
#include <vector>

namespace slicewise {

/// What is proved of an op: that it stays inside, that it goes outside, or
/// neither.
enum class Verdict : std::uint8_t { Inside, Outside, Unknown };

/// The elements of one dimension that a slice may cover, over all iterations.
struct CoveredRange {
  /// For a number that is not known.
  static constexpr int64_t unknown = INT64_MIN;

  int64_t begin = unknown;
  int64_t end = unknown;
  int64_t extent = unknown;
  /// By a rank-reducing slice.
  bool isDropped = false;

  bool operator==(const CoveredRange &) const = default;
};

struct SliceVerdict {
  Span statement;
  Verdict verdict = Verdict::Unknown;
  std::vector<CoveredRange> dimensions;
};

} // namespace slicewise
