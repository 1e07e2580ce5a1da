#include "commands/blame/BlameReport.h"

#include "document/Replays.h"
#include "report/Json.h"
#include "report/Reports.h"
#include "support/Plural.h"
#include "workers/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace slicewise::commands {

using namespace report;
using namespace text;

using Colors = llvm::raw_ostream::Colors;

static void writeLine(const std::string &indent, const std::string &text,
                      Colors color = Colors::RESET, bool isBold = false) {
  if (color != Colors::RESET)
    llvm::outs().changeColor(color, isBold);
  llvm::outs() << indent << printable(text);
  if (color != Colors::RESET)
    llvm::outs().resetColor();
  llvm::outs() << "\n";
}

static std::string placeOf(const std::string &path, size_t line) {
  return path.empty() ? "" : ", " + path + ":" + std::to_string(line);
}

static std::string describeStage(const BlameResult &result, size_t number) {
  const Stage &stage = result.stages[number];
  return llvm::formatv("stage {0}, {1}{2}", number, stage.description(),
                       placeOf(stage.path, stage.line));
}

static const std::string &passOf(const Stage &stage) {
  return stage.pass.empty() ? stage.title : stage.pass;
}

static void writeFault(const BlameResult &result,
                       const FunctionVerdict &verdict) {
  if (verdict.lastGood)
    writeLine("  last good: ", describeStage(result, *verdict.lastGood));
  writeLine("  first bad: ", describeStage(result, verdict.stage));
  if (verdict.fault == FunctionVerdict::Fault::Difference)
    writeLine("  input: ", document::describeInput(verdict.input));
  writeWrongElements(verdict.wrong, llvm::outs());
  if (const std::optional<GuiltyRewrite> &rewrite = verdict.rewrite) {
    writeLine("  pattern: ",
              rewrite->pattern + (rewrite->excludesFolds
                                      ? ""
                                      : ", with the folds that follow it"));
    writeLine("  matched: ", rewrite->op);
  } else if (!verdict.whyNoPattern.empty()) {
    writeLine("  no pattern: ", verdict.whyNoPattern);
  }
  for (const DiffLine &line :
       verdict.rewrite ? verdict.rewrite->diff : verdict.diff)
    writeLine("    ",
              line.mark == '.' ? "  ..." : line.mark + (" " + line.text),
              line.mark == '-'   ? Colors::RED
              : line.mark == '+' ? Colors::GREEN
                                 : Colors::RESET);
  for (const Evidence &exhibit : verdict.evidence)
    if (!exhibit.path.empty() || !exhibit.source.empty() || !exhibit.onlyPoints)
      writeLine(exhibit.isAfter ? "  after: " : "  before: ",
                exhibit.message + placeOf(exhibit.path, exhibit.line) +
                    (exhibit.source.empty() ? "" : ", from " + exhibit.source));
  for (const std::string &replay : verdict.replays)
    writeLine("  replay: ", replay);
}

static void writeVerdict(const BlameResult &result,
                         const FunctionVerdict &verdict) {
  bool isBroken = verdict.outcome == BlameStatus::Broken;
  std::string heading =
      verdict.outcome == BlameStatus::Undecided ? "undecided: " : "";
  if (isBroken)
    heading =
        verdict.lastGood ? "broken by " + verdict.pass + ": " : "broken, ";
  writeLine("", "@" + verdict.name + ": " + heading + verdict.message,
            isBroken ? Colors::SAVEDCOLOR : Colors::RESET, true);
  if (verdict.fault != FunctionVerdict::Fault::None)
    writeFault(result, verdict);
  for (const UnjudgedStages &gap : verdict.gaps)
    writeLine("  not judged: ",
              llvm::formatv(
                  gap.first == gap.last ? "stage {0} ({1}): {4}"
                                        : "stages {0} ({1}) to {2} ({3}): {4}",
                  gap.first, passOf(result.stages[gap.first]), gap.last,
                  passOf(result.stages[gap.last]), gap.reason));
  if (!verdict.proof.assumptions.empty())
    writeLine("  note: ", verdict.proof.describeAssumptions());
  for (const std::string &remark : verdict.remarks)
    writeLine("  note: ", remark);
}

void writeBlameAsText(const BlameResult &result) {
  auto count = [&](BlameStatus outcome) -> size_t {
    return std::ranges::count(result.functions, outcome,
                              &FunctionVerdict::outcome);
  };
  for (BlameStatus outcome :
       {BlameStatus::Broken, BlameStatus::Undecided, BlameStatus::Agrees})
    for (const FunctionVerdict &verdict : result.functions)
      if (verdict.outcome == outcome &&
          (outcome != BlameStatus::Agrees ||
           count(outcome) <= limits::maxListedAgreeingFunctions ||
           !verdict.gaps.empty() || !verdict.remarks.empty()))
        writeVerdict(result, verdict);
  for (const std::string &doubt : result.doubts)
    writeLine("not judged: ", doubt);
  if (count(BlameStatus::Broken) == 0)
    for (const std::string &remark : result.remarks)
      writeLine("note: ", remark);
  llvm::outs().flush();
  llvm::errs() << llvm::formatv("{0} in {1}: {2} broken, {3} undecided.\n",
                                countOf(result.functions.size(), "function"),
                                countOf(result.stages.size(), "stage"),
                                count(BlameStatus::Broken),
                                count(BlameStatus::Undecided));
}

void writeStages(const BlameResult &result) {
  for (auto [number, stage] : llvm::enumerate(result.stages))
    writeLine("", llvm::formatv("{0,4}  {1,-10}  {2}{3}", number,
                                stage.stateName(), stage.description(),
                                placeOf(stage.path, stage.line)));
}

static Json toJson(const std::vector<DiffLine> &diff) {
  Json lines = Json::array();
  for (const DiffLine &line : diff)
    lines.push_back(line.mark == '.' ? "..." : line.mark + line.text);
  return lines;
}

static Json toJson(const FunctionVerdict &verdict) {
  Json gaps = Json::array();
  for (const UnjudgedStages &gap : verdict.gaps)
    gaps.push_back(
        {{"first", gap.first}, {"last", gap.last}, {"reason", gap.reason}});
  Json json{{"name", verdict.name},         {"outcome", verdict.outcomeName()},
            {"stage", verdict.stage},       {"message", verdict.message},
            {"notJudged", std::move(gaps)}, {"remarks", verdict.remarks}};
  addProofStatus(verdict.outcome == BlameStatus::Agrees, verdict.proof, json);
  if (verdict.fault == FunctionVerdict::Fault::None)
    return json;
  json["pass"] =
      textOrNull(verdict.outcome == BlameStatus::Broken ? verdict.pass : "");
  json["lastGood"] = verdict.lastGood ? Json(*verdict.lastGood) : Json();
  json["notes"] = Json::array();
  for (const Evidence &exhibit : verdict.evidence)
    json["notes"].push_back({{"side", exhibit.isAfter ? "after" : "before"},
                             {"message", exhibit.message},
                             {"file", textOrNull(exhibit.path)},
                             {"line", exhibit.line},
                             {"source", textOrNull(exhibit.source)}});
  json["diff"] = toJson(verdict.diff);
  json["pattern"] = verdict.rewrite ? Json(verdict.rewrite->pattern) : Json();
  if (const std::optional<GuiltyRewrite> &rewrite = verdict.rewrite)
    json["rewrite"] = {{"op", rewrite->op},
                       {"diff", toJson(rewrite->diff)},
                       {"excludesFolds", rewrite->excludesFolds}};
  else if (!verdict.whyNoPattern.empty())
    json["whyNoPattern"] = verdict.whyNoPattern;
  if (verdict.fault == FunctionVerdict::Fault::Difference) {
    json["input"] = inputAsJson(verdict.input);
    json["input"]["replays"] = verdict.replays;
    addWrongValues(verdict.wrong, verdict.firstWrong, json);
  }
  return json;
}

void writeBlameAsJson(const BlameResult &result) {
  Json stages = Json::array();
  for (const Stage &stage : result.stages)
    stages.push_back({{"pass", textOrNull(stage.pass)},
                      {"line", stage.line},
                      {"file", textOrNull(stage.path)},
                      {"title", stage.title},
                      {"state", stage.stateName()},
                      {"changes", stage.functions},
                      {"reason", textOrNull(stage.reason)}});
  Json functions = Json::array();
  for (const FunctionVerdict &verdict : result.functions)
    functions.push_back(toJson(verdict));
  writeJson({{"version", 1},
             {"stages", std::move(stages)},
             {"functions", std::move(functions)},
             {"notJudged", result.doubts},
             {"remarks", result.remarks}},
            llvm::outs());
}

} // namespace slicewise::commands
