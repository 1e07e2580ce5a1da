#include "lsp/Capabilities.h"

#include "lsp/CodeActions.h"
#include "lsp/SemanticTokens.h"

namespace slicewise::lsp {

json::Value capabilitiesFor(const InitializeParams &client) {
  constexpr int incrementalSync = 2;
  json::Object capabilities{
      {"positionEncoding",
       client.columns == ColumnUnit::Byte ? "utf-8" : "utf-16"},
      {"textDocumentSync",
       json::Object{{"openClose", true}, {"change", incrementalSync}}},
      {"completionProvider",
       json::Object{{"triggerCharacters",
                     {".", "%", "^", "@", "!", "#", "<", "[", " "}}}},
      {"definitionProvider", true},
      {"documentHighlightProvider", true},
      {"documentSymbolProvider", true},
      {"foldingRangeProvider", true},
      {"hoverProvider", true},
      {"inlayHintProvider", true},
      {"referencesProvider", true},
      {"renameProvider",
       client.supportsPrepareRename
           ? json::Value(json::Object{{"prepareProvider", true}})
           : true},
      {"semanticTokensProvider",
       json::Object{{"legend", semanticTokenLegend(client)},
                    {"range", true},
                    {"full", json::Object{{"delta", true}}}}},
      {"workspaceSymbolProvider", true}};
  if (client.supportsActionLiterals) {
    capabilities["codeActionProvider"] =
        json::Object{{"codeActionKinds",
                      {quickFixKind, refactorKind, canonicalizeKind, fixAllKind,
                       upgradeKind}},
                     {"resolveProvider", client.resolvesActionEdits}};
  } else if (client.supportsApplyEdit) {
    capabilities["codeActionProvider"] = true;
    capabilities["executeCommandProvider"] =
        json::Object{{"commands", json::Array{applyEditCommand}}};
  }
  if (client.wantsRunLenses || client.wantsDebugLenses)
    capabilities["codeLensProvider"] = json::Object();
  if (client.pullsDiagnostics)
    capabilities["diagnosticProvider"] = json::Object{
        {"interFileDependencies", false}, {"workspaceDiagnostics", false}};
  return capabilities;
}

} // namespace slicewise::lsp
