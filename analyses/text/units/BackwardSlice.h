#pragma once

#include "text/syntax/Resolver.h"
#include "text/units/Units.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace slicewise::text {

/// A long function, cut down to what some of its statements depend on: the
/// headers, labels and terminators around them, the definitions of their
/// operands, and the indices and shapes behind those. An `elided.op` defines
/// each value beyond that.
struct BackwardSlice {
  /// Whether the span starts in one of the `checked` statements.
  bool covers(Span span) const {
    return llvm::any_of(checked, [&](Span part) {
      return part.touches({span.begin, span.begin});
    });
  }

  Abridgement abridgement;
  /// The spans of the statements whose whole context is in the slice.
  std::vector<Span> checked;
  /// Whether each region in the slice has kept all of its blocks.
  bool hasAllBlocks = true;
};

/// Returns the slice that checks `statements`. The nodes in `context` are kept
/// too, but are not checked. Both must be results of `enclosingPiece`.
BackwardSlice backwardSliceOf(const Resolver &resolver, const Chunk &chunk,
                              size_t function,
                              const std::set<size_t> &statements,
                              llvm::ArrayRef<size_t> context);

} // namespace slicewise::text
