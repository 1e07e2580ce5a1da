#include "commands/audit/TestAudit.h"

#include "document/Comparisons.h"
#include "support/Lines.h"

namespace slicewise::commands {

using namespace api;
using namespace document;
using namespace text;
using namespace workers;

TestAudit::TestAudit(std::string path, std::string text,
                     const AuditSettings &settings, Engine &engine,
                     Lowering &lowering)
    : settings(settings), engine(engine), lowering(lowering),
      test{std::move(path), std::move(text)},
      shell(test.path, settings.toolFolders) {
  Script script = Script::read(test.text);
  if (!script.flaw.empty())
    test.failures.push_back(script.flaw);
  else if (script.lines.empty())
    test.whySkipped = "it has no RUN line";
  else if (runs = passRunsOf(script); runs.empty())
    test.whySkipped = "no RUN line gives it to the passes of an *-opt tool";
}

bool TestAudit::advance() {
  while (!tools || outputs) {
    if (std::optional<Outcome<ToolOutputs::Chunks>> ended =
            std::exchange(outputs, std::nullopt)) {
      tools.reset();
      const PassRun &run = runs[startedCount - 1];
      if (*ended)
        judge(run, std::move(**ended));
      else
        test.failures.push_back(
            "line " +
            std::to_string(LineIndex(test.text).lineOf(run.runLine.begin) + 1) +
            ": " + ended->error().message);
    }
    if (startedCount == runs.size())
      return comparisonCount == 0;
    tools.emplace(engine, shell, runs[startedCount++], test.text,
                  settings.timeout, [this](Outcome<ToolOutputs::Chunks> ended) {
                    outputs = std::move(ended);
                  });
  }
  return false;
}

void TestAudit::judge(const PassRun &run, ToolOutputs::Chunks outputs) {
  std::vector<ChunkChange> chunks;
  chunks.reserve(outputs.size());
  for (ChunkOutput &output : outputs)
    chunks.emplace_back(test.text, std::move(output));
  std::map<const ChunkChange::Function *, CheckStrength> weak;
  if (run.check)
    weak = findWeakChecks(test.text, *run.check, chunks);
  for (const ChunkChange &chunk : chunks) {
    if (chunk.expectsError)
      continue;
    for (const auto &[name, function] : chunk.functions)
      if (!chunk.output.failure.empty())
        test.functions.push_back(
            {function.header,
             run.runLine,
             {.message = chunk.output.failure, .replay = {name}}});
      else if (function.isChanged)
        strengths[function.header][run.runLine] = weak[&function];
    // A pass that only prints an analysis may leave no IR.
    if (chunk.output.failure.empty() &&
        !llvm::StringRef(chunk.output.changed).trim().empty())
      compare(run, chunk);
  }
}

void TestAudit::compare(const PassRun &run, const ChunkChange &chunk) {
  auto headers = std::make_shared<std::map<std::string, Span>>();
  for (const auto &[name, function] : chunk.functions)
    if (function.isAffected)
      headers->emplace(name, function.header);
  if (headers->empty())
    return;
  auto finish = [this, headers, runLine = run.runLine,
                 start =
                     chunk.output.span.begin](Outcome<CompareResult> result) {
    --comparisonCount;
    if (!result) {
      for (const auto &[name, header] : *headers)
        test.functions.push_back(
            {header,
             runLine,
             {.message = result.error().message, .replay = {name}}});
      return;
    }
    for (FunctionComparison &function : result->functions) {
      for (Note &note : function.beforeNotes)
        note.span = {start + note.span.begin, start + note.span.end};
      test.functions.push_back({headers->at(function.replay.function), runLine,
                                std::move(function)});
    }
  };
  ++comparisonCount;
  compareTexts(
      engine, lowering,
      {std::string(chunk.output.span.of(test.text)), chunk.output.changed,
       settings.runs},
      {.finish = finish, .isWanted = [headers](const std::string &name) {
         return headers->contains(name);
       }});
}

AuditedTest TestAudit::takeResult() {
  llvm::stable_sort(
      test.functions, [](const AuditedFunction &a, const AuditedFunction &b) {
        return std::pair(a.header, a.runLine) < std::pair(b.header, b.runLine);
      });
  for (AuditedFunction &function : test.functions) {
    const std::map<Span, CheckStrength> &all = strengths[function.header];
    auto own = all.find(function.runLine);
    // A function needs no checks for a RUN line that is meant for others.
    function.passesUnchanged =
        own != all.end() && (own->second == CheckStrength::Weak ||
                             !llvm::is_contained(llvm::make_second_range(all),
                                                 CheckStrength::Enough));
  }
  return std::move(test);
}

} // namespace slicewise::commands
