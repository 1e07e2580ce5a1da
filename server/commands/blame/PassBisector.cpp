#include "commands/blame/PassBisector.h"

#include "support/Lines.h"
#include "support/Plural.h"
#include "workers/Limits.h"

namespace slicewise::commands {

using namespace api;
using namespace text;

/// Returns whether one run took so long that it pays to bisect.
static bool hasSlowRun(const FunctionComparison &comparison, double budget) {
  return static_cast<double>(comparison.tally.longestRun) >
         budget * stepsPerSecond / limits::slowRunDivisor;
}

/// Returns the op that a failed pass has turned into generic form, which is how
/// MLIR prints IR that does not verify, or else null.
static const Definition *findUnverified(const FunctionChange &change) {
  if (!change.dump->header.hasFailed)
    return nullptr;
  for (const DumpedDefinition &part : change.after.parts) {
    const Definition &now = *part.definition;
    if (part.dump != change.dump || now.isInContainer ||
        !now.text.starts_with('"'))
      continue;
    const DumpedDefinition *earlier = change.before.counterpartOf(now);
    if (earlier && !earlier->definition->text.starts_with('"'))
      return &now;
  }
  return nullptr;
}

/// Returns whether a fault is at a launch whose kernels have been dumped
/// without it since it was last checked. Such a dump may have made the launch
/// invalid.
static bool isAtUncheckedLaunch(const Finding &fault,
                                const FunctionChange &change) {
  std::string_view text = change.dump->text;
  Span line{startOfLine(text, fault.span.begin),
            endOfLine(text, fault.span.begin)};
  return change.before.stage > change.before.function().stage &&
         llvm::StringRef(line.of(text)).contains("gpu.launch_func");
}

const FunctionComparison *findComparison(const KnownComparisons &known,
                                         const ComparedVersions &versions) {
  auto found = known.find(versions.key());
  return found == known.end() ? nullptr : &found->second;
}

namespace {

/// Works out one step. It writes only to `next`, which is thrown away unless
/// the step is a judgement.
class StepFinder {
public:
  StepFinder(const BisectionState &state, PendingChanges pending,
             ComparisonLookup resultOf, double budget)
      : state(state), pending(pending), resultOf(resultOf), budget(budget),
        change(pending.front().change), check(*pending.front().check),
        next(state) {}

  BisectionStep find() {
    if (change.isFirst())
      return judgeFirstVersion();
    return state.bisects() ? bisect() : judgeChange();
  }

private:
  using Pace = BisectionState::Pace;

  BisectionStep judgeFirstVersion() {
    if (check.fault)
      return settle(Judgement::HasFault{*check.fault});
    if (check.isClean())
      return settle(Judgement::Baseline{});
    next.hasLastingGap = true;
    return settle(Judgement::NotJudged{check.whyUnread});
  }

  /// Skips the leading changes whose two ends agree, halving the span until
  /// they do or only one change is left.
  BisectionStep bisect() {
    if (next.spans.empty()) {
      size_t cleanCount = 0;
      for (const PassChange &later : pending) {
        if (!later.check)
          return NeedsCheck{cleanCount};
        if (!later.check->isClean())
          break;
        ++cleanCount;
      }
      next.spans.push_back(cleanCount);
    }
    while (next.spans.back() > 1) {
      size_t count = next.spans.back();
      auto [versions, comparison] =
          lookUp(change.before, lastOf(count).change.after,
                 /*spansChanges=*/true);
      if (!comparison)
        return NeedsComparison{versions};
      if (comparison->agreement == Agreement::Agrees)
        return settle(Judgement::Agrees{comparison}, count);
      next.spans.push_back(count / 2);
    }
    return judgeChange();
  }

  /// Judges the first pending change on its own.
  BisectionStep judgeChange() {
    if (hasNewFault() && state.beforeGap &&
        isAtUncheckedLaunch(*check.fault, change))
      return bridgeOlderFault();
    if (hasNewFault() && check.fault->severity == Severity::Error)
      return settle(Judgement::HasFault{*check.fault});
    if (const Definition *unverified = findUnverified(change))
      return settle(Judgement::HasFault{{RuleId::InvalidOp, Severity::Error,
                                         "the tool's verifier refuses it",
                                         unverified->span}});
    if (!check.whyUnread.empty())
      return bridgeGap({check.whyUnread});
    if (state.overrunCount >= limits::maxBudgetOverruns)
      return judgeWith({.message = "it was not run, since earlier stages "
                                   "exceed the budget; --budget sets it"});
    auto [versions, comparison] = lookUp(change.before, change.after);
    if (!comparison)
      return NeedsComparison{versions};
    return judgeWith(*comparison);
  }

  /// The result points to `comparison` only if that is decided.
  BisectionStep judgeWith(const FunctionComparison &comparison) {
    if (check.fault && comparison.agreement != Agreement::Differs)
      return judgeStaticFault(comparison);
    if (state.pace != Pace::Slow)
      next.pace = hasSlowRun(comparison, budget) ? Pace::Slow : Pace::Quick;
    if (comparison.agreement == Agreement::Undecided) {
      next.overrunCount += comparison.tally.isOverBudget ? 1 : 0;
      return bridgeGap({comparison.message, comparison.hasUnsupportedOp ||
                                                comparison.hasForeignOp});
    }
    if (comparison.agreement == Agreement::Agrees) {
      // The search goes on from this version, so nothing will span a gap that
      // is still open.
      next.hasLastingGap |= state.beforeGap != nullptr;
      next.beforeGap = nullptr;
      return settle(Judgement::Agrees{&comparison});
    }
    if (change.isTentativeRename) {
      // What the function that is gone left undefined says nothing of this one.
      next.firstRunnable = nullptr;
      next.beforeGap = nullptr;
      next.hasLastingGap = true;
      return settle(Judgement::NotJudged{
          comparison.message + "; but it is only a guess that @" +
          change.after.function().definition->name + " is @" +
          change.before.function().definition->name + " under a new name"});
    }
    if (std::optional<BisectionStep> step = excuseByLowering(comparison))
      return *step;
    if (!change.mayBeSpecializedToCallers)
      return settle(Judgement::Differs{&comparison});
    next.hasLastingGap = true;
    return settle(Judgement::DiffersPrivately{&comparison});
  }

  /// A lowering is seldom tested on IR from the middle of its own pipeline, and
  /// may go wrong there. A pass's fault would last, so a difference that is
  /// gone a few changes later is taken to be the lowering's.
  std::optional<BisectionStep>
  excuseByLowering(const FunctionComparison &difference) {
    if (difference.replay.lowering.empty())
      return std::nullopt;
    size_t reach =
        std::min(pending.size(), 1 + limits::changesToConfirmLowered);
    for (size_t count = 2; count <= reach; ++count) {
      if (!lastOf(count).check)
        return NeedsCheck{count - 1};
      if (!lastOf(count).check->isClean())
        break;
      auto [versions, later] = lookUp(change.before, lastOf(count).change.after,
                                      /*spansChanges=*/true);
      if (!later)
        return NeedsComparison{versions};
      if (later->agreement == Agreement::Agrees) {
        next.hasLastingGap |= state.beforeGap != nullptr;
        next.beforeGap = nullptr;
        return settle(Judgement::Agrees{later, /*doubtsLowering=*/true}, count);
      }
    }
    return std::nullopt;
  }

  /// Judges a fault that the static check found and the runs did not.
  BisectionStep judgeStaticFault(const FunctionComparison &comparison) {
    // The pass may only have exposed a fault that was already there.
    if (!hasNewFault() || comparison.tally.droppedCount > 0)
      return bridgeOlderFault();
    // Only for slices is it known whether the stage before was proved right.
    size_t unproved = state.unprovedCount;
    if (comparison.agreement == Agreement::Agrees ||
        (unproved == 0 && check.fault->rule == RuleId::SliceOutOfBounds))
      return settle(Judgement::HasFault{*check.fault});
    return settle(Judgement::HasFault{
        *check.fault,
        "the stage before could not be run" +
            (unproved > 0 ? ", and has " + countOf(unproved, "slice") +
                                " not proved to be in bounds"
                          : "") +
            ", so the pass may only have made the fault provable"});
  }

  BisectionStep bridgeOlderFault() {
    return bridgeGap({"it has a fault, which may be older than this stage: " +
                      check.fault->message});
  }

  /// Handles a change that cannot be judged against the stage before it. It
  /// opens a gap, or else is compared with the version before the open one.
  BisectionStep bridgeGap(Judgement::NotJudged gap) {
    if (!state.beforeGap) {
      next.beforeGap = std::make_shared<const FunctionVersion>(change.before);
      return settle(std::move(gap));
    }
    if (!check.whyUnread.empty() ||
        state.overrunCount >= limits::maxBudgetOverruns)
      return settle(std::move(gap));
    auto [versions, bridge] = lookUp(*state.beforeGap, change.after);
    if (!bridge)
      return NeedsComparison{versions};
    if (bridge->agreement == Agreement::Agrees && !check.fault) {
      next.beforeGap = nullptr;
      return settle(Judgement::Agrees{bridge});
    }
    if (bridge->agreement == Agreement::Differs &&
        !change.mayBeSpecializedToCallers)
      return settle(
          Judgement::DiffersAcrossGap{bridge, state.beforeGap, std::move(gap)});
    return settle(std::move(gap));
  }

  bool hasNewFault() const { return check.fault && state.wasClean; }

  /// Returns the comparison that decides between two versions, and its result
  /// if that is known. A difference counts only once it also shows on an input
  /// for which the first runnable version is defined.
  std::pair<ComparedVersions, const FunctionComparison *>
  lookUp(const FunctionVersion &before, const FunctionVersion &after,
         bool spansChanges = false) {
    ComparedVersions versions{&before, &after, nullptr, spansChanges};
    const FunctionComparison *plain = resultOf(versions);
    if (plain && plain->canRunBefore && !next.firstRunnable)
      next.firstRunnable = std::make_shared<const FunctionVersion>(before);
    if (plain && plain->agreement == Agreement::Differs && !spansChanges &&
        next.firstRunnable &&
        next.firstRunnable->fingerprint != before.fingerprint)
      versions.first = next.firstRunnable;
    return {versions, resultOf(versions)};
  }

  const PassChange &lastOf(size_t count) const {
    return pending[static_cast<ptrdiff_t>(count) - 1];
  }

  Judgement settle(Judgement::Kind kind, size_t count = 1) {
    const StaticResult &last = *lastOf(count).check;
    next.wasClean = last.isClean();
    next.unprovedCount = last.unprovedCount;
    std::erase_if(next.spans, [&](size_t span) { return span <= count; });
    for (size_t &span : next.spans)
      span -= count;
    return {std::move(kind), count, std::move(next)};
  }

  const BisectionState &state;
  PendingChanges pending;
  ComparisonLookup resultOf;
  double budget;
  /// These two are of the first pending change.
  const FunctionChange &change;
  const StaticResult &check;
  BisectionState next;
};

} // namespace

BisectionStep nextBisectionStep(const BisectionState &state,
                                PendingChanges pending,
                                ComparisonLookup resultOf, double budget) {
  if (!pending.front().check)
    return NeedsCheck{0};
  return StepFinder(state, pending, resultOf, budget).find();
}

} // namespace slicewise::commands
