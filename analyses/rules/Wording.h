#pragma once

#include "rules/Checker.h"
#include "slices/Footprint.h"
#include "text/Plural.h"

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
                        llvm::ArrayRef<Linear> sums, Checker &checker);

/// Reports that the op leaves its base in this stretch.
Report &reportOverrun(const Footprint &footprint, const Stretch &stretch,
                      const Proof &proof, Span span, Checker &checker);

} // namespace slicewise
