#include "rewriting/SliceRewrites.h"
#include "rules/Checker.h"
#include "rules/Wording.h"
#include "slices/Known.h"
#include "slices/SliceText.h"

using namespace mlir;

namespace slicewise {

/// Takes the sizes from the most static type that the source has behind casts.
static LogicalResult useSourceShape(Operation *op, PatternRewriter &rewriter) {
  std::optional<Slice> slice = Slice::of(op);
  std::optional<SmallVector<unsigned>> keptDims =
      slice ? slice->keptDims() : std::nullopt;
  if (!slice || !keptDims)
    return failure();
  SliceOperands operands = *slice;
  for (Value source = slice->inserted; source; source = sourceOfCast(source))
    if (isa<RankedTensorType>(source.getType()))
      operands.inserted = source;
  for (auto [dim, extent] : llvm::zip(
           *keptDims, cast<ShapedType>(operands.inserted.getType()).getShape()))
    if (ShapedType::isStatic(extent))
      operands.sizes[dim] = rewriter.getIndexAttr(extent);
  rewriter.replaceOp(op, createSlice(rewriter, *slice, operands, {}));
  return success();
}

void checkInsertSizeMismatch(Operation *op, Checker &checker) {
  std::optional<Slice> slice = Slice::of(op);
  if (!slice || !slice->inserted)
    return;
  bool isRejected = checker.rejectionOf(op);
  std::optional<SmallVector<unsigned>> keptDims = slice->keptDims();
  if (!keptDims || (!isRejected && !checker.wantsProofs()))
    return;

  for (auto [sourceDim, dim] : llvm::enumerate(*keptDims)) {
    std::optional<int64_t> size = constantOf(slice->sizes[dim]);
    std::optional<KnownExtent> extent =
        knownExtentOf(slice->inserted, sourceDim);
    if (!size || !extent || *size < 0 || *size == extent->size)
      continue;
    bool isError = isRejected && slice->literalSizes()[dim] !=
                                     slice->partType().getDimSize(sourceDim);
    if (!isError && !isUnconditional(op))
      continue;
    Report &report = checker.report(
        op, isError ? Severity::Error : Severity::Warning,
        SliceText(checker.map, *slice).entrySpan(SliceList::Sizes, dim),
        llvm::formatv(
            "{0} sizes {1} static source shape: dimension {2} inserts {3}, "
            "but {4} has {5}",
            slice->name(), *size > extent->size ? "exceed" : "fall short of",
            dim, countOf(*size, "element"), checker.map.nameOf(extent->origin),
            extent->size));
    report.finding.notes.push_back(
        noteOnShape(checker.map, extent->origin, op));

    SmallVector<Operation *> casts;
    for (Value source = slice->inserted; source != extent->origin;
         source = sourceOfCast(source))
      casts.push_back(source.getDefiningOp());
    checker.offerRepair(report, "Use the source's shape as sizes",
                        checker.scopeOf(op, casts), useSourceShape);
    return;
  }
}

} // namespace slicewise
