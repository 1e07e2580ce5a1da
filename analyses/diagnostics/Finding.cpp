#include "diagnostics/Finding.h"

namespace slicewise {

void moveSpans(Finding &finding, llvm::function_ref<Span(Span)> move) {
  finding.span = move(finding.span);
  finding.statement = move(finding.statement);
  for (Note &note : finding.notes)
    note.span = move(note.span);
  for (MlirDiagnostic &said : finding.mlirDiagnostics)
    said.lead = move(said.lead);
}

} // namespace slicewise
