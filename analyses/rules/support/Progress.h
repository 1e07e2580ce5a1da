#pragma once

#include "diagnostics/Depth.h"

#include <atomic>

namespace slicewise::rules {

/// What an analysis is doing now. It may live in shared memory, so that it can
/// still be read after the worker has crashed.
struct Progress {
  static constexpr std::uint64_t noSite = UINT64_MAX;
  /// The site of Z3's work for a fix. That for a pair of functions is lower by
  /// the offset of the function.
  static constexpr std::uint64_t solverSite = noSite - 1;

  /// The lowest Depth that includes the current work.
  std::atomic<Depth> depth = Depth::Errors;
  /// Identifies the op that one of MLIR's folds or patterns is running on, or
  /// the proof that Z3 works on. It is `noSite` while only our own code runs.
  std::atomic<std::uint64_t> site = noSite;
  /// A counter that grows as long as the analysis makes progress.
  std::atomic<std::uint64_t> steps = 0;
  /// Whether the response is no longer awaited, so that it may be incomplete.
  std::atomic<bool> isCancelled = false;

  /// Gives a function that `Effort::aroundProof` can be.
  auto markingAs(std::uint64_t own) {
    return [this, own](bool isInside) { site = isInside ? own : noSite; };
  }
};

} // namespace slicewise::rules
