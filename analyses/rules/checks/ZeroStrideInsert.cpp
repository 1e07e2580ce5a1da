#include "rules/Wording.h"
#include "slices/SliceText.h"

using namespace mlir;

namespace slicewise {

void checkZeroStrideInsert(Operation *op, Checker &checker) {
  std::optional<Slice> slice = Slice::of(op);
  if (!slice || !slice->inserted || !checker.shouldProve(op))
    return;
  Model &model = checker.model;
  for (unsigned dim = 0; dim < slice->rank(); ++dim) {
    Linear stride = model.indexOf(slice->strides[dim]);
    if (stride.terms.empty() && stride.constant != 0)
      continue;
    SmallVector<Linear> sizes = Footprint::of(*slice, model).sizes;
    Proof proof = prove({op,
                         valuesAmong({slice->strides[dim], slice->sizes[dim]}),
                         sizes,
                         allOf({equals(stride, 0), atMost(2, sizes[dim])}),
                         {}},
                        model);
    if (proof.verdict != Verdict::Outside)
      continue;
    std::optional<Integer> count = valueAt(proof, sizes[dim], model.variables);
    Witness witness = describeWitness(op, proof, {stride, sizes[dim]}, checker);
    checker
        .report(
            op, Severity::Warning,
            SliceText(checker.map, *slice).entrySpan(SliceList::Strides, dim),
            llvm::formatv("{0} has the stride 0 in dimension {1}, so it writes "
                          "{2} values of {3} to one element{4}",
                          slice->name(), dim,
                          count ? toString(*count) : "several",
                          checker.map.nameOf(slice->inserted), witness.clause))
        .finding.notes = witness.notes;
    return;
  }
}

} // namespace slicewise
