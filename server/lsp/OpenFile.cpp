#include "lsp/OpenFile.h"

#include "diagnostics/Rule.h"

namespace slicewise::lsp {

using namespace api;
using namespace text;
using namespace workers;

OpenFile::OpenFile(const TextDocument &opened, const InitializeParams &client,
                   Engine &engine)
    : client(client), uri(opened.uri),
      knownTransientFailures(engine.transientFailureCount()),
      version(opened.version), analyzed(engine, {}) {
  // With spare room, the first edits need not copy a large text.
  std::string text;
  text.reserve(opened.text.size() + opened.text.size() / 64);
  text = opened.text;
  analyzed.setText(std::move(text));
}

void OpenFile::change(const DidChangeParams &params) {
  verifying.reset();
  lazyResolver.reset();
  needsAnalysis = true;
  version = params.textDocument.version;
  for (const ContentChange &change : params.contentChanges) {
    Splice made = analyzed.edit(
        {change.range ? spanOf(*change.range) : Span{0, analyzed.text().size()},
         change.text});
    std::erase_if(sentHints, [&](const auto &hint) {
      return hint.first.touches(made.replaced);
    });
    for (auto &[statement, label] : sentHints)
      statement = made.moved(statement);
  }
}

Span OpenFile::spanOf(Range range) const {
  size_t begin = lines().offsetOf(range.start, client.columns);
  return {begin, std::max(begin, lines().offsetOf(range.end, client.columns))};
}

const Resolver &OpenFile::resolver() {
  if (!lazyResolver)
    lazyResolver.emplace(analyzed.tree());
  return *lazyResolver;
}

json::Value OpenFile::rangeOf(Span span) const {
  return json::Object{{"start", jsonOf(positionOf(span.begin))},
                      {"end", jsonOf(positionOf(span.end))}};
}

json::Value OpenFile::locationOf(Span span) const {
  return json::Object{{"uri", uri}, {"range", rangeOf(span)}};
}

json::Value OpenFile::diagnosticOf(const Finding &finding) const {
  std::string message = finding.message;
  json::Array related;
  for (const Note &note : finding.notes) {
    if (client.supportsRelatedInformation)
      related.push_back(json::Object{{"location", locationOf(note.span)},
                                     {"message", validText(note.message)}});
    else
      message += "\nline " +
                 std::to_string(positionOf(note.span.begin).line + 1) + ": " +
                 note.message;
  }
  json::Object diagnostic{{"range", rangeOf(finding.span)},
                          {"severity", static_cast<int>(finding.severity) + 1},
                          {"code", nameOf(finding.rule)},
                          {"source", "slicewise"},
                          {"message", validText(message)}};
  if (ruleOf(finding.rule).has(RuleTraits::Removal) &&
      client.supportsUnnecessaryTag)
    diagnostic["tags"] = json::Array{unnecessaryTag};
  if (!related.empty())
    diagnostic["relatedInformation"] = std::move(related);
  return diagnostic;
}

json::Value
OpenFile::diagnosticsOf(const std::vector<Finding> &findings) const {
  json::Array diagnostics;
  for (const Finding &finding : findings)
    diagnostics.push_back(diagnosticOf(finding));
  return diagnostics;
}

json::Value
OpenFile::publicationOf(const std::vector<Finding> &findings) const {
  json::Object publication{{"uri", uri},
                           {"diagnostics", diagnosticsOf(findings)}};
  if (client.supportsDiagnosticVersion)
    publication["version"] = version;
  return publication;
}

json::Value OpenFile::workspaceEditOf(const std::vector<Edit> &edits) const {
  json::Array textEdits;
  for (const Edit &edit : edits)
    textEdits.push_back(json::Object{{"range", rangeOf(edit.span)},
                                     {"newText", validText(edit.text)}});
  if (!client.supportsVersionedEdits)
    return json::Object{{"changes", json::Object{{uri, std::move(textEdits)}}}};
  return json::Object{
      {"documentChanges",
       json::Array{json::Object{
           {"textDocument", json::Object{{"uri", uri}, {"version", version}}},
           {"edits", std::move(textEdits)}}}}};
}

} // namespace slicewise::lsp
