#include "rewriting/SliceRewrites.h"
#include "rules/Checker.h"

using namespace mlir;

namespace slicewise {

static LogicalResult bypassEarlierInsert(const Slice &later,
                                         PatternRewriter &rewriter) {
  std::optional<Slice> earlier = Slice::of(later.base.getDefiningOp());
  if (!earlier)
    return failure();
  rewriter.modifyOpInPlace(later.op,
                           [&] { later.op->setOperand(1, earlier->base); });
  return success();
}

void checkOverwrittenInsert(Operation *op, Checker &checker) {
  std::optional<Slice> earlier = Slice::of(op);
  if (!earlier || earlier->kind != Slice::Kind::Insert || !op->hasOneUse())
    return;
  std::optional<Slice> later = Slice::of(*op->user_begin());
  if (!later || later->kind != Slice::Kind::Insert ||
      later->base != op->getResult(0) || !later->selectsSameAs(*earlier) ||
      !checker.isSound(later->op))
    return;
  checker.suggest(
      op, {llvm::formatv("insert_slice of {0} is overwritten by that of {1}",
                         checker.map.nameOf(earlier->inserted),
                         checker.map.nameOf(later->inserted)),
           "Remove overwritten insert_slice",
           checker.scopeOf(later->op, op),
           {checker.upstreamFold(), onSlice(bypassEarlierInsert)}});
}

} // namespace slicewise
