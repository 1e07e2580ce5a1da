#include "rules/Wording.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace slicewise {

/// Of the vector's dimensions, those that run along these of the base.
static void disclaim(VectorTransferOpInterface transfer,
                     const llvm::SmallBitVector &dims, Builder &builder) {
  SmallVector<bool> claims = transfer.getInBoundsValues();
  for (auto [claim, expr] :
       llvm::zip(claims, transfer.getPermutationMap().getResults()))
    if (auto dim = dyn_cast<AffineDimExpr>(expr);
        dim && dims[dim.getPosition()])
      claim = false;
  transfer->setAttr(transfer.getInBoundsAttrName(),
                    builder.getBoolArrayAttr(claims));
}

void checkAccessOutOfBounds(Operation *op, Checker &checker) {
  std::optional<Footprint> footprint =
      checker.shouldProve(op) ? Footprint::ofAccess(op, checker.model)
                              : std::nullopt;
  if (!footprint)
    return;
  auto [proof, stretch] = footprint->prove(checker.model);
  if (!stretch)
    return;
  Report &report = reportOverrun(*footprint, *stretch, proof,
                                 checker.map.nameSpan(op), checker);
  if (!isa<VectorTransferOpInterface>(op))
    return;
  llvm::SmallBitVector overrun(
      cast<ShapedType>(footprint->base.getType()).getRank());
  Reach reach = checker.model.reachOf(op);
  for (const Stretch &each : footprint->stretches) {
    overrun[*each.dim] =
        !neverHolds(each.isOutside(), reach, checker.model.variables);
    // MLIR masks only what lies past the end.
    if (&each == stretch && each.first.at(proof.point) < 0)
      return;
  }
  checker.offerRepair(report, "Set in_bounds to false", checker.scopeOf(op),
                      [&](Operation *root, PatternRewriter &rewriter) {
                        disclaim(cast<VectorTransferOpInterface>(root), overrun,
                                 rewriter);
                        return success();
                      });
}

} // namespace slicewise
