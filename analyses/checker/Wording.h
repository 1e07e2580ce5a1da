#pragma once

#include "checker/Sink.h"
#include "facts/Footprint.h"
#include "support/Plural.h"

namespace slicewise {

/// "1 element", "8 elements".
std::string elementCount(const Integer &count);

/// Points at the definition that gives a dimension its extent.
Note noteOnShape(const SourceMap &map, mlir::Value origin,
                 mlir::Operation *user);

struct Witness {
  /// ", when %i = 16", or nothing outside loops.
  std::string clause;
  /// At those loops.
  std::vector<Note> notes;
};

/// Names the iteration of the loops around `op` that the sums depend on.
Witness describeWitness(mlir::Operation *op, const Proof &proof,
                        llvm::ArrayRef<Linear> sums, const Facts &facts);

/// Reports that the op leaves its base in this access.
Report &reportOverrun(const Footprint &footprint, const DimAccess &access,
                      const Proof &proof, Span span, const Facts &facts,
                      Sink &sink);

} // namespace slicewise
