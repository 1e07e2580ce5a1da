#include "service/Preview.h"

#include "checker/Canonicalization.h"
#include "support/Diff.h"
#include "syntax/StatementEdits.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace slicewise {
namespace {

/// The lines that the edits take away and add.
std::string changedLines(std::string_view text,
                         const std::vector<Edit> &edits) {
  Span lines{startOfLine(text, edits.front().span.begin),
             startOfNextLine(text, edits.back().span.end)};
  std::string diff;
  std::string hunks =
      unifiedDiff(lines.of(text), applyEdits(text, lines, edits));
  for (StringRef line : llvm::split(hunks, '\n'))
    if (line.starts_with("-") || line.starts_with("+"))
      diff += line.rtrim('\r').str() + "\n";
  return diff;
}

class Previewer {
public:
  Previewer(const PreviewRequest &request, const Workbench &bench)
      : request(request), bench(bench), unit(request.unit) {}

  PreviewResult run() {
    constexpr size_t mostSteps = 2000;
    focus = statementAtCursor();
    // Each pass goes on from its last step. Another follows if it took one.
    bool hasChanged = false;
    size_t from = 0;
    while (history.size() < mostSteps && !bench.progress.isCancelled) {
      if (std::optional<Change> change = findStep(from)) {
        apply(change->edits);
        from = change->place;
        hasChanged = true;
      } else if (std::exchange(hasChanged, false)) {
        from = 0;
      } else {
        break;
      }
    }
    if (history.size() == mostSteps)
      result.steps.push_back({.summary = "stop, at the limit of " +
                                         std::to_string(mostSteps) + " steps",
                              .outcome = Step::Outcome::Skipped,
                              .span = originOf({from, from})});
    result.edits = request.unit.editsTo(unit);
    return std::move(result);
  }

private:
  /// All that starts in the cursor's span, or else the innermost op around it.
  Span statementAtCursor() const {
    ParsedUnit parsed(bench.context, unit);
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
    // Whole lines, so that it takes in what a step adds beside the statement.
    return found.size() ? Span{startOfLine(unit.text, found.begin),
                               startOfNextLine(unit.text, found.end)}
                        : found;
  }

  Span originOf(Span span) const {
    for (const OriginMap &origins : llvm::reverse(history))
      span = origins.toOrigin(span);
    return span;
  }

  struct Change {
    std::vector<Edit> edits;
    /// Where the op is afterwards.
    size_t place;
  };

  /// Also lists the steps before it that are not taken.
  std::optional<Change> findStep(size_t from) {
    ParsedUnit parsed(bench.context, unit);
    const SourceMap &map = parsed.map();
    RuleRunner runner(parsed, request, {.rules = request.rules, .edits = true},
                      bench, history.size());
    const Facts &facts = runner.facts;
    Sink &sink = runner.sink;

    for (Operation *op : parsed.ownedOps()) {
      Span name = map.nameSpan(op);
      if (!focus.contains(name.begin) || !facts.isWellFormed(op))
        continue;
      Step step{.span = originOf(name)};
      if (hazards.contains(step.span.begin))
        sink.markHazardous(op);
      if (name.begin < from || sink.isHazardous(op))
        continue;
      std::vector<Edit> edits = plan(op, facts, sink, step);
      bool isTaken = step.outcome <= Step::Outcome::Undecided;
      if (step.pattern.empty() ||
          (!isTaken && !listed.emplace(step.span.begin, step.pattern).second))
        continue;
      if (step.outcome == Step::Outcome::Hazard) {
        hazards.insert(step.span.begin);
        sink.markHazardous(op);
      }
      if (!edits.empty())
        step.diff = changedLines(unit.text, edits);
      result.steps.push_back(std::move(step));
      if (isTaken) {
        return Change{edits,
                      spanAfterEdits(map.statementSpan(op), edits).begin};
      }
    }
    return std::nullopt;
  }

  static std::vector<Edit> plan(Operation *op, const Facts &facts, Sink &sink,
                                Step &step) {
    sink.upstream.turnTo(op);
    if (sink.upstream.hasCrashedOn(op)) {
      step = {op->getName().getStringRef().str(), "crashes or hangs",
              Step::Outcome::Hazard, step.span};
      return {};
    }
    if (op->getNumResults() > 0 && op->getNumRegions() == 0 &&
        isOpTriviallyDead(op)) {
      step = {"dead code", "remove " + op->getName().getStringRef().str(),
              Step::Outcome::Same, step.span};
      return {deleteStatement(facts.map.text(), facts.map.statementSpan(op))};
    }
    Canonicalization outcome =
        dryRunCanonicalizer(op, /*needsFix=*/true, facts, sink);
    const std::optional<Proposal> &proposal = outcome.firstStep.proposal;
    step.pattern = outcome.pattern;
    step.summary =
        outcome.hazard ? outcome.hazard->what : outcome.firstStep.summary;
    if (outcome.hazard)
      step.outcome = Step::Outcome::Hazard;
    else if (!proposal)
      step.outcome = Step::Outcome::Skipped;
    else
      step.outcome =
          proposal->safe ? Step::Outcome::Same : Step::Outcome::Undecided;
    if (!proposal || outcome.hazard)
      return {};
    Batch alone(facts.map);
    alone.add(*proposal);
    return alone.edits();
  }

  void apply(const std::vector<Edit> &edits) {
    history.push_back(MappedText::fromEdits(unit.text, edits).origins);
    focus = spanAfterEdits(focus, edits);
    unit = unit.edited(edits);
  }

  const PreviewRequest &request;
  const Workbench &bench;
  Unit unit;
  Span focus;
  /// From each text to the one before it.
  std::vector<OriginMap> history;
  /// By their places in the first text: the steps that were not taken.
  std::set<std::pair<size_t, std::string>> listed;
  std::set<size_t> hazards;
  PreviewResult result;
};

} // namespace

PreviewResult preview(const PreviewRequest &request, const Workbench &bench) {
  return Previewer(request, bench).run();
}

} // namespace slicewise
