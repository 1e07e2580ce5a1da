#include "commands/audit/AuditReport.h"

#include "document/Replays.h"
#include "report/Json.h"
#include "rules/support/Checks.h"
#include "support/Plural.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace slicewise::commands {

using namespace api;
using namespace report;

static rules::AuditFacts factsOf(const AuditedFunction &function) {
  const FunctionComparison &comparison = function.comparison;
  rules::AuditFacts facts{.name = comparison.replay.function,
                          .span = function.header,
                          .runLine = function.runLine,
                          .passesUnchanged = function.passesUnchanged};
  if (comparison.agreement != Agreement::Differs)
    return facts;
  facts.difference = comparison.message + "; the input is " +
                     document::describeInput(comparison.replay);
  facts.notes = comparison.beforeNotes;
  // The output of the passes is in no file.
  for (const Note &note : comparison.afterNotes)
    if (!note.onlyPoints)
      facts.notes.push_back(
          {"after the passes, " + note.message, function.header});
  for (const std::string &remark : comparison.remarks)
    facts.notes.push_back({remark, function.header});
  return facts;
}

std::vector<Finding> findingsOf(const AuditedTest &test) {
  std::vector<Finding> findings;
  // Several RUN lines may show the same.
  std::set<Span> weak;
  std::set<std::pair<Span, std::string>> differences;
  for (const AuditedFunction &function : test.functions) {
    rules::AuditFacts facts = factsOf(function);
    facts.passesUnchanged =
        facts.passesUnchanged && weak.insert(facts.span).second;
    if (!differences.emplace(facts.span, facts.difference).second)
      facts.difference.clear();
    for (const Rule &rule : allRules())
      if (auto *check = rules::checkOf<rules::CheckOfAudit>(rule.id))
        check(facts, findings);
  }
  return findings;
}

static Json toJson(const AuditedFunction &function, const LineIndex &lines) {
  const FunctionComparison &comparison = function.comparison;
  const Replay &input = comparison.replay;
  Json json{{"name", input.function},
            {"line", lines.lineOf(function.header.begin) + 1},
            {"runLine", lines.lineOf(function.runLine.begin) + 1},
            {"outcome", nameOf(comparison.agreement)},
            {"message", comparison.message},
            {"remarks", comparison.remarks},
            {"passesUnchanged", function.passesUnchanged}};
  addProofStatus(comparison.agreement == Agreement::Agrees, comparison.proof,
                 json);
  if (comparison.agreement == Agreement::Differs)
    json["input"] = inputAsJson(input);
  return json;
}

void writeAuditAsJson(llvm::ArrayRef<AuditedTest> tests,
                      llvm::raw_ostream &out) {
  Json entries = Json::array();
  for (const AuditedTest &test : tests) {
    LineIndex lines(test.text);
    Json functions = Json::array();
    for (const AuditedFunction &function : test.functions)
      functions.push_back(toJson(function, lines));
    Json entry{{"file", test.path},
               {"functions", std::move(functions)},
               {"failures", test.failures}};
    if (!test.whySkipped.empty())
      entry["reason"] = test.whySkipped;
    else if (test.functions.empty() && !test.failures.empty())
      entry["reason"] = test.failures.front();
    entries.push_back(std::move(entry));
  }
  writeJson({{"version", 1}, {"tests", std::move(entries)}}, out);
}

void writeUndecided(llvm::ArrayRef<AuditedTest> tests, bool listsFunctions,
                    llvm::raw_ostream &out) {
  for (const AuditedTest &test : tests) {
    for (const std::string &failure : test.failures)
      out << printable(test.path + ": not executed: " + failure) << "\n";
    if (!listsFunctions)
      continue;
    LineIndex lines(test.text);
    for (const auto &[header, runLine, comparison, isWeak] : test.functions)
      if (comparison.agreement == Agreement::Undecided)
        out << printable(
                   llvm::formatv("{0}:{1}: undecided: @{2}: {3}", test.path,
                                 lines.lineOf(header.begin) + 1,
                                 comparison.replay.function, comparison.message)
                       .str())
            << "\n";
  }
}

std::string summaryOfAudit(llvm::ArrayRef<AuditedTest> tests) {
  std::map<Agreement, size_t> counts;
  size_t total = 0;
  size_t proved = 0;
  size_t weak = 0;
  size_t skipped = 0;
  size_t failures = 0;
  for (const AuditedTest &test : tests) {
    skipped += test.whySkipped.empty() ? 0 : 1;
    failures += test.failures.size();
    total += test.functions.size();
    for (const AuditedFunction &function : test.functions) {
      ++counts[function.comparison.agreement];
      proved += function.comparison.proof.isProved ? 1 : 0;
      weak += function.passesUnchanged ? 1 : 0;
    }
  }
  std::string summary = llvm::formatv(
      "{0} in {1}: {2} agree ({3} proved), {4} differ, {5} undecided; {6} "
      "would "
      "pass unchanged.",
      countOf(total, "changed function"),
      countOf(tests.size() - skipped, "test"), counts[Agreement::Agrees],
      proved, counts[Agreement::Differs], counts[Agreement::Undecided], weak);
  if (failures > 0)
    summary += " Not executed: " + countOf(failures, "RUN line") + ".";
  if (skipped > 0)
    summary += " Without a pass to audit: " + countOf(skipped, "file") + ".";
  return summary;
}

} // namespace slicewise::commands
