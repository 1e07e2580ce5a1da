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
  std::optional<Hazard> hazard;
  if (checker.hasCrashedOn(op)) {
    hazard = {op, "crashes or hangs"};
  } else if (isWorthADryRun(op)) {
    Canonicalization outcome =
        dryRunCanonicalizer(op, /*needsFix=*/false, checker);
    hazard = outcome.hazard;
    if (!hazard && outcome.pattern.empty())
      checker.lastCanonicalOp = op;
  }
  if (!hazard)
    return;
  checker.markHazardous(hazard->op);
  checker.report(hazard->op, Severity::Info, checker.map.nameSpan(hazard->op),
                 llvm::formatv("on this {0}, MLIR's canonicalizer {1}",
                               hazard->op->getName(), hazard->what));
}

void checkCanonicalize(Operation *op, Checker &checker) {
  if (checker.isHazardous(op) || op == checker.lastCanonicalOp ||
      (!checker.isAtCursor() &&
       (!isSliceLike(op) || checker.hasSuggestionFor(op))))
    return;
  Canonicalization outcome =
      dryRunCanonicalizer(op, /*needsFix=*/true, checker);
  if (outcome.hazard || !outcome.firstStep.applies)
    return;
  Report &hint =
      checker.report(op, Severity::Hint, checker.map.nameSpan(op),
                     llvm::formatv("MLIR's canonicalizer would {0} ({1})",
                                   outcome.firstStep.summary, outcome.pattern));
  if (std::optional<Proposal> &proposal = outcome.firstStep.proposal) {
    proposal->entitle("Canonicalize: " + outcome.firstStep.summary);
    hint.proposals.push_back(std::move(*proposal));
  }
}

} // namespace slicewise
