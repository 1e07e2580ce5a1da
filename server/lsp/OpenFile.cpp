#include "lsp/OpenFile.h"

#include "rules/Rule.h"

namespace slicewise::lsp {

OpenFile::OpenFile(const TextDocument &opened, const InitializeParams &client,
                   Engine &engine)
    : client(client), uri(opened.uri), knownMishaps(engine.mishapCount()),
      version(opened.version), analyzed(engine, {}) {
  analyzed.setText(opened.text);
}

void OpenFile::change(const DidChangeParams &params) {
  lazyNames.reset();
  namesOfFunction.reset();
  needsAnalysis = true;
  version = params.textDocument.version;
  for (const ContentChange &change : params.contentChanges)
    analyzed.edit(
        {change.range ? spanOf(*change.range) : Span{0, analyzed.text().size()},
         change.text});
}

Span OpenFile::spanOf(Range range) const {
  size_t begin = lines().offsetOf(range.start, client.columns);
  return {begin, std::max(begin, lines().offsetOf(range.end, client.columns))};
}

const Names &OpenFile::names() {
  if (!lazyNames)
    lazyNames.emplace(analyzed.text().size() <= Tokens::maxTextSize
                          ? std::string_view(analyzed.text())
                          : "");
  return *lazyNames;
}

NamesInPart OpenFile::namesAround(size_t offset) {
  const OutlineItem *function = analyzed.functionAt(offset);
  if (!function || !function->sealed)
    return {names(), 0};
  std::string_view text = function->span.of(analyzed.text());
  const Names &local =
      namesOfFunction &&
              namesOfFunction->syntax.tokens.text().begin() == text.begin()
          ? *namesOfFunction
          : namesOfFunction.emplace(text);
  const Tokens &tokens = local.syntax.tokens;
  size_t at = offset - function->span.begin;
  for (size_t token : {tokens.indexAt(at - 1), tokens.indexAt(at)})
    if (tokens.span(token).touches({at, at}) &&
        tokens.spelling(token).find_first_of("@#!\"") == 0)
      return {names(), 0};
  return {local, function->span.begin};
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
                          {"code", finding.rule},
                          {"source", "slicewise"},
                          {"message", validText(message)}};
  if (const Rule *rule = findRule(finding.rule);
      rule && rule->marksUnnecessary && client.supportsUnnecessaryTag)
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

json::Value OpenFile::previewOf(const Response &response) const {
  json::Array steps;
  for (const Step &step : response.steps)
    steps.push_back(json::Object{{"pattern", step.pattern},
                                 {"summary", validText(step.summary)},
                                 {"outcome", std::string(nameOf(step.outcome))},
                                 {"range", rangeOf(step.span)},
                                 {"diff", validText(step.diff)}});
  json::Array gaps;
  for (const Finding &finding : response.findings)
    gaps.push_back(diagnosticOf(finding));
  return json::Object{
      {"version", version},
      {"steps", std::move(steps)},
      {"notAnalyzed", std::move(gaps)},
      {"text", validText(applyEdits(analyzed.text(), response.edits))}};
}

} // namespace slicewise::lsp
