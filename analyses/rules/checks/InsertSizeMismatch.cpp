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

static void report(const Slice &slice, unsigned dim, Severity severity,
                   const Integer &size, const Integer &extent, Value origin,
                   const Witness &witness, Checker &checker) {
  Report &report = checker.report(
      slice.op, severity,
      SliceText(checker.map, slice).entrySpan(SliceList::Sizes, dim),
      llvm::formatv("{0} sizes {1} static source shape: dimension {2} inserts "
                    "{3}, but {4} has {5}{6}",
                    slice.name(), size > extent ? "exceed" : "fall short of",
                    dim, elementCount(size), checker.map.nameOf(origin),
                    toString(extent), witness.clause));
  report.finding.notes = witness.notes;
  report.finding.notes.push_back(noteOnShape(checker.map, origin, slice.op));

  SmallVector<Operation *> casts;
  Value source = slice.inserted;
  for (; source != origin && sourceOfCast(source);
       source = sourceOfCast(source))
    casts.push_back(source.getDefiningOp());
  if (source == origin)
    checker.offerRepair(report, "Use the source's shape as sizes",
                        checker.scopeOf(slice.op, casts), useSourceShape);
}

void checkInsertSizeMismatch(Operation *op, Checker &checker) {
  std::optional<Slice> slice = Slice::of(op);
  std::optional<SmallVector<unsigned>> keptDims =
      slice && slice->inserted ? slice->keptDims() : std::nullopt;
  if (!keptDims)
    return;
  Model &model = checker.model;
  for (auto [sourceDim, dim] : llvm::enumerate(*keptDims)) {
    if (checker.rejectionOf(op) &&
        slice->literalSizes()[dim] != slice->partType().getDimSize(sourceDim)) {
      std::optional<int64_t> size = constantOf(slice->sizes[dim]);
      std::optional<KnownExtent> extent =
          knownExtentOf(slice->inserted, sourceDim);
      if (size >= 0 && extent && *size != extent->size)
        return report(*slice, dim, Severity::Error, Integer(*size),
                      Integer(extent->size), extent->origin, {}, checker);
      continue;
    }
    if (!checker.wantsProofs())
      continue;
    Linear size = model.indexOf(slice->sizes[dim]);
    Extent extent = model.extentOf(slice->inserted, sourceDim);
    if (size == extent.size)
      continue;
    Proof proof =
        prove({op,
               valuesAmong({slice->sizes[dim], slice->inserted}),
               {},
               allOf({atMost(0, size), negated(equals(size, extent.size))}),
               {}},
              model);
    if (proof.verdict != Verdict::Outside)
      continue;
    std::optional<Integer> written = valueAt(proof, size, model.variables);
    std::optional<Integer> actual =
        valueAt(proof, extent.size, model.variables);
    if (written && actual)
      return report(
          *slice, dim, Severity::Warning, *written, *actual, extent.origin,
          describeWitness(op, proof, {size, extent.size}, checker), checker);
  }
}

} // namespace slicewise
