// scalar-slice, full-size-subview and full-size-slice: one fold under three
// names.

#include "rewriting/SliceRewrites.h"
#include "rules/Checker.h"
#include "slices/Known.h"

using namespace mlir;

namespace slicewise {

/// Zero offsets, unit strides, the base's extent and the base's rank.
static bool coversWholeBase(const Slice &slice, Model &model) {
  return slice.partType().getRank() == slice.rank() &&
         llvm::all_of(llvm::seq(slice.rank()), [&](unsigned dim) {
           // A number that only a cast hides is for cast-before-slice to bring
           // out.
           return constantOf(slice.offsets[dim]) == 0 &&
                  constantOf(slice.strides[dim]) == 1 &&
                  (!slice.baseType().isDynamicDim(dim) ||
                   !constantOf(slice.sizes[dim])) &&
                  model.indexOf(slice.sizes[dim]) ==
                      model.extentOf(slice.base, dim).size;
         });
}

static void suggestFold(Operation *op, bool isScalar, bool isSubview,
                        Checker &checker) {
  std::optional<Slice> slice = Slice::of(op);
  if (!slice || slice->kind == Slice::Kind::ParallelInsert ||
      (slice->kind == Slice::Kind::Subview) != isSubview ||
      (slice->rank() == 0) != isScalar ||
      !coversWholeBase(*slice, checker.model))
    return;
  Scope scope = checker.scopeOf(op);
  for (auto [dim, size] : llvm::enumerate(slice->sizes))
    if (!constantOf(size))
      scope.knownExtents.push_back(
          {cast<Value>(size), slice->base, static_cast<unsigned>(dim)});
  checker.suggest(
      op, {llvm::formatv("{0} {1} the whole of {2}{3}", slice->name(),
                         slice->inserted ? "overwrites" : "covers",
                         checker.map.nameOf(slice->base),
                         isScalar ? ", which has rank 0" : ""),
           llvm::formatv("Fold {0} {1}", isScalar ? "scalar" : "full-size",
                         slice->name()),
           scope,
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
