// canonicalization-hazard and canonicalize: two outcomes of one dry run.

#include "rules/Canonicalization.h"

#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;

namespace slicewise {

/// The users of a slice are where its folds often go wrong.
static bool isWorthADryRun(Operation *op) {
  return isSliceLike(op) || (!isa<RegionBranchOpInterface>(op) &&
                             llvm::any_of(op->getOperands(), [](Value operand) {
                               return isSliceLike(operand.getDefiningOp());
                             }));
}

void checkCanonicalizationHazard(Operation *op, Checker &checker) {
  std::string hazard;
  if (checker.hasCrashedOn(op))
    hazard = "crashes or hangs";
  else if (isWorthADryRun(op))
    hazard = dryRunCanonicalizer(op, /*needsFix=*/false, checker).hazard;
  if (hazard.empty())
    return;
  checker.markHazardous(op);
  checker.report(op, Severity::Info, checker.map.nameSpan(op),
                 llvm::formatv("on this {0}, MLIR's canonicalizer {1}",
                               op->getName(), hazard));
}

void checkCanonicalize(Operation *op, Checker &checker) {
  if (checker.isHazardous(op) || (!isSliceLike(op) && !checker.isAtCursor()))
    return;
  Canonicalization outcome =
      dryRunCanonicalizer(op, /*needsFix=*/true, checker);
  if (!outcome.hazard.empty() || !outcome.firstStep.applies)
    return;
  Report &hint =
      checker.report(op, Severity::Hint, checker.map.nameSpan(op),
                     llvm::formatv("MLIR's canonicalizer would {0} ({1})",
                                   outcome.firstStep.summary, outcome.pattern));
  if (std::optional<Proposal> &proposal = outcome.firstStep.proposal) {
    proposal->title = "Canonicalize: " + outcome.firstStep.summary;
    hint.proposals.push_back(std::move(*proposal));
  }
}

} // namespace slicewise
