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
  /// Every element that it touches is a multiple of this from `begin`.
  int64_t step = 1;

  bool operator==(const CoveredRange &) const = default;
};

/// Why a verdict is unknown.
enum class Obstacle : std::uint8_t {
  /// It depends on an argument of the function.
  Argument,
  /// It depends on a value that is not followed.
  OpaqueValue,
  /// It has a product or a quotient of unknown values, or may wrap around.
  Nonlinear,
  /// A guard that cannot be read, or an early exit, may prevent the fault.
  Guard,
  SolverLimit,
};

struct SliceVerdict {
  Span statement;
  Verdict verdict = Verdict::Unknown;
  std::vector<CoveredRange> dimensions;
  // Of an unknown verdict.
  Obstacle obstacle = Obstacle::SolverLimit;
  /// The first dimension that is not decided.
  unsigned dim = 0;
  /// The definition of the value that it depends on, if any.
  Span cause;
};

} // namespace slicewise
