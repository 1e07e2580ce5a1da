#include "document/Document.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {

static Finding ofDump(Finding finding, const std::string &dump) {
  if (!dump.empty() && finding.rule != RuleId::UnknownDialect)
    finding.message += " (IR Dump " + dump + ")";
  return finding;
}

Document::Document(Engine &engine, Policy policy, Detail detail)
    : engine(engine), policy(std::move(policy)),
      results(engine, detail, [this] { answerWaiters(); }),
      confirmations(engine, [this] { answerWaiters(); }), queries(engine) {
  results.reset(this->policy.analyzed());
}

Document::~Document() { abandonCallbacks(); }

void Document::abandonCallbacks() {
  editedStatements.reset();
  earlyErrors.clear();
  for (const Waiter &waiter : std::exchange(waiters, {}))
    waiter.done(outdated());
  queries.abandon();
}

void Document::edit(Edit change) {
  abandonCallbacks();
  source.apply(std::move(change));
}

bool Document::setPolicy(Policy newPolicy) {
  if (newPolicy == policy)
    return false;
  abandonCallbacks();
  if (std::exchange(policy, std::move(newPolicy)).analyzed() !=
      policy.analyzed()) {
    results.reset(policy.analyzed());
    isPlanOutdated = true;
  }
  return true;
}

UnitResults &Document::upToDate() {
  std::optional<Splice> change = source.takeChange();
  if (!change && !isPlanOutdated)
    return results;
  confirmations.invalidate();
  Elides elides = [this](std::string_view op) { return engine.elides(op); };
  auto build = [&](size_t unit) { return plan.build(text(), unit, elides); };
  if (std::optional<size_t> unit = std::exchange(isPlanOutdated, false)
                                       ? std::nullopt
                                       : plan.absorb(tree(), *change)) {
    noteEdit(*unit, change->written());
    results.replace(*unit, build(*unit), *change);
  } else {
    plan = UnitPlan(tree());
    results.assign(plan.size(), build);
    modernUnit.reset();
  }
  return results;
}

size_t Document::unitsBelow(Depth depth) {
  if (upToDate().countBelow(Depth::Errors) == 0)
    confirmations.survey(text(), plan, results);
  return results.countBelow(depth) + confirmations.countBelow(depth);
}

/// Once the units have, it starts on the chunks that must be read whole.
bool Document::hasReached(Depth depth) {
  if (results.countBelow(depth) > 0)
    return false;
  confirmations.survey(text(), plan, results);
  confirmations.request(depth);
  return confirmations.countBelow(depth) == 0;
}

void Document::await(Depth depth, Callback<std::vector<Finding>> done) {
  upToDate();
  waiters.push_back({depth, std::move(done)});
  answerWaiters();
}

/// Decides, by what was known of the unit before the edit, whether the edited
/// statements are worth a check of their own.
void Document::noteEdit(size_t unit, Span changed) {
  constexpr size_t longFunction = size_t{1} << 17;
  const UnitResults::Slot &slot = *results.placements()[unit].slot;
  // Old syntax elsewhere in a function excuses some of its errors.
  if (slot.reached)
    modernUnit = std::ranges::count(slot.result.findings, RuleId::LegacySyntax,
                                    &Finding::rule) > 0
                     ? std::nullopt
                     : std::optional(unit);
  if (slot.unit.text.size() <= longFunction || modernUnit != unit ||
      results.countBelow(Depth::Errors) > (slot.reached ? 0 : 1))
    return;
  editedStatements = plan.buildEditedStatements(tree(), changed);
  if (editedStatements &&
      4 * editedStatements->unit.text.size() >= slot.unit.text.size())
    editedStatements.reset();
}

void Document::awaitFirstErrors(Callback<std::vector<Finding>> done) {
  upToDate();
  if (std::optional<PlacedUnit> placed =
          std::exchange(editedStatements, std::nullopt)) {
    std::string dump = plan.chunkOf(*modernUnit).dump;
    queries.ask<OwnErrorsRequest>(
        {{{{std::move(placed->unit), policy.reported, Depth::Errors}},
          std::move(placed->origins)}},
        [this, dump](Outcome<std::vector<CheckResult>> checked) {
          if (!checked)
            return;
          for (Finding &error : checked->front().findings)
            if (error.severity == Severity::Error)
              earlyErrors.push_back(ofDump(std::move(error), dump));
          answerWaiters();
        });
  }
  waiters.push_back(
      {Depth::Errors, std::move(done), /*takesEarlyErrors=*/true});
  answerWaiters();
}

void Document::answerWaiters() {
  // A callback may add a waiter or change the text, so look afresh each time.
  while (true) {
    auto ready = llvm::find_if(waiters, [&](const auto &waiter) {
      return hasReached(waiter.depth) ||
             (waiter.takesEarlyErrors && !earlyErrors.empty());
    });
    if (ready == waiters.end())
      return;
    Callback<std::vector<Finding>> done = std::move(ready->done);
    waiters.erase(ready);
    done(findings());
  }
}

std::vector<Finding> Document::findings() {
  std::vector<Finding> all;
  if (text().size() > Tokens::maxTextSize)
    all.push_back({RuleId::NotAnalyzed, Severity::Warning,
                   "this file was not checked: " + std::string(tooLarge)});
  for (size_t unit : results.unitsWithFindings()) {
    const auto &[slot, origins] = results.placements()[unit];
    const Chunk &chunk = plan.chunkOf(unit);
    for (const Finding &inUnit : slot->result.findings)
      if (std::optional<Finding> finding =
              confirmations.judge(inFile(inUnit, origins), chunk))
        all.push_back(ofDump(std::move(*finding), chunk.dump));
  }
  if (results.countBelow(Depth::Errors) > 0)
    llvm::append_range(all, earlyErrors);
  return policy.apply(std::move(all), source,
                      /*areComplete=*/unitsBelow(Depth::Rewrites) == 0);
}

} // namespace slicewise
