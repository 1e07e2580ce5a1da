#include "commands/run/Run.h"

#include "document/Lowering.h"
#include "document/Replays.h"
#include "report/Json.h"
#include "report/ProgressLine.h"
#include "report/Reports.h"
#include "support/Plural.h"
#include "workers/Limits.h"

#include "llvm/ADT/StringExtras.h"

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
  if (lacksLowering(result))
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
  writeJson({{"version", 1},
             {"function", result.replay.function},
             {"outcome", result.outcomeName()},
             {"arguments", result.replay.arguments},
             {"seed", result.replay.seed},
             {"output", result.output},
             {"results", toJson(result.results)},
             {"buffers", toJson(result.buffers)},
             {"findings", std::move(findings)},
             {"remarks", result.remarks}},
            llvm::outs());
}

llvm::Expected<ExitStatus> runFile(const RunOptions &options, Engine &engine) {
  llvm::Expected<RunSettings> settings = options.settings();
  if (!settings)
    return settings.takeError();
  llvm::Expected<ProgramSource> source =
      readProgram(options.path, options.disassembly(), engine);
  if (!source)
    return source.takeError();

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
  lowering.around(
      RunRequest{source->text, *settings, RunRequest::noCursor,
                 options.allowsOpaque, options.findsLeaks, source->bytecode},
      [&](RunRequest request, Callback<RunResult> finish) {
        engine.submit<RunRequest>(
            [request = std::move(request)] { return request; },
            std::move(finish), {.takePart = takePart});
      },
      [&](Outcome<RunResult> outcome) { result = std::move(outcome); });
  engine.waitUntilIdle();
  progress.clear();
  if (!result)
    return llvm::createStringError("cannot run " + options.path + ": " +
                                   result.error().message);
  take(result->output);
  result->output = std::move(output);
  if (isJson)
    writeAsJson(*result, options, source->text);
  else
    writeText(*result, options, source->text, endsLine);
  static constexpr ExitStatus statuses[] = {ExitClean, ExitFindings,
                                            ExitFailure};
  return statuses[static_cast<size_t>(result->outcome)];
}

} // namespace slicewise::commands
