#include "rules/Checker.h"

namespace slicewise {

void checkInvalidOp(mlir::Operation *op, Checker &checker) {
  const Problem *rejection = checker.rejectionOf(op);
  if (!rejection || rejection->isDoubtful || checker.hasError(op))
    return;
  Finding &finding =
      checker.report(op, Severity::Error, rejection->span, rejection->message)
          .finding;
  finding.notes = rejection->notes;
  finding.needsConfirmation = rejection->needsConfirmation;
}

} // namespace slicewise
