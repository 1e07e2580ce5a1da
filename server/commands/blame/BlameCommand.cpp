#include "commands/blame/BlameCommand.h"

#include "commands/blame/BlameReport.h"
#include "commands/blame/PatternSearch.h"
#include "commands/blame/Reproducer.h"
#include "commands/blame/Tool.h"
#include "os/Process.h"
#include "os/Writing.h"
#include "report/Json.h"
#include "report/ProgressLine.h"
#include "report/Reports.h"
#include "support/Diff.h"
#include "support/Plural.h"
#include "text/passlog/Abbreviations.h"
#include "text/passlog/Alignment.h"
#include "workers/Limits.h"

#include "llvm/ADT/StringExtras.h"

namespace slicewise::commands {

using namespace api;
using namespace os;
using namespace report;
using namespace text;
using namespace workers;

static void writeLines(llvm::StringRef text, llvm::raw_ostream &out) {
  for (llvm::StringRef line : llvm::split(text.rtrim(), '\n'))
    out << printable(line.rtrim()) << "\n";
}

/// Prints the functions that a stage changes, or all of them if it changes
/// none, together with the symbols that they refer to.
static void writeChange(const History::DumpChanges &step, bool isJson) {
  bool changesAny =
      llvm::any_of(step.changes, std::mem_fn(&FunctionChange::isChange));
  Abbreviations aliases;
  auto textOf = [&](FunctionVersion FunctionChange::*side) {
    std::set<std::array<std::string_view, 3>> written;
    std::vector<const DumpedDefinition *> parts;
    for (const FunctionChange &change : step.changes)
      for (const DumpedDefinition &part : llvm::reverse((change.*side).parts))
        if (const Definition &each = *part.definition;
            (change.isChange() || !changesAny) &&
            written
                .insert({each.isOnDevice() || each.holdsKernels()
                             ? std::string_view()
                             : each.qualifier,
                         each.gpuModule, each.name})
                .second)
          parts.push_back(&part);
    for (const DumpedDefinition *part : parts)
      aliases.add(*part->definition);
    return joinDefinitions(parts);
  };
  std::string before = textOf(&FunctionChange::before);
  std::string after = withNamesOf(before, textOf(&FunctionChange::after));
  before = aliases.apply(before);
  after = aliases.apply(after);
  if (isJson)
    writeJson({{"version", 1}, {"before", before}, {"after", after}},
              llvm::outs());
  else if (before != after)
    writeLines(unifiedDiff(before, after), llvm::outs());
}

/// Prints one side of the change of the only function that is followed. Returns
/// false if the stage has no such version.
static bool writeSide(const History::DumpChanges &step, bool isAfter) {
  if (step.changes.empty() || (!isAfter && step.changes[0].isFirst()))
    return false;
  const FunctionChange &change = step.changes[0];
  writeLines((isAfter ? change.after : change.before).textToRun(),
             llvm::outs());
  return true;
}

static llvm::Error checkUsage(const BlameOptions &options) {
  if (options.log.empty() == options.command.empty())
    return llvm::createStringError(
        "give blame either a log, or a command after --");
  if (llvm::any_of(options.command, [](llvm::StringRef word) {
        return word.ltrim('-').starts_with("split-input-file");
      }))
    return llvm::createStringError(
        "blame follows functions by their names, so it needs one chunk and no "
        "--split-input-file");
  if (!options.command.empty() &&
      inputOf(options.command) == options.command.end())
    return llvm::createStringError(
        "no argument of " + options.command[0] +
        " is a file; the form is: blame -- TOOL FILE FLAGS...");
  return llvm::Error::success();
}

static llvm::Error checkOutputs(const BlameOptions &options, Inputs inputs) {
  inputs.add(options.log);
  inputs.addCommand(options.command);
  inputs.addCommand(options.tool);
  options.addInputs(inputs);
  if (llvm::Error error = checkArrayOutput("--save", options.savePath, inputs))
    return error;
  if (llvm::Error error =
          inputs.checkOutput("--reproducer", options.reproducer))
    return error;
  // Checking the content also protects a log that comes through a pipe, and the
  // files of a folder of dumps.
  std::string old = contentToBeReplaced(options.reproducer);
  return findDumpHeader(old) < old.size()
             ? refusalToReplace("--reproducer", options.reproducer,
                                "that file is a log of dumps")
             : llvm::Error::success();
}

static ToolCall toolCallOf(const BlameOptions &options) {
  ToolCall call{options.command, "", /*wasRun=*/!options.command.empty()};
  if (!call.wasRun)
    call.command = {"mlir-opt"};
  if (!options.tool.empty())
    call.command[0] = options.tool;
  return call;
}

namespace {

class BlameRun {
public:
  BlameRun(const BlameOptions &options, const RunSettings &runs, Engine &engine)
      : options(options), runs(runs), engine(engine),
        lowering(engine, options.lowering),
        settings{runs, !options.listsStages && !options.shownStage,
                 !options.reproducer.empty() || seeksPatterns(), options.log,
                 lowering.isOn() ? &lowering : nullptr},
        blame(engine, settings), toolCall(toolCallOf(options)) {
    blame.onProgress = [this] {
      progress.show(share, countOf(blame.stageCount(), "stage"));
    };
  }

  llvm::Expected<ExitStatus> run() {
    if (llvm::Error error = read())
      return error;
    blame.onProgress = [this] {
      progress.show("Judged", blame.settledCount(), blame.changeCount(),
                    "changes");
    };
    BlameResult result = blame.finish();
    progress.clear();
    if (result.stages.empty())
      return llvm::createStringError(
          !toolFailure.empty() ? toolFailure + ", before any pass has run"
          : options.log.empty()
              ? options.command[0] + " has run no pass"
              : options.log + " has no dumps; --mlir-print-ir-after-all prints "
                              "them, on standard error");
    if (options.shownStage >= result.stages.size())
      return llvm::createStringError("there are only " +
                                     countOf(result.stages.size(), "stage") +
                                     ", counted from 0");
    if (lacksSide)
      return llvm::createStringError(
          "the log has no version of @" + runs.function + " " +
          options.shownSide + " stage " + std::to_string(*options.shownStage));
    if (options.shownStage)
      return ExitClean;
    if (!toolFailure.empty())
      result.doubts.push_back(toolFailure);
    if (!options.listsStages && result.functions.empty() &&
        result.doubts.empty())
      return llvm::createStringError(
          runs.function.empty() ? "no dump has a function with a body"
          : blame.isOnDevice(runs.function)
              ? "@" + runs.function +
                    " is followed as a part of the function that launches it; "
                    "name that one"
              : "no dump has a function @" + runs.function);
    if (seeksPatterns())
      namePatterns(result);
    (isJson()              ? writeBlameAsJson
     : options.listsStages ? writeStages
                           : writeBlameAsText)(result);
    return options.listsStages ? ExitClean : conclude(result);
  }

private:
  bool isJson() const { return options.format == RunningOptions::Format::Json; }

  bool seeksPatterns() const {
    return (!options.command.empty() || !options.tool.empty()) &&
           !options.skipsPatterns;
  }

  void namePatterns(BlameResult &result) {
    size_t count = 0;
    for (FunctionVerdict &verdict : result.functions) {
      if (verdict.outcome != BlameStatus::Broken || !verdict.lastGood)
        continue;
      if (++count > limits::maxPatternSearches)
        verdict.whyNoPattern = "too many functions are broken; --function "
                               "looks for the pattern of this one";
      else
        verdict.whyNoPattern = llvm::toString(
            findGuiltyRewrite(verdict, toolCall, settings, engine)
                .moveInto(verdict.rewrite));
    }
  }

  llvm::Error read() {
    auto take = [&](Dump dump, double readShare) {
      share = readShare;
      if (const DumpHeader &header = dump.header; !header.options.empty())
        if (std::string pass = "\n" + header.pass + header.options;
            toolCall.pipeline.find(pass) == std::string::npos)
          toolCall.pipeline += pass;
      const History::DumpChanges &step = blame.add(std::move(dump));
      blame.onProgress();
      if (options.shownStage != blame.stageCount() - 1)
        return true;
      progress.clear();
      if (options.shownSide.empty())
        writeChange(step, isJson());
      else
        lacksSide = !writeSide(step, options.shownSide == "after");
      return false;
    };
    if (options.command.empty())
      return readDumps(options.log, take, [&](std::string_view noise) {
        if (blame.stageCount() == 0)
          toolCall.pipeline += noise;
      });
    auto passOn = [&](llvm::StringRef noise) {
      if (size_t start = noise.find("Pass Manager with ");
          blame.stageCount() == 0 && start < noise.size()) {
        toolCall.pipeline = noise.substr(start);
        noise = noise.take_front(start);
      }
      progress.clear();
      if (!noise.trim().empty())
        writeLines(noise.ltrim("\r\n"), llvm::errs());
    };
    addInputOf(options.command, blame, engine);
    llvm::Expected<int> status = runWithDumps(options.command, take, passOn);
    if (status && *status != 0)
      toolFailure = options.command[0] + " " + describeExit(*status);
    return status.takeError();
  }

  llvm::Expected<ExitStatus> conclude(const BlameResult &result) {
    auto has = [&](BlameStatus outcome) {
      return std::ranges::count(result.functions, outcome,
                                &FunctionVerdict::outcome) > 0;
    };
    if (llvm::any_of(result.functions, [](const FunctionVerdict &verdict) {
          return verdict.outcome == BlameStatus::Undecided &&
                 llvm::any_of(verdict.gaps,
                              std::mem_fn(&UnjudgedStages::hasUnsupportedOp));
        }))
      options.adviseToLower();
    if (!options.reproducer.empty()) {
      llvm::Expected<std::string> test = reproducerFor(result);
      if (!test)
        printError(test.takeError());
      else if (llvm::Error error = writeFile(options.reproducer, *test))
        return error;
      else
        llvm::errs() << "Wrote " << printable(options.reproducer) << ".\n";
    }
    if (auto first = llvm::find_if(
            result.functions,
            [](const FunctionVerdict &verdict) {
              return verdict.outcome == BlameStatus::Broken &&
                     verdict.fault == FunctionVerdict::Fault::Difference;
            });
        first != result.functions.end())
      if (llvm::Error error = saveArrays(options.savePath, first->saved))
        return error;
    if (has(BlameStatus::Broken))
      return ExitFindings;
    return has(BlameStatus::Undecided) || !result.doubts.empty() ? ExitUndecided
                                                                 : ExitClean;
  }

  llvm::Expected<std::string> reproducerFor(const BlameResult &result) {
    const FunctionVerdict *first = nullptr;
    for (const FunctionVerdict &verdict : result.functions)
      if (verdict.outcome == BlameStatus::Broken && verdict.lastGood &&
          (!first || verdict.stage < first->stage))
        first = &verdict;
    if (!first)
      return llvm::createStringError(
          "no reproducer: no pass was seen to break a function");
    return makeReproducer(*first, toolCall, settings, engine);
  }

  const BlameOptions &options;
  const RunSettings &runs;
  Engine &engine;
  document::Lowering lowering;
  BlameSettings settings;
  Blame blame;
  ToolCall toolCall;
  ProgressLine progress;
  double share = 0;
  std::string toolFailure;
  bool lacksSide = false;
};

} // namespace

llvm::Expected<ExitStatus> blamePass(const BlameOptions &options,
                                     Engine &engine, Inputs inputs) {
  if (llvm::Error error = checkUsage(options))
    return error;
  if (llvm::Error error = checkOutputs(options, std::move(inputs)))
    return error;
  llvm::Expected<RunSettings> runs = options.settings();
  if (!runs)
    return runs.takeError();
  if (!runs->arguments.empty() && runs->function.empty())
    return llvm::createStringError(
        "the arguments are for one function; choose it with --function");
  runs->explains = true;
  return BlameRun(options, *runs, engine).run();
}

} // namespace slicewise::commands
