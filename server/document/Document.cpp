#include "document/Document.h"

#include "diagnostics/RepeatFilter.h"
#include "document/DumpLabels.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::document {

using namespace api;
using namespace text;
using namespace workers;

static Finding ofDump(Finding finding, const std::string &dump) {
  if (!dump.empty() && finding.rule != RuleId::UnknownDialect &&
      ruleOf(finding.rule).subject != RuleSubject::File) {
    finding.dumpSuffixOffset = finding.message.size();
    finding.message += " (IR Dump " + dump + ")";
  }
  return finding;
}

Document::Document(Engine &engine, Policy policy, Detail detail)
    : engine(engine), policy(std::move(policy)),
      results(engine, plan, detail, [this] { noteResult(); }),
      confirmations(engine, [this] { noteResult(); }),
      diagnoses(engine, [this] { noteResult(); }), queries(engine),
      statements(engine, carried, [this] { noteResult(); }),
      opening(engine, carried, [this] { noteResult(); }) {}

Document::~Document() { abandonCallbacks(); }

void Document::abandonCallbacks() {
  isScheduled = false;
  statements.abandon();
  opening.abandon();
  for (const Waiter &waiter : std::exchange(waiters, {}))
    waiter.done(outdated());
  queries.abandon();
}

Splice Document::edit(Edit change) {
  abandonCallbacks();
  lazyTest.reset();
  edits.push_back(source.apply(std::move(change)));
  if (lastVerifierResult)
    lastVerifierResult->follow(edits.back());
  return edits.back();
}

bool Document::setPolicy(Policy newPolicy) {
  if (newPolicy == policy)
    return false;
  abandonCallbacks();
  Policy old = std::exchange(policy, std::move(newPolicy));
  areRulesOutdated |=
      old.analyzed() != policy.analyzed() ||
      old.toolchain.foreignSlices != policy.toolchain.foreignSlices;
  return true;
}

UnitResults &Document::upToDate() {
  std::optional<Splice> change = source.takeChange();
  if (!change && !areRulesOutdated)
    return results;
  confirmations.invalidate();
  diagnoses.invalidate();
  dropSettledFindings();
  statements.relocate(plan, results);
  std::vector<size_t> sources(plan.size());
  if (change)
    sources = plan.update(tree(), *change, [&](size_t unit) -> const auto & {
      return results.placements()[unit].origins;
    });
  if (areRulesOutdated)
    llvm::fill(sources, UnitPlan::none);
  carryFindings(sources);
  if (std::exchange(areRulesOutdated, false))
    results.reset(policy.analyzed(), policy.toolchain.foreignSlices);
  ElisionPredicate elides = [this](std::string_view op) {
    return engine.elides(op);
  };
  results.update(
      sources, [&](size_t unit) { return plan.build(code(), unit, elides); },
      change.value_or(Splice()));
  statements.relocate(plan, results);
  return results;
}

/// Saves the findings of the units that are about to be replaced, and moves
/// them through the pending edits.
void Document::carryFindings(llvm::ArrayRef<size_t> sources) {
  std::vector<bool> isKept(results.placements().size());
  for (size_t source : sources)
    if (source != UnitPlan::none)
      isKept[source] = true;
  Splice allEdits = edits.empty() ? Splice() : edits.front();
  for (Splice edit : llvm::drop_begin(edits, edits.empty() ? 0 : 1))
    allEdits = allEdits.then(edit);
  for (auto [unit, placement] : llvm::enumerate(results.placements())) {
    if (isKept[unit])
      continue;
    for (const Finding &finding : placement.slot->result.findings)
      carried.add(inFile(finding, placement.origins));
    if (!areRulesOutdated)
      statements.noteOutdated(placement, allEdits.replaced);
  }
  for (Splice edit : std::exchange(edits, {})) {
    carried.follow(edit);
    statements.follow(edit);
  }
}

void Document::dropSettledFindings() {
  carried.dropSettled([&](size_t offset) -> std::optional<Depth> {
    return plan.size() == 0
               ? Depth::Rewrites
               : results.placements()[plan.unitAt(offset)].slot->reached;
  });
}

size_t Document::unitsBelow(Depth depth) {
  if (upToDate().countBelow(Depth::Errors) == 0)
    confirmations.survey(code(), plan, results);
  diagnoses.request(litTest(), plan);
  return results.countBelow(depth) + confirmations.countBelow(depth) +
         diagnoses.countMissing();
}

/// Whether the analysis has reached `depth`. Once all units have, this also
/// starts reading the whole chunks that confirm their errors.
bool Document::hasReached(Depth depth) {
  diagnoses.request(litTest(), plan);
  if (results.countBelow(depth) > 0)
    return false;
  confirmations.survey(code(), plan, results);
  confirmations.request(depth);
  return confirmations.countBelow(depth) + diagnoses.countMissing() == 0;
}

void Document::start(Depth depth) {
  upToDate().request(depth, [&](const UnitResults::Slot &slot) {
    if (slot.isEdited)
      return slot.unit.isLong() ? Priority::Recheck : Priority::Edit;
    return depth == Depth::Errors ? Priority::Request : Priority::Background;
  });
}

void Document::analyze(Depth depth, Callback<std::vector<Finding>> done) {
  if (!isScheduled)
    start(depth);
  await([=, this] { return hasReached(depth); }, std::move(done));
}

void Document::when(std::function<bool()> isDue,
                    Callback<std::monostate> done) {
  upToDate();
  waiters.push_back({std::move(isDue), std::move(done)});
  answerWaiters();
}

void Document::await(std::function<bool()> isDue,
                     Callback<std::vector<Finding>> done) {
  when(std::move(isDue),
       converting<std::monostate>(std::move(done),
                                  [this](auto) { return findings(); }));
}

void Document::noteResult() {
  ++resultCount;
  answerWaiters();
}

void Document::answerWaiters() {
  // A callback may add a waiter or change the text, so look afresh each time.
  while (true) {
    auto ready =
        llvm::find_if(waiters, [](const auto &each) { return each.isDue(); });
    if (ready == waiters.end())
      return;
    Callback<std::monostate> done = std::move(ready->done);
    waiters.erase(ready);
    done(std::monostate());
  }
}

std::vector<Finding> Document::findings() {
  bool areComplete = unitsBelow(Depth::Rewrites) == 0;
  std::vector<Finding> found;
  for (size_t unit : results.unitsWithFindings())
    for (const Finding &inUnit :
         results.placements()[unit].slot->result.findings)
      found.push_back(results.findingInFile(inUnit, unit));
  if (!areComplete) {
    dropSettledFindings();
    carried.addTo(found);
  }

  std::vector<Finding> all = findFlawedDumps(code(), plan);
  if (text().size() > Tokens::maxTextSize)
    all.push_back({RuleId::NotAnalyzed, Severity::Warning,
                   "this file was not checked: " + std::string(tooLarge)});
  for (Finding &finding : found) {
    const Chunk &chunk = plan.chunkOf(plan.unitAt(finding.span.begin));
    if (std::optional<Finding> judged =
            confirmations.judge(std::move(finding), chunk))
      all.push_back(ofDump(std::move(*judged), chunk.dump));
  }
  all = policy.apply(std::move(all), litTest(), diagnoses.known(source.lines()),
                     lastVerifierResult, areComplete);
  if (areComplete)
    carried.restart(all);
  labelWithDumps(all, plan);
  if (!policy.keepsRepeats) {
    RepeatFilter repeats;
    repeats.keepFirst(all);
    for (Finding &finding : all)
      repeats.noteDuration(finding);
  }
  return all;
}

} // namespace slicewise::document
