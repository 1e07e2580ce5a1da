#pragma once

#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <random>

namespace slicewise {

/// An index or an extent in one trial.
struct Number {
  int64_t value = 0;
  /// The unknown that it is a copy of, if it is one.
  int unknown = -1;
};

/// One choice of small numbers for all that a fragment leaves unknown: index
/// inputs, and the dynamic extents, offsets and strides of the others.
///
/// A fragment has a meaning only where its slices are in bounds and its casts
/// hold. While the trial is being fitted, a demand that fails adjusts an
/// unknown, and the caller starts again.
class Trial {
public:
  /// Trials with an even seed avoid 0 and 1, which hide most mistakes.
  explicit Trial(unsigned seed) : random(seed + 1), least(seed % 2 ? 0 : 2) {}

  /// Unknowns are told apart by the order in which they are asked for.
  void restart(bool mayAdjust);
  Number nextUnknown();
  bool hasUnknowns() const { return !values.empty(); }
  /// Whether a demand has failed since the restart, and changed an unknown.
  bool wasAdjusted() const { return adjusted; }

  bool demandEqual(Number a, Number b);
  bool demandInBounds(Number offset, Number size, Number stride, Number extent);

  int64_t pick(int64_t bound) {
    return static_cast<int64_t>(random() % static_cast<uint64_t>(bound));
  }

private:
  bool assign(Number number, int64_t value);

  std::minstd_rand random;
  int64_t least;
  llvm::SmallVector<int64_t> values;
  /// For each unknown, itself or another that it must equal.
  llvm::SmallVector<int> sameAs;
  size_t asked = 0;
  bool fitting = true;
  bool adjusted = false;
};

} // namespace slicewise
