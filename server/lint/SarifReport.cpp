#include "lint/Files.h"
#include "lint/Json.h"
#include "lint/Reports.h"
#include "rules/Rule.h"

#include "llvm/ADT/StringExtras.h"

namespace slicewise {

static const char *levelOf(Severity severity) {
  static constexpr const char *levels[] = {"error", "warning", "note", "note"};
  return levels[static_cast<size_t>(severity)];
}

/// In SARIF's plain text, braces are placeholders and `[a](b)` is a link.
static Json messageOf(std::string_view text) {
  std::string plain;
  for (char c : text) {
    if (c == '(' && plain.ends_with(']'))
      plain += ' ';
    plain.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return {{"text", plain}};
}

static Json artifactOf(const CheckedFile &file) {
  std::string path = pathInProject(file.path);
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (char c : path)
    uri += llvm::isAlnum(c) || llvm::StringRef("/-_.~").contains(c)
               ? std::string(1, c)
               : "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return {{"uri", uri}};
}

static Json regionOf(Span span, const LineIndex &lines) {
  Json range = rangeOf(span, lines);
  return {{"startLine", range["start"]["line"]},
          {"startColumn", range["start"]["column"]},
          {"endLine", range["end"]["line"]},
          {"endColumn", range["end"]["column"]}};
}

static Json resultOf(const Finding &finding, const Json &artifact,
                     const LineIndex &lines) {
  auto locationOf = [&](Span span) {
    return Json{
        {"physicalLocation",
         {{"artifactLocation", artifact}, {"region", regionOf(span, lines)}}}};
  };
  Json result{{"ruleId", finding.rule},
              {"ruleIndex", findRule(finding.rule) - allRules().data()},
              {"level", levelOf(finding.severity)},
              {"message", messageOf(finding.message)},
              {"locations", Json::array({locationOf(finding.span)})}};
  for (auto [index, note] : llvm::enumerate(finding.notes)) {
    Json related = locationOf(note.span);
    related["id"] = index;
    related["message"] = messageOf(note.message);
    result["relatedLocations"].push_back(std::move(related));
  }
  for (const Fix &fix : finding.fixes) {
    Json change{{"artifactLocation", artifact}};
    for (const Edit &edit : fix.edits)
      change["replacements"].push_back(
          {{"deletedRegion", regionOf(edit.span, lines)},
           {"insertedContent", {{"text", edit.text}}}});
    result["fixes"].push_back({{"description", messageOf(fix.title)},
                               {"artifactChanges", Json::array({change})},
                               {"properties", {{"safe", fix.safe}}}});
  }
  return result;
}

static Json describeTool() {
  Json rules;
  for (const Rule &rule : allRules())
    rules.push_back(
        {{"id", rule.name},
         {"shortDescription", {{"text", rule.summary()}}},
         {"fullDescription", {{"text", rule.summary()}}},
         {"help", {{"text", rule.page()}, {"markdown", rule.page()}}},
         {"defaultConfiguration",
          {{"level", levelOf(rule.level)}, {"enabled", rule.isOnByDefault}}}});
  return {{"driver",
           {{"name", "slicewise"},
            {"semanticVersion", SLICEWISE_VERSION},
            {"rules", rules}}}};
}

void writeSarifReport(Files files, llvm::raw_ostream &out) {
  Json results = Json::array();
  Json invocation{{"executionSuccessful", true}};
  for (const CheckedFile &file : files) {
    LineIndex lines(file.text);
    Json artifact = artifactOf(file);
    for (auto [finding, fingerprint] :
         llvm::zip(file.findings, file.fingerprints))
      results.emplace_back(resultOf(
          finding, artifact, lines))["partialFingerprints"]["slicewise/v1"] =
          fingerprint;
    if (file.error.empty())
      continue;
    invocation["executionSuccessful"] = false;
    invocation["toolExecutionNotifications"].push_back(
        {{"level", "error"}, {"message", messageOf(file.error)}});
  }
  Json run{{"tool", describeTool()},
           {"invocations", Json::array({invocation})},
           {"columnKind", "unicodeCodePoints"},
           {"results", std::move(results)}};
  writeJson({{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                         "errata01/os/schemas/sarif-schema-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Json::array({std::move(run)})}},
            out);
}

} // namespace slicewise
