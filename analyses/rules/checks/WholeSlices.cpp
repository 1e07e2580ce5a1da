// scalar-slice, full-size-subview and full-size-slice: one fold under three
// names.

#include "rewriting/SliceRewrites.h"
#include "rules/Checker.h"

using namespace mlir;

namespace slicewise {

static void suggestFold(Operation *op, bool isScalar, bool isSubview,
                        Checker &checker) {
  std::optional<Slice> slice = Slice::of(op);
  if (!slice || slice->kind == Slice::Kind::ParallelInsert ||
      (slice->kind == Slice::Kind::Subview) != isSubview ||
      (slice->rank() == 0) != isScalar || !slice->coversWholeBase())
    return;
  checker.suggest(
      op, {llvm::formatv("{0} {1} the whole of {2}{3}", slice->name(),
                         slice->inserted ? "overwrites" : "covers",
                         checker.map.nameOf(slice->base),
                         isScalar ? ", which has rank 0" : ""),
           llvm::formatv("Fold {0} {1}", isScalar ? "scalar" : "full-size",
                         slice->name()),
           checker.scopeOf(op),
           {checker.upstreamFold(),
            checker.upstreamPattern("TrivialSubViewOpFolder"),
            onSlice([](const Slice &clone, PatternRewriter &rewriter) {
              return replaceWithCastOf(rewriter, clone.op,
                                       clone.inserted ? clone.inserted
                                                      : clone.base);
            })}});
}

void checkScalarSlice(Operation *op, Checker &checker) {
  for (bool isSubview : {false, true})
    suggestFold(op, /*isScalar=*/true, isSubview, checker);
}

void checkFullSizeSubview(Operation *op, Checker &checker) {
  suggestFold(op, /*isScalar=*/false, /*isSubview=*/true, checker);
}

void checkFullSizeSlice(Operation *op, Checker &checker) {
  suggestFold(op, /*isScalar=*/false, /*isSubview=*/false, checker);
}

} // namespace slicewise
