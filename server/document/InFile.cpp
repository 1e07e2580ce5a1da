#include "document/InFile.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::document {

using namespace api;
using namespace text;

Finding inFile(Finding finding, const OriginMap &origins) {
  finding.span = origins.toOrigin(finding.span);
  finding.statement = origins.toOrigin(finding.statement);
  for (Note &note : finding.notes)
    note.span = origins.toOrigin(note.span);
  for (MlirDiagnostic &said : finding.mlirDiagnostics)
    said.lead = {origins.toOrigin({said.lead.begin, said.lead.begin}).begin,
                 origins.toOrigin({said.lead.end, said.lead.end}).begin};
  // A fix must never write the placeholder of an elided constant into the file.
  std::erase_if(finding.fixes, [](const Fix &fix) {
    return llvm::any_of(fix.edits, [](const Edit &edit) {
      return llvm::StringRef(edit.text).contains(elidedConstantName);
    });
  });
  for (Fix &fix : finding.fixes)
    for (Edit &edit : fix.edits)
      edit.span = origins.toOrigin(edit.span);
  return finding;
}

SliceVerdict inFile(SliceVerdict verdict, const OriginMap &origins) {
  verdict.statement = origins.toOrigin(verdict.statement);
  verdict.cause = origins.toOrigin(verdict.cause);
  return verdict;
}

void moveIntoFile(AnalysisResult &result, const OriginMap &origins) {
  for (Finding &finding : result.findings)
    finding = inFile(std::move(finding), origins);
}

static void moveIntoFile(std::vector<Edit> &edits, const OriginMap &origins) {
  for (Edit &edit : edits)
    edit.span = origins.toOrigin(edit.span);
}

void moveIntoFile(FixAllResult &result, const OriginMap &origins) {
  moveIntoFile(static_cast<AnalysisResult &>(result), origins);
  moveIntoFile(result.edits, origins);
}

void moveIntoFile(PreviewResult &result, const OriginMap &origins) {
  moveIntoFile(static_cast<AnalysisResult &>(result), origins);
  moveIntoFile(result.edits, origins);
  for (PreviewStep &step : result.steps)
    step.span = origins.toOrigin(step.span);
}

} // namespace slicewise::document
