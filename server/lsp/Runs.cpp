#include "lsp/Runs.h"

#include "document/Comparisons.h"
#include "document/Replays.h"
#include "lsp/Snapshot.h"
#include "text/passlog/Definitions.h"
#include "workers/Limits.h"

namespace slicewise::lsp {

using namespace api;
using namespace document;
using namespace text;
using namespace workers;

static constexpr const char *loweringSetting = "the setting slicewise.lower";

json::Value runLensesOf(OpenFile &file, const PlaceParams &) {
  const SyntaxTree &syntax = file.document().tree();
  const Statements &tree = syntax.statements();
  json::Array lenses;
  for (size_t node = 0; node < tree.size(); ++node) {
    const Statement &statement = tree[node].statement;
    if (tree[node].regions.empty() || !syntax.isFunctionLike(statement) ||
        !runsAsFunction(syntax.opName(statement)))
      continue;
    Span name = syntax.tokens.span(statement.name);
    auto add = [&](const char *title, const char *command) {
      lenses.push_back(json::Object{
          {"range", file.rangeOf(name)},
          {"command",
           json::Object{{"title", title},
                        {"command", command},
                        {"arguments", json::Array{file.locationOf(name)}}}}});
    };
    if (file.client.wantsRunLenses)
      add("Run Function", "slicewise.runFunction");
    if (file.client.wantsDebugLenses)
      add("Debug", "slicewise.debugFunction");
  }
  return lenses;
}

static RunSettings settingsOf(const RunParams &params, double budget) {
  RunSettings settings{
      params.function, {}, params.seed, params.budget.value_or(budget)};
  for (const std::string &argument : params.arguments)
    settings.arguments.push_back({argument});
  return settings;
}

static json::Array textsOf(const std::vector<std::string> &texts) {
  return json::Array(llvm::map_range(texts, validText));
}

static std::string abridged(std::string_view text) {
  return validText(text.substr(0, limits::maxRunOutputBytes)) +
         (text.size() > limits::maxRunOutputBytes ? "…" : "");
}

static json::Array valuesOf(const std::vector<ShownValue> &values) {
  json::Array list;
  for (const ShownValue &value : values)
    list.push_back(json::Object{{"name", validText(value.name)},
                                {"value", abridged(value.attribute)},
                                {"undefined", value.undefinedCount}});
  return list;
}

static json::Object inputOf(const Replay &input) {
  return json::Object{{"arguments", textsOf(input.arguments)},
                      {"seed", input.seed},
                      {"numbers", input.numbers},
                      {"calls", input.callCount},
                      {"opaque", input.isOpaque}};
}

static json::Object describe(const RunResult &result, const Snapshot &text) {
  json::Array findings;
  for (const RunFault &fault : result.faults)
    findings.push_back(json::Object{{"rule", fault.kind},
                                    {"message", validText(fault.message)},
                                    {"range", text.rangeOf(fault.span)},
                                    {"notes", text.notesOf(fault.notes)}});
  return json::Object{{"function", validText(result.replay.function)},
                      {"outcome", std::string(result.outcomeName())},
                      {"needsOpaque", result.needsOpaque},
                      {"range", text.rangeOf(result.span)},
                      {"header", text.rangeOf(result.header)},
                      {"arguments", textsOf(result.replay.arguments)},
                      {"seed", result.replay.seed},
                      {"input", inputOf(result.replay)},
                      {"results", valuesOf(result.results)},
                      {"buffers", valuesOf(result.buffers)},
                      {"findings", std::move(findings)},
                      {"remarks", textsOf(result.remarks)}};
}

void runFunctionOf(OpenFile &file, const RunParams &params, Engine & /*engine*/,
                   Lowering &lowering, const Task &task) {
  auto text =
      std::make_shared<Snapshot>(file.document().text(), file.client.columns);
  RunRequest request{text->text, settingsOf(params, defaultRunBudget),
                     params.position ? file.offsetOf(params)
                                     : RunRequest::noCursor,
                     params.allowsOpaque};
  auto output = std::make_shared<std::string>();
  auto convert = [text, output, version = file.currentVersion(),
                  path = pathOf(file.uri).value_or("-"),
                  budget = request.settings.budget,
                  isLowering = lowering.isOn()](RunResult result) {
    if (!isLowering && result.hasUnsupportedOp)
      result.remarks.push_back(adviceToLower(loweringSetting));
    json::Object answer = describe(result, *text);
    answer["version"] = version;
    answer["output"] = abridged(*output + result.output);
    answer["replay"] = validText(replayCommand(result.replay, path, budget));
    return answer;
  };
  auto takePart = [output, report = task.report](const Response &response) {
    const auto &part = std::get<RunResult>(response);
    if (output->size() <= limits::maxRunOutputBytes)
      *output += part.output;
    report(part.progress);
  };
  Routing routing{
      .priority = Priority::Run, .owner = task.owner, .takePart = takePart};
  lowering.submit(std::move(request),
                  converting<RunResult>(task.answer, convert), routing);
}

void compareFunctionsOf(OpenFile &file, const RunParams &params, Engine &engine,
                        Lowering &lowering, const Task &task) {
  if (!params.before)
    return task.answer(refusal("`before` must be the text to compare with"));
  auto before = std::make_shared<Snapshot>(*params.before, file.client.columns);
  auto after =
      std::make_shared<Snapshot>(file.document().text(), file.client.columns);
  RunSettings settings = settingsOf(params, defaultCompareBudget);
  settings.explains = true;
  auto convert = [before, after, version = file.currentVersion(),
                  path = pathOf(file.uri).value_or("-"),
                  budget = settings.budget,
                  isLowering = lowering.isOn()](CompareResult result) {
    json::Array functions;
    for (FunctionComparison &function : result.functions) {
      if (!isLowering && lacksLowering(function))
        function.remarks.push_back(adviceToLower(loweringSetting));
      json::Object entry{
          {"name", validText(function.replay.function)},
          {"outcome", std::string(nameOf(function.agreement))},
          {"message", validText(function.message)},
          {"inputs", function.inputCount},
          {"remarks", textsOf(function.remarks)},
          {"before",
           json::Object{{"range", before->rangeOf(function.before)},
                        {"notes", before->notesOf(function.beforeNotes)}}},
          {"after",
           json::Object{{"range", after->rangeOf(function.after)},
                        {"notes", after->notesOf(function.afterNotes)}}}};
      entry["proved"] = function.proof.isProved;
      if (function.proof.isProved)
        entry["assumptions"] = textsOf(function.proof.assumptions);
      else if (function.agreement == Agreement::Agrees)
        entry["whyNotProved"] = validText(function.proof.reason);
      if (function.agreement == Agreement::Differs) {
        entry["replay"] =
            validText(replayCommand(function.replay, path, budget));
        entry["input"] = inputOf(function.replay);
        entry["wrongElements"] = textsOf(function.wrong.lines());
      }
      if (!function.afterName.empty())
        entry["afterName"] = validText(function.afterName);
      functions.push_back(std::move(entry));
    }
    return json::Object{{"version", version},
                        {"functions", std::move(functions)},
                        {"onlyBefore", textsOf(result.onlyBefore)},
                        {"onlyAfter", textsOf(result.onlyAfter)},
                        {"beforeError", validText(result.beforeError)},
                        {"afterError", validText(result.afterError)}};
  };
  compareTexts(engine, lowering, {before->text, after->text, settings},
               {converting<CompareResult>(task.answer, convert),
                [report = task.report](size_t done, size_t total) {
                  report(static_cast<double>(done) /
                         static_cast<double>(total));
                }},
               {Priority::Run, task.owner});
}

} // namespace slicewise::lsp
