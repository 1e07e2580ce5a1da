#include "checker/Canonicalization.h"

using namespace mlir;

namespace slicewise {

/// The users of a slice are where its folds often go wrong.
static bool isWorthADryRun(Operation *op) {
  return isSliceLike(op) || (!isa<RegionBranchOpInterface>(op) &&
                             llvm::any_of(op->getOperands(), [](Value operand) {
                               return isSliceLike(operand.getDefiningOp());
                             }));
}

void checkCanonicalizationHazard(Operation *op, const Facts &facts,
                                 Sink &sink) {
  std::optional<Hazard> hazard;
  if (sink.upstream.hasCrashedOn(op)) {
    hazard = {op, "crashes or hangs"};
  } else if (isWorthADryRun(op)) {
    Canonicalization outcome =
        dryRunCanonicalizer(op, /*needsFix=*/false, facts, sink);
    hazard = outcome.hazard;
    if (!hazard && outcome.pattern.empty())
      sink.lastCanonicalOp = op;
  }
  if (!hazard)
    return;
  sink.markHazardous(hazard->op);
  sink.report(hazard->op, Severity::Info, facts.map.nameSpan(hazard->op),
              llvm::formatv("on this {0}, MLIR's canonicalizer {1}",
                            hazard->op->getName(), hazard->what));
}

} // namespace slicewise
