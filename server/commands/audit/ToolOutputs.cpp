#include "commands/audit/ToolOutputs.h"

#include "workers/Limits.h"

#include "llvm/ADT/StringExtras.h"

namespace slicewise::commands {

using namespace api;
using namespace workers;

using llvm::StringRef;

static bool isBlank(StringRef text) { return text.trim().empty(); }

ToolOutputs::ToolOutputs(Engine &engine, ScriptRun &shell, const PassRun &run,
                         std::string_view text, std::chrono::seconds timeout,
                         Callback<Chunks> done)
    : engine(engine), shell(shell), run(run), text(text), timeout(timeout),
      done(std::move(done)) {
  if (run.splitMarker.empty())
    chunks.push_back({{0, text.size()}});
  else
    for (StringRef chunk : llvm::split(text, run.splitMarker)) {
      auto begin = static_cast<size_t>(chunk.data() - text.data());
      chunks.push_back({{begin, begin + chunk.size()}});
    }
  execute(run.command, std::nullopt,
          [this](const ProgramResult &result) { takeWhole(result); });
}

void ToolOutputs::execute(const std::string &command,
                          std::optional<std::string_view> input, Step then) {
  llvm::Expected<std::vector<std::string>> words =
      shell.commandFor(command, input);
  if (!words)
    return done(refusal(llvm::toString(words.takeError())));
  job = startProgram(
      engine, {*words, timeout},
      [this, then = std::move(then)](Outcome<ProgramResult> ended) {
        if (ended)
          then(*ended);
        else
          done(ended.error());
      });
}

std::string ToolOutputs::describe(const ProgramResult &failed) const {
  if (!failed.status)
    return "the tool gives no answer within --timeout (" +
           std::to_string(timeout.count()) + " s)";
  if (failed.hasCrashed())
    return "the tool crashes";
  return "the tool " + failed.describeFailure(shell.input()) +
         adviceOn(run.command, *failed.status);
}

/// Gives each chunk its part of an output. Returns false if the numbers differ.
bool ToolOutputs::distribute(const std::string &output,
                             std::string ChunkOutput::*part) {
  llvm::SmallVector<StringRef> parts;
  StringRef(output).split(parts, outputMarker, chunks.size() > 1 ? -1 : 0);
  if (parts.size() != chunks.size())
    return false;
  for (auto [chunk, own] : llvm::zip(chunks, parts))
    chunk.*part = own.str();
  return true;
}

void ToolOutputs::takeWhole(const ProgramResult &result) {
  bool hasEnded = result.status && !result.hasCrashed();
  bool hasNoIr =
      llvm::all_of(llvm::split(result.output, outputMarker), isBlank);
  if (result.status != 0 && (hasEnded ? hasNoIr : chunks.size() == 1))
    return done(refusal(describe(result)));
  hangCount += result.status ? 0 : 1;
  if (!hasEnded || !distribute(result.output, &ChunkOutput::changed))
    return runAlone(0);
  if (result.status != 0)
    for (ChunkOutput &chunk : chunks)
      if (isBlank(chunk.changed))
        chunk.failure = "the tool fails on its chunk";
  execute(run.commandWithoutPasses, std::nullopt,
          [this](const ProgramResult &plain) {
            if (distribute(plain.output, &ChunkOutput::unchanged))
              done(std::move(chunks));
            else
              runAlone(0);
          });
}

void ToolOutputs::runAlone(size_t index) {
  for (; index < chunks.size() && hangCount >= limits::maxHangsOfRunLine;
       ++index)
    chunks[index].failure = "the tool has hung too often to be run again";
  if (index == chunks.size())
    return done(std::move(chunks));
  std::string_view input = chunks[index].span.of(text);
  execute(run.command, input,
          [this, index, input](const ProgramResult &result) {
            ChunkOutput &chunk = chunks[index];
            hangCount += result.status ? 0 : 1;
            bool hasFailed = !result.status || result.hasCrashed() ||
                             (result.status != 0 && isBlank(result.output));
            chunk.changed = hasFailed ? "" : result.output;
            chunk.failure = hasFailed ? describe(result) : "";
            if (hasFailed)
              return runAlone(index + 1);
            execute(run.commandWithoutPasses, input,
                    [this, index](const ProgramResult &plain) {
                      chunks[index].unchanged = plain.output;
                      runAlone(index + 1);
                    });
          });
}

} // namespace slicewise::commands
