#include "reading/StandIns.h"
#include "rewriting/Retyping.h"
#include "rewriting/SliceRewrites.h"
#include "rules/Checker.h"
#include "rules/Wording.h"
#include "slices/Known.h"
#include "slices/SliceText.h"
#include "text/StatementEdits.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace slicewise {

/// A layout has many spellings.
static bool isSameType(ShapedType a, ShapedType b) {
  if (a.getShape() != b.getShape() || a.getElementType() != b.getElementType())
    return false;
  auto bufferA = dyn_cast<MemRefType>(a);
  auto bufferB = dyn_cast<MemRefType>(b);
  return !bufferA ||
         (bufferA.isStrided() && bufferB.isStrided() &&
          bufferA.getMemorySpace() == bufferB.getMemorySpace() &&
          bufferA.getStridesAndOffset() == bufferB.getStridesAndOffset());
}

static SliceOperands withUnitSteps(const Slice &slice) {
  SliceOperands operands = slice;
  operands.strides.assign(slice.rank(),
                          Builder(slice.op->getContext()).getIndexAttr(1));
  return operands;
}

/// Keeps the result's type and changes the operands.
static Rewrite withOperands(SliceOperands (*change)(const Slice &)) {
  return onSlice([change](const Slice &slice, PatternRewriter &rewriter) {
    rewriter.replaceOp(slice.op, createSlice(rewriter, slice, change(slice),
                                             slice.partType()));
    return success();
  });
}

static bool passesMemoryStrides(const Slice &slice) {
  auto buffer = dyn_cast<MemRefType>(slice.baseType());
  return buffer &&
         llvm::equal(slice.strides, buffer.getStridesAndOffset().first,
                     [](OpFoldResult step, int64_t stride) {
                       return constantOf(step) == stride;
                     });
}

/// Old MLIR let a layout say less than was known.
static bool isLooserLayout(ShapedType written, ShapedType exact) {
  auto buffer = dyn_cast<MemRefType>(written);
  return buffer && buffer.isStrided() &&
         written.getShape() == exact.getShape() && canCast(exact, written) &&
         saysNoMoreThan(buffer, cast<MemRefType>(exact));
}

/// Writes the exact type, and casts back for the uses.
static std::vector<Edit> tightenLayout(const Slice &slice, ShapedType exact,
                                       const SourceMap &map) {
  std::string exactName = map.spell(exact, slice.op);
  std::vector<Edit> edits{replaceKeepingComments(
      map.text(), resultTypeSpanOf(map, slice.op), exactName)};
  if (slice.op->use_empty())
    return edits;
  std::string name = map.nameOf(slice.part());
  std::string fresh = "%exact_" + name.substr(1);
  while (map.isNameTaken(fresh))
    fresh += "_";
  edits.push_back({map.definitionSpan(slice.part()), fresh});
  edits.push_back(insertAfter(
      map.text(), map.statementSpan(slice.op),
      llvm::formatv("{0} = memref.cast {1} : {2} to {3}", name, fresh,
                    exactName, map.spell(slice.partType(), slice.op))
          .str()));
  return edits;
}

/// A foreign attribute at the end of a memref type may be a layout.
static bool mayHaveForeignLayout(ShapedType type) {
  auto buffer = dyn_cast<MemRefType>(type);
  return buffer && buffer.getLayout().isIdentity() &&
         hasForeignPart(buffer.getMemorySpace());
}

static void offerType(Report &report, Operation *op, Type type,
                      Checker &checker) {
  checker.offerRepair(report,
                      "Change result type to " + checker.map.spell(type, op),
                      checker.scopeWithUsers(op),
                      [&](Operation *root, PatternRewriter &rewriter) {
                        return changeType(root->getResult(0), type, rewriter);
                      });
}

/// Its type may say less than its operands, but nothing else.
static void checkReinterpretation(memref::ReinterpretCastOp view,
                                  Checker &checker) {
  const auto &properties = view.getProperties();
  auto written = view->getNumResults() == 1
                     ? dyn_cast<MemRefType>(view->getResult(0).getType())
                     : nullptr;
  if (!written || !written.isStrided() || !properties.static_offsets ||
      !properties.static_sizes || !properties.static_strides ||
      properties.static_offsets.size() != 1 ||
      properties.static_sizes.size() != properties.static_strides.size() ||
      llvm::any_of(view.getStaticSizes(), [](int64_t size) {
        return size < 0 && ShapedType::isStatic(size);
      }))
    return;
  auto expected = MemRefType::get(
      view.getStaticSizes(), written.getElementType(),
      StridedLayoutAttr::get(view.getContext(), view.getStaticOffsets()[0],
                             view.getStaticStrides()),
      written.getMemorySpace());
  if (saysNoMoreThan(written, expected))
    return;
  Report &report =
      checker.report(view, Severity::Error, resultTypeSpanOf(checker.map, view),
                     llvm::formatv("reinterpret_cast with this offset, sizes "
                                   "and strides gives {0}, not {1}",
                                   checker.map.spell(expected, view),
                                   checker.map.spell(written, view)));
  offerType(report, view, expected, checker);
}

void checkSliceResultType(Operation *op, Checker &checker) {
  if (!checker.rejectionOf(op) || checker.hasError(op))
    return;
  if (auto view = dyn_cast<memref::ReinterpretCastOp>(op))
    return checkReinterpretation(view, checker);
  std::optional<Slice> slice = Slice::of(op);
  if (!slice || slice->inserted)
    return;
  if (auto buffer = dyn_cast<MemRefType>(slice->baseType());
      buffer && !buffer.isStrided())
    return;
  llvm::SmallBitVector dropped =
      slice->droppedDims().value_or(llvm::SmallBitVector(slice->rank()));
  ShapedType written = slice->partType();
  ShapedType expected = slice->inferPartType(dropped);
  if (isSameType(expected, written))
    return;

  if (checker.hasOldSyntax() && isLooserLayout(written, expected))
    return checker.excuseAsOld(op,
                               tightenLayout(*slice, expected, checker.map));
  if (expected.getShape() == written.getShape() &&
      mayHaveForeignLayout(written) &&
      cast<MemRefType>(written).getMemorySpace() !=
          cast<MemRefType>(expected).getMemorySpace())
    return;

  std::string expectedName = checker.map.spell(expected, op);
  Report &report = checker.report(
      op, Severity::Error, resultTypeSpanOf(checker.map, op),
      llvm::formatv("{0} of {1} gives {2}, not {3}", slice->name(),
                    checker.map.nameOf(slice->base), expectedName,
                    checker.map.spell(written, op)));
  report.finding.notes.push_back(noteOnShape(checker.map, slice->base, op));
  if (isSameType(withLiterals(*slice).inferPartType(dropped), written)) {
    report.finding.message +=
        ": only a literal makes the type static, not a constant value";
    checker.offerRepair(report, "Inline constant operands", checker.scopeOf(op),
                        withOperands(withLiterals));
  } else if (passesMemoryStrides(*slice) &&
             isSameType(withUnitSteps(*slice).inferPartType(dropped),
                        written)) {
    report.finding.message += ": the third list holds steps in elements of "
                              "each dimension, not memory strides";
    checker.offerRepair(report, "Use steps of 1", checker.scopeOf(op),
                        withOperands(withUnitSteps));
  }
  offerType(report, op, expected, checker);
}

} // namespace slicewise
