#include "commands/compare/Compare.h"

#include "config/Discovery.h"
#include "document/Comparisons.h"
#include "document/Replays.h"
#include "report/Json.h"
#include "report/ProgressLine.h"
#include "report/Reports.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace slicewise::commands {

using namespace api;
using namespace config;
using namespace document;
using namespace report;
using namespace workers;

static size_t countWith(Agreement agreement, const CompareResult &result) {
  return std::ranges::count(result.functions, agreement,
                            &FunctionComparison::agreement);
}

static std::string replayOf(const FunctionComparison &function,
                            const CheckedFile &file, bool isAfter,
                            double budget) {
  Replay replay = function.replay;
  if (isAfter && !function.afterName.empty())
    replay.function = function.afterName;
  return replayCommand(replay, file.path, budget);
}

static void writeText(const CompareResult &result, const CheckedFile &before,
                      const CheckedFile &after, double budget) {
  llvm::raw_ostream &out = llvm::outs();
  for (const FunctionComparison &function : result.functions) {
    bool isUndecided = function.agreement == Agreement::Undecided;
    out << printable("@" + function.replay.function + ": " +
                     (isUndecided ? "undecided: " : "") + function.message)
        << "\n";
    if (function.agreement == Agreement::Differs)
      writeWrongElements(function.wrong, out);
    if (!function.proof.assumptions.empty())
      out << "  note: " << function.proof.describeAssumptions() << "\n";
    for (const std::string &remark : function.remarks)
      out << "  note: " << printable(remark) << "\n";
    writeTextNotes(before, "before", function.beforeNotes, out);
    writeTextNotes(after, "after", function.afterNotes, out);
    if (function.agreement == Agreement::Differs)
      for (const CheckedFile *file : {&before, &after})
        out << "  replay: "
            << printable(replayOf(function, *file, file == &after, budget))
            << "\n";
  }
  out.flush();
  for (auto [names, file] : {std::pair(&result.onlyBefore, &before),
                             std::pair(&result.onlyAfter, &after)})
    if (!names->empty())
      llvm::errs() << printable("Only in " + file->path + ": @" +
                                llvm::join(*names, ", @"))
                   << "\n";
  if (result.functions.size() <= 1)
    return;
  llvm::errs() << llvm::formatv(
      "{0} functions: {1} agree, {2} differ, {3} undecided.",
      result.functions.size(), countWith(Agreement::Agrees, result),
      countWith(Agreement::Differs, result),
      countWith(Agreement::Undecided, result));
  if (size_t count = llvm::count_if(result.functions,
                                    [](const FunctionComparison &function) {
                                      return function.proof.isProved;
                                    }))
    llvm::errs() << " Proved for all inputs: " << count << ".";
  llvm::errs() << "\n";
}

static void writeAsJson(const CompareResult &result, const CheckedFile &before,
                        const CheckedFile &after, double budget) {
  LineIndex beforeLines(before.text);
  LineIndex afterLines(after.text);
  Json functions = Json::array();
  for (const FunctionComparison &function : result.functions) {
    bool differs = function.agreement == Agreement::Differs;
    auto sideOf = [&](const CheckedFile &file, const LineIndex &lines,
                      Span span, const std::vector<Note> &notes) {
      Json side{{"file", file.path},
                {"range", rangeOf(span, lines)},
                {"notes", notesOf(notes, lines)}};
      if (differs)
        side["replay"] = replayOf(function, file, &file == &after, budget);
      return side;
    };
    Json &entry = functions.emplace_back(
        Json{{"name", function.replay.function},
             {"outcome", nameOf(function.agreement)},
             {"message", function.message},
             {"inputs", function.inputCount},
             {"remarks", function.remarks},
             {"before", sideOf(before, beforeLines, function.before,
                               function.beforeNotes)},
             {"after",
              sideOf(after, afterLines, function.after, function.afterNotes)}});
    addProofStatus(function.agreement == Agreement::Agrees, function.proof,
                   entry);
    if (differs) {
      entry["input"] = inputAsJson(function.replay);
      addWrongValues(function.wrong, function.firstWrong, entry);
    }
  }
  writeJson({{"version", 1},
             {"functions", std::move(functions)},
             {"onlyBefore", result.onlyBefore},
             {"onlyAfter", result.onlyAfter}},
            llvm::outs());
}

static llvm::Expected<ExitStatus> statusOf(const CompareResult &result,
                                           const CompareOptions &options) {
  // What cannot be read may be a function that differs.
  bool isAllRead = true;
  for (auto [error, path] : {std::pair(&result.beforeError, &options.before),
                             std::pair(&result.afterError, &options.after)}) {
    isAllRead &= error->empty();
    if (!error->empty())
      printError(llvm::createStringError("cannot read all of " + *path + ": " +
                                         *error));
  }
  if (result.functions.empty())
    return llvm::createStringError(
        "the two files have no function with the same name and a body");
  if (countWith(Agreement::Differs, result) > 0)
    return ExitFindings;
  return isAllRead && countWith(Agreement::Undecided, result) == 0
             ? ExitClean
             : ExitUndecided;
}

llvm::Expected<ExitStatus> compareFiles(const CompareOptions &options,
                                        Engine &engine, Inputs inputs) {
  if (options.before == standardInputPath && options.after == standardInputPath)
    return llvm::createStringError(
        "only one of the files can be standard input");
  llvm::Expected<RunSettings> settings = options.settings();
  if (!settings)
    return settings.takeError();
  settings->explains = true;
  CheckedFile before{options.before};
  CheckedFile after{options.after};
  CompareRequest request{.settings = *settings};
  for (auto [file, bytecode] : {std::pair(&before, &request.beforeBytecode),
                                std::pair(&after, &request.afterBytecode)}) {
    llvm::Expected<ProgramSource> source =
        readProgram(file->path, options.disassembly(), engine);
    if (!source)
      return source.takeError();
    file->text = std::move(source->text);
    *bytecode = source->bytecode;
    inputs.add(file->path);
  }
  options.addInputs(inputs);
  if (llvm::Error error = checkArrayOutput("--save", options.savePath, inputs))
    return error;
  request.content = before.text;
  request.after = after.text;

  ProgressLine progress;
  Outcome<CompareResult> result = outdated();
  size_t done = 0;
  size_t total = 0;
  Lowering lowering(engine, options.lowering);
  compareTexts(
      engine, lowering, std::move(request),
      {[&](Outcome<CompareResult> outcome) { result = std::move(outcome); },
       [&](size_t finished, size_t all) {
         std::tie(done, total) = std::pair(finished, all);
       }});
  while (!engine.isIdle()) {
    engine.wait();
    if (total > 0)
      progress.show("Compared", done, total, "functions");
  }
  progress.clear();
  if (!result)
    return llvm::createStringError("cannot compare: " + result.error().message);
  (options.format == RunningOptions::Format::Json ? writeAsJson : writeText)(
      *result, before, after, options.budget);
  llvm::outs().flush();
  if (llvm::any_of(result->functions, [](const FunctionComparison &function) {
        return lacksLowering(function);
      }))
    options.adviseToLower();
  if (auto first = std::ranges::find(result->functions, Agreement::Differs,
                                     &FunctionComparison::agreement);
      first != result->functions.end())
    if (llvm::Error error = saveArrays(options.savePath, first->saved))
      return error;
  return statusOf(*result, options);
}

} // namespace slicewise::commands
