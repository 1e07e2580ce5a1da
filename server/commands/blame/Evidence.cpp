#include "commands/blame/Evidence.h"

#include "document/Replays.h"
#include "support/Lines.h"
#include "support/NumberedNames.h"
#include "text/passlog/Locations.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::commands {

using namespace api;
using namespace document;
using namespace text;

static size_t countLines(std::string_view text, Span span) {
  return std::ranges::count(span.of(text), '\n');
}

static size_t skipLines(std::string_view text, size_t offset, size_t count) {
  for (; count > 0; --count)
    offset = startOfNextLine(text, offset);
  return std::min(text.find_first_not_of(" \t", offset), text.size());
}

static Evidence evidenceAt(const Dump &dump, size_t offset, bool isAfter,
                           const Note &note) {
  return {isAfter,
          note.message,
          dump.path,
          dump.line + countLines(dump.text, {0, offset}),
          sourceLocationAt(dump.text, offset),
          note.onlyPoints};
}

static void presentDiff(const FunctionVersion &before,
                        const std::vector<size_t> &inBefore,
                        const FunctionVersion &after,
                        const std::vector<size_t> &inAfter,
                        FunctionVerdict &verdict) {
  if (!before.parts.empty())
    verdict.diff =
        focusedDiff({before.text(), inBefore}, {after.text(), inAfter});
}

const DumpedDefinition &partWith(const Finding &finding,
                                 const FunctionChange &change) {
  const DumpedDefinition *innermost = nullptr;
  for (const DumpedDefinition &part : change.after.parts)
    if (Span span = part.definition->span;
        part.dump == change.dump &&
        span.touches({finding.span.begin, finding.span.begin}) &&
        (!innermost || span.size() < innermost->definition->span.size()))
      innermost = &part;
  return innermost ? *innermost : change.after.function();
}

void presentFinding(const Finding &finding, const FunctionChange &change,
                    FunctionVerdict &verdict) {
  const FunctionVersion &after = change.after;
  const DumpedDefinition &function = partWith(finding, change);
  verdict.fault = finding.severity == Severity::Error
                      ? FunctionVerdict::Fault::Error
                      : FunctionVerdict::Fault::Proof;
  verdict.message =
      finding.message + " [" + std::string(nameOf(finding.rule)) + "]";
  verdict.evidence = {evidenceAt(
      *function.dump, finding.span.begin,
      /*isAfter=*/true, {.message = "it is here", .onlyPoints = true})};
  std::string text = after.text();
  size_t start = function.definition->span.begin;
  size_t line = countLines(function.dump->text,
                           {start, std::max(start, finding.span.begin)});
  presentDiff(change.before, {}, after,
              {skipLines(text, after.offsetOf(function), line)}, verdict);
}

/// Returns the command that repeats the input on this version, or nullopt if
/// the log cannot be read again. If no one dump has the whole version, `blame`
/// puts it together for `run`.
static std::optional<std::string> replayOf(const FunctionVersion &version,
                                           bool isAfter, Replay input,
                                           const BlameSettings &settings) {
  const DumpedDefinition &function = version.function();
  if (function.dump->path.empty() || settings.log.empty())
    return std::nullopt;
  input.function = function.definition->name;
  // A lowering cannot read a log.
  bool isWhole = input.lowering.empty() &&
                 (function.definition->isInContainer || !version.layout) &&
                 llvm::all_of(version.parts, [&](const DumpedDefinition &part) {
                   return part.dump == function.dump;
                 });
  if (!isWhole)
    return "slicewise blame " +
           std::string(settings.log.starts_with('-') ? "./" : "") +
           quotedForShell(settings.log) +
           " --function=" + quotedForShell(version.changeName) +
           " --diff=" + std::to_string(version.changeStage) +
           (isAfter ? " --side=after | " : " --side=before | ") +
           replayCommand(input, "-", settings.runs.budget);
  input.function = numberedName(input.function, function.ordinal);
  return replayCommand(input, function.dump->path, settings.runs.budget);
}

void presentDifference(const FunctionComparison &comparison,
                       const FunctionVersion &before,
                       const FunctionVersion &after,
                       const BlameSettings &settings,
                       FunctionVerdict &verdict) {
  verdict.fault = FunctionVerdict::Fault::Difference;
  verdict.message = comparison.message;
  verdict.input = comparison.replay;
  verdict.wrong = comparison.wrong;
  verdict.firstWrong = comparison.firstWrong;
  verdict.saved = comparison.saved;
  llvm::append_range(verdict.remarks, comparison.remarks);
  auto exhibit = [&](const FunctionVersion &version,
                     const std::vector<Note> &notes, bool isAfter) {
    std::vector<size_t> offsets;
    for (const Note &note : notes) {
      auto [part, line] = version.locate(note.span.begin);
      verdict.evidence.push_back(evidenceAt(
          *part->dump,
          skipLines(part->dump->text, part->definition->span.begin, line),
          isAfter, note));
      offsets.push_back(note.span.begin);
    }
    if (std::optional<std::string> replay =
            replayOf(version, isAfter, comparison.replay, settings))
      verdict.replays.push_back(std::move(*replay));
    return offsets;
  };
  std::vector<size_t> inBefore =
      exhibit(before, comparison.beforeNotes, /*isAfter=*/false);
  presentDiff(before, inBefore, after,
              exhibit(after, comparison.afterNotes, /*isAfter=*/true), verdict);
  if (verdict.replays.size() < 2)
    verdict.replays.clear();
}

} // namespace slicewise::commands
