#include "commands/run/Run.h"

#include "commands/run/Npz.h"
#include "document/Lowering.h"
#include "document/Replays.h"
#include "report/Json.h"
#include "report/ProgressLine.h"
#include "report/Reports.h"
#include "support/Plural.h"
#include "workers/Limits.h"

#include "llvm/ADT/StringExtras.h"

#include <filesystem>

namespace slicewise::commands {

using namespace api;
using namespace document;
using namespace report;
using namespace workers;

/// Prints a program's output. On a terminal, control characters are replaced,
/// so that the program cannot steer it.
static void writeOutput(std::string_view output) {
  if (!llvm::outs().is_displayed())
    llvm::outs() << output;
  else
    llvm::interleave(
        llvm::split(output, '\n'),
        [](llvm::StringRef line) { llvm::outs() << printable(line); },
        [] { llvm::outs() << "\n"; });
  llvm::outs().flush();
}

static void writeText(const RunResult &result, const RunOptions &options,
                      const std::string &text, bool endsLine) {
  if (!endsLine && !result.results.empty())
    llvm::outs() << "\n";
  for (const ShownValue &value : result.results)
    llvm::outs() << value.attribute << "\n";
  llvm::outs().flush();

  CheckedFile file{options.path, text};
  for (const RunFault &fault : result.faults)
    writeTextDiagnostic(file, Severity::Error,
                        {fault.message + " [" + fault.kind + "]", fault.span},
                        fault.notes, llvm::errs());
  auto remark = [](const std::string &message) {
    llvm::errs() << "note: " << printable(message) << "\n";
  };
  for (const UnexpectedOutput &output : result.unexpected) {
    llvm::errs() << "error: " << printable(output.message) << "\n";
    writeWrongElements(output.wrong, llvm::errs());
  }
  if (result.expectedCount > 0 && result.unexpected.empty())
    remark(countOf(result.expectedCount, "output") +
           (result.expectedCount == 1 ? " is" : " are") + " as expected");
  for (const ShownValue &buffer : result.buffers)
    remark(buffer.attribute.size() <= limits::maxPrintedBufferBytes
               ? buffer.name + " ends as " + buffer.attribute
               : buffer.name + " was written; --format json has its elements");
  for (const ShownValue &value :
       llvm::concat<const ShownValue>(result.results, result.buffers))
    if (value.undefinedCount > 0)
      remark(value.name + " has " + countOf(value.undefinedCount, "element") +
             " unwritten or poison, shown as 0");
  for (const std::string &message : result.remarks)
    remark(message);
  if (result.hasUnsupportedOp)
    options.adviseToLower();
  if (result.isGenerated)
    remark("with its generated arguments, this was: " +
           replayCommand(result.replay, options.path, options.budget));
}

static void writeAsJson(const RunResult &result, const RunOptions &options,
                        const std::string &text) {
  LineIndex lines(text);
  auto toJson = [](const std::vector<ShownValue> &values) {
    Json list = Json::array();
    for (const ShownValue &value : values)
      list.push_back({{"name", value.name},
                      {"value", value.attribute},
                      {"undefined", value.undefinedCount}});
    return list;
  };
  Json findings = Json::array();
  for (const RunFault &fault : result.faults)
    findings.push_back({{"file", options.path},
                        {"rule", fault.kind},
                        {"severity", nameOf(Severity::Error)},
                        {"message", fault.message},
                        {"range", rangeOf(fault.span, lines)},
                        {"notes", notesOf(fault.notes, lines)}});
  Json json{{"version", 1},
            {"function", result.replay.function},
            {"outcome", result.outcomeName()},
            {"arguments", result.replay.arguments},
            {"seed", result.replay.seed},
            {"output", result.output},
            {"results", toJson(result.results)},
            {"buffers", toJson(result.buffers)},
            {"findings", std::move(findings)},
            {"remarks", result.remarks}};
  if (result.expectedCount > 0) {
    json["unexpected"] = Json::array();
    for (const UnexpectedOutput &output : result.unexpected)
      addWrongValues(
          output.wrong, {},
          json["unexpected"].emplace_back(Json{{"message", output.message}}));
  }
  writeJson(json, llvm::outs());
}

static bool haveSamePlace(const std::string &first, const std::string &second) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(first),
                                           ignored) ==
         std::filesystem::weakly_canonical(std::filesystem::absolute(second),
                                           ignored);
}

static llvm::Expected<RunRequest> requestOf(const RunOptions &options,
                                            Engine &engine, Inputs inputs) {
  RunRequest request{.allowsOpaque = options.allowsOpaque,
                     .findsLeaks = options.findsLeaks,
                     .traces = options.traces,
                     .savesInput = !options.inputSavePath.empty()};
  if (llvm::Error error = options.settings().moveInto(request.settings))
    return error;
  // A value that goes into a file, or is held against one, is seldom worth
  // reading in full.
  if (request.settings.saves || !options.expected.empty())
    request.mostShownElements = limits::maxElementsBesideFiles;
  for (const std::string &word : options.expected) {
    ExpectedFile &file = request.expected.emplace_back(
        word.substr(word.starts_with('@') ? 1 : 0));
    inputs.add(file.path);
    if (llvm::Error error = readArrays(file.path).moveInto(file.arrays))
      return error;
  }
  llvm::Expected<ProgramSource> source =
      readProgram(options.path, options.disassembly(), engine);
  if (!source)
    return source.takeError();
  request.content = std::move(source->text);
  request.bytecode = source->bytecode;
  inputs.add(options.path);
  options.addInputs(inputs);
  if (llvm::Error error = checkArrayOutput("--save", options.savePath, inputs))
    return error;
  if (llvm::Error error =
          checkArrayOutput("--save-input", options.inputSavePath, inputs))
    return error;
  if (request.savesInput && request.settings.saves &&
      haveSamePlace(options.savePath, options.inputSavePath))
    return llvm::createStringError("--save and --save-input need two files");
  return request;
}

llvm::Expected<ExitStatus> runFile(const RunOptions &options, Engine &engine,
                                   Inputs inputs) {
  llvm::Expected<RunRequest> request =
      requestOf(options, engine, std::move(inputs));
  if (!request)
    return request.takeError();

  bool isJson = options.format == RunningOptions::Format::Json;
  ProgressLine progress;
  std::string output;
  bool endsLine = true;
  auto take = [&](const std::string &more) {
    if (isJson) {
      output += more;
    } else if (!more.empty()) {
      progress.clear();
      writeOutput(more);
      endsLine = more.ends_with('\n');
    }
  };
  Outcome<RunResult> result = outdated();
  auto takePart = [&](const Response &response) {
    const auto &part = std::get<RunResult>(response);
    take(part.output);
    if (endsLine)
      progress.show(part.progress, "of the budget");
  };
  Lowering lowering(engine, options.lowering);
  lowering.submit(
      *request,
      [&](Outcome<RunResult> outcome) { result = std::move(outcome); },
      {.takePart = takePart});
  engine.waitUntilIdle();
  progress.clear();
  if (!result)
    return llvm::createStringError("cannot run " + options.path + ": " +
                                   result.error().message);
  take(result->output);
  result->output = std::move(output);
  if (isJson)
    writeAsJson(*result, options, request->content);
  else
    writeText(*result, options, request->content, endsLine);
  llvm::outs().flush();
  bool hasStarted = result->outcome != RunResult::RunStatus::NotRun ||
                    !result->inputs.arrays.empty();
  if (llvm::Error error =
          saveArrays(hasStarted ? options.inputSavePath : "", result->inputs))
    return error;
  if (llvm::Error error = saveArrays(
          result->outcome == RunResult::RunStatus::Done ? options.savePath : "",
          result->outputs))
    return error;
  if (!result->unexpected.empty())
    return ExitFindings;
  static constexpr ExitStatus statuses[] = {ExitClean, ExitFindings,
                                            ExitFailure};
  return statuses[static_cast<size_t>(result->outcome)];
}

} // namespace slicewise::commands
