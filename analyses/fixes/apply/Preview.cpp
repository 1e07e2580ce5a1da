#include "fixes/apply/Preview.h"

#include "fixes/apply/DirtyRanges.h"
#include "fixes/apply/PreviewGaps.h"
#include "fixes/apply/StepRound.h"
#include "rules/support/Canonicalization.h"
#include "support/Limits.h"
#include "text/syntax/StatementEdits.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace slicewise::fixes {

using namespace api;
using namespace parse;
using namespace rules;
using namespace text;

namespace {

bool isDeadCode(Operation *op) {
  return op->getNumResults() > 0 && op->getNumRegions() == 0 &&
         isOpTriviallyDead(op);
}

class Previewer {
public:
  Previewer(const PreviewRequest &request, const WorkerContext &bench)
      : request(request), bench(bench), unit(request.unit) {}

  PreviewResult run() {
    // Patterns may undo one another for ever.
    const size_t mostSteps = 2000 + unit.text.size() / 16;
    {
      ParsedUnit parsed(bench.context, unit);
      focus = statementAtCursor(parsed);
      result.findings = gapsOfPreview(parsed, focus);
    }
    // A sweep walks the text once, resuming after each round of steps. Sweeps
    // repeat until one takes no step.
    size_t stepsBeforeSweep = 0;
    sinceLastSweep.add(focus);
    for (size_t from = 0; !bench.progress.isCancelled;) {
      if (stepCount >= mostSteps) {
        list({.summary = "stop, at the limit of " + std::to_string(mostSteps) +
                         " steps",
              .outcome = PreviewStep::Outcome::Skipped,
              .span = originOf({from, from})});
        break;
      }
      std::optional<size_t> place = takeSteps(from);
      from = place.value_or(0);
      if (place)
        continue;
      if (std::exchange(stepsBeforeSweep, stepCount) == stepCount)
        break;
      sinceLastSweep = std::exchange(inThisSweep, {});
    }
    result.edits = request.unit.editsTo(unit);
    return std::move(result);
  }

private:
  /// Returns the lines of all statements that start in the cursor's span, or
  /// else those of the innermost op around it.
  Span statementAtCursor(const ParsedUnit &parsed) const {
    std::optional<Span> started;
    Span around;
    for (Operation *op : parsed.ownedOps()) {
      Span statement = parsed.map().statementSpan(op);
      if (request.cursor.contains(statement.begin))
        started = {started.value_or(statement).begin,
                   std::max(started.value_or(statement).end, statement.end)};
      else if (statement.overlaps(request.cursor))
        around = statement;
    }
    Span found = started.value_or(around);
    // Whole lines also take in what a step adds beside the statement.
    return found.size() ? Span{startOfLine(unit.text, found.begin),
                               startOfNextLine(unit.text, found.end)}
                        : found;
  }

  Span originOf(Span span) const {
    for (const OriginMap &origins : llvm::reverse(history))
      span = origins.toOrigin(span);
    return span;
  }

  void list(PreviewStep step) {
    if (request.isStreamed)
      bench.sendPart(PreviewResult{{}, {step}});
    result.steps.push_back(std::move(step));
  }

  /// Takes one round of steps from the offset `from`, and lists those that it
  /// cannot take. Returns where to resume, or nullopt at the end of the text.
  std::optional<size_t> takeSteps(size_t from) {
    size_t mostSteps = unit.text.size() < limits::minBatchedPreviewBytes
                           ? 1
                           : unit.text.size() / limits::previewBytesPerStep;
    std::optional<size_t> place;
    std::vector<Edit> edits;
    {
      ParsedUnit parsed(bench.context, unit);
      const SourceMap &map = parsed.map();
      RuleRunner runner(parsed, request,
                        {.rules = request.rules, .edits = true, .solver = true},
                        bench, history.size());
      StepRound round(map);
      sinceLastSweep.add(inThisSweep);
      DenseSet<Operation *> near =
          sinceLastSweep.opsNear(parsed.ownedOps(), map);
      for (Operation *op : parsed.ownedOps()) {
        Span name = map.nameSpan(op);
        if (!focus.contains(name.begin) || !runner.facts.isWellFormed(op))
          continue;
        if (!hazards.empty() && hazards.contains(originOf(name).begin))
          runner.sink.markHazardous(op);
        if (name.begin < from || runner.sink.isHazardous(op) ||
            !(near.contains(op) || isDeadCode(op)) ||
            bench.progress.isCancelled)
          continue;
        tryStep(op, runner, round);
        if (round.size() == mostSteps) {
          place = map.statementSpan(op).begin;
          break;
        }
      }
      stepCount += round.size();
      edits = round.edits();
    }
    sinceLastSweep.follow(edits);
    inThisSweep.follow(edits);
    history.push_back(MappedText::fromEdits(unit.text, edits).origins);
    focus = spanAfterEdits(focus, edits);
    unit = unit.edited(edits);
    return place ? std::optional(
                       spanAfterEdits({*place, *place + 1}, edits).begin)
                 : std::nullopt;
  }

  /// Adds the op's next step to the round. A step that conflicts with another
  /// of the round waits for the next sweep.
  void tryStep(Operation *op, RuleRunner &runner, StepRound &round) {
    const SourceMap &map = runner.facts.map;
    if (round.changes(map.nameSpan(op)))
      return;
    PreviewStep step;
    std::optional<Proposal> proposal =
        plan(op, runner.facts, runner.sink, step);
    if (step.pattern.empty())
      return;
    step.span = originOf(map.nameSpan(op));
    if (step.outcome == PreviewStep::Outcome::Hazard) {
      hazards.insert(step.span.begin);
      runner.sink.markHazardous(op);
    }
    if (!proposal) {
      if (listed.emplace(step.span.begin, step.pattern).second)
        list(std::move(step));
      return;
    }
    inThisSweep.add(map.nameSpan(op));
    std::optional<std::string> diff = round.add(*proposal);
    if (!diff)
      return;
    inThisSweep.addUsedBy(*proposal, map);
    step.diff = std::move(*diff);
    list(std::move(step));
  }

  static std::optional<Proposal> plan(Operation *op, const Facts &facts,
                                      Sink &sink, PreviewStep &step) {
    sink.upstream.setCurrent(op);
    if (sink.upstream.hasCrashedOn(op)) {
      step = {op->getName().getStringRef().str(), "crashes or hangs",
              PreviewStep::Outcome::Hazard};
      return std::nullopt;
    }
    if (isDeadCode(op)) {
      step = {"dead code", "remove " + op->getName().getStringRef().str()};
      return Proposal{.edits = {deleteStatement(facts.map.text(),
                                                facts.map.statementSpan(op))},
                      .writes = {op}};
    }
    Canonicalization outcome =
        dryRunCanonicalizer(op, /*needsFix=*/true, facts, sink);
    std::optional<Proposal> &proposal = outcome.firstStep.proposal;
    step.pattern = outcome.pattern;
    step.summary =
        outcome.hazard ? outcome.hazard->what : outcome.firstStep.summary;
    if (outcome.hazard)
      step.outcome = PreviewStep::Outcome::Hazard;
    else if (!proposal)
      step.outcome = PreviewStep::Outcome::Skipped;
    else if (!proposal->safe)
      step.outcome = PreviewStep::Outcome::Undecided;
    if (step.outcome == PreviewStep::Outcome::Undecided)
      step.inputCount = proposal->inputCount;
    return outcome.hazard ? std::nullopt : std::move(proposal);
  }

  const PreviewRequest &request;
  const WorkerContext &bench;
  Unit unit;
  Span focus;
  /// Each entry maps the offsets of one round's text to the text before it.
  std::vector<OriginMap> history;
  /// The steps that were listed but not taken, by their offset in the original
  /// text and their pattern.
  std::set<std::pair<size_t, std::string>> listed;
  std::set<size_t> hazards;
  size_t stepCount = 0;
  DirtyRanges sinceLastSweep;
  DirtyRanges inThisSweep;
  PreviewResult result;
};

} // namespace

PreviewResult preview(const PreviewRequest &request,
                      const WorkerContext &bench) {
  return Previewer(request, bench).run();
}

} // namespace slicewise::fixes
