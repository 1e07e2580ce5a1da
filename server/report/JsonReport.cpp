#include "report/Reports.h"

#include "report/Json.h"
#include "report/Statistics.h"

namespace slicewise::report {

using namespace api;

static Json toJson(const Finding &finding, const std::string &path,
                   const LineIndex &lines) {
  Json fixes = Json::array();
  for (const Fix &fix : finding.fixes) {
    Json edits = Json::array();
    for (const Edit &edit : fix.edits)
      edits.push_back(
          {{"range", rangeOf(edit.span, lines)}, {"text", edit.text}});
    fixes.push_back({{"title", fix.title},
                     {"safe", fix.safe},
                     {"edits", std::move(edits)}});
  }
  Json json = objectFor(8);
  json["file"] = path;
  json["rule"] = nameOf(finding.rule);
  json["severity"] = nameOf(finding.severity);
  json["message"] = finding.message;
  json["range"] = rangeOf(finding.span, lines);
  json["notes"] = notesOf(finding.notes, lines);
  json["fixes"] = std::move(fixes);
  if (finding.dump.number > 0)
    json["pass"] = textOrNull(finding.dump.pass);
  return json;
}

static Json toJson(const CheckedRun &run) {
  Json findings = Json::array();
  for (const CheckedFile &file : run.files) {
    if (file.findings.empty())
      continue;
    LineIndex lines(file.text);
    for (const Finding &finding : file.findings)
      findings.push_back(toJson(finding, file.path, lines));
  }
  Json report{{"version", 1}, {"findings", std::move(findings)}};
  for (const std::string &warning : run.warnings)
    report["warnings"].push_back(warning);
  for (const auto &[file, rule, message] : run.staleEntries)
    report["stale"].push_back(
        {{"file", file}, {"rule", rule}, {"message", message}});
  return report;
}

static void addStatistics(Files files, Json &report) {
  Statistics statistics(files);
  Json rules = Json::object();
  for (const auto &[rule, count] : statistics.findingsByRule)
    rules[rule] = count;
  report["statistics"] = {{"rules", rules},
                          {"slices",
                           {{"inside", statistics.slices.inside},
                            {"outside", statistics.slices.outside},
                            {"unknown", statistics.slices.unknown},
                            {"notAnalyzed", statistics.slices.notAnalyzed}}}};
  for (const CheckedFile &file : files) {
    if (!file.undecided)
      continue;
    Json &list = *report["statistics"].emplace("unknown", Json::array()).first;
    for (const auto &[position, reason] : *file.undecided)
      list.push_back({{"file", file.path},
                      {"line", position.line + 1},
                      {"column", position.column + 1},
                      {"reason", reason}});
  }
}

void writeJsonReport(const CheckedRun &run, bool withStatistics,
                     llvm::raw_ostream &out) {
  Json report = toJson(run);
  if (withStatistics)
    addStatistics(run.files, report);
  writeJson(report, out);
}

} // namespace slicewise::report
