#include "engine/Document.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {

static Finding ofDump(Finding finding, const std::string &dump) {
  if (!dump.empty() && finding.rule != "unknown-dialect")
    finding.message += " (IR Dump " + dump + ")";
  return finding;
}

Document::Document(Engine &engine, Policy policy)
    : engine(engine), policy(std::move(policy)),
      results(engine, [this] { answerWaiters(); }),
      confirmations(engine, [this] { answerWaiters(); }), queries(engine) {
  results.reset(this->policy.analyzed());
}

Document::~Document() { abandonCallbacks(); }

void Document::abandonCallbacks() {
  passage.reset();
  errorsOfPassage.clear();
  for (const Waiter &waiter : std::exchange(waiters, {}))
    waiter.done(std::nullopt);
  queries.abandon();
}

void Document::edit(Edit change) {
  abandonCallbacks();
  Splice splice = source.apply(std::move(change));
  unseenChange = unseenChange ? unseenChange->then(splice) : splice;
}

bool Document::setPolicy(Policy newPolicy) {
  if (newPolicy == policy)
    return false;
  abandonCallbacks();
  if (std::exchange(policy, std::move(newPolicy)).analyzed() !=
      policy.analyzed()) {
    results.reset(policy.analyzed());
    plan = UnitPlan("");
    unseenChange = Splice{{}, text().size()};
  }
  return true;
}

UnitResults &Document::upToDate() {
  std::optional<Splice> change = std::exchange(unseenChange, std::nullopt);
  if (!change)
    return results;
  confirmations.invalidate();
  Elides elides = [this](std::string_view op) { return engine.elides(op); };
  auto build = [&](size_t unit) { return plan.build(text(), unit, elides); };
  bool fits = text().size() <= Tokens::maxTextSize;
  if (std::optional<UnitPlan::Passage> touched =
          fits ? plan.absorb(text(), *change) : std::nullopt) {
    if (isWorthALook(*touched))
      passage = touched;
    results.replace(touched->unit, build(touched->unit), *change);
  } else {
    plan = UnitPlan(fits ? std::string_view(text()) : "");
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

/// By what was known of the unit before the edit.
bool Document::isWorthALook(UnitPlan::Passage touched) {
  constexpr size_t longFunction = size_t{1} << 17;
  const UnitResults::Slot &slot = *results.placements()[touched.unit].slot;
  // Old syntax elsewhere in a function excuses some of its errors.
  if (slot.reached)
    modernUnit =
        llvm::is_contained(llvm::map_range(slot.response.findings,
                                           std::mem_fn(&Finding::rule)),
                           "legacy-syntax")
            ? std::nullopt
            : std::optional(touched.unit);
  return slot.unit.text.size() >
             std::max(longFunction, 4 * touched.lines.size()) &&
         modernUnit == touched.unit &&
         results.countBelow(Depth::Errors) <= (slot.reached ? 0 : 1);
}

void Document::awaitFirstErrors(Callback<std::vector<Finding>> done) {
  upToDate();
  if (std::optional<UnitPlan::Passage> touched =
          std::exchange(passage, std::nullopt)) {
    PlacedUnit placed = plan.build(text(), *touched);
    Request request{.task = Task::CheckPassage,
                    .unit = std::move(placed.unit),
                    .depth = Depth::Errors,
                    .rules = policy.reported};
    queries.ask({{std::move(request), std::move(placed.origins)}},
                [this, dump = plan.chunkOf(touched->unit).dump](
                    std::optional<Response> response) {
                  if (!response)
                    return;
                  for (Finding &error : response->findings)
                    if (error.severity == Severity::Error)
                      errorsOfPassage.push_back(ofDump(std::move(error), dump));
                  answerWaiters();
                });
  }
  waiters.push_back({Depth::Errors, std::move(done), /*takesPassage=*/true});
  answerWaiters();
}

void Document::answerWaiters() {
  // A callback may add a waiter or change the text, so look afresh each time.
  while (true) {
    auto ready = llvm::find_if(waiters, [&](const auto &waiter) {
      return hasReached(waiter.depth) ||
             (waiter.takesPassage && !errorsOfPassage.empty());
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
    all.push_back({"not-analyzed", Severity::Warning,
                   "this file was not checked: " + std::string(tooLarge)});
  for (size_t unit : results.unitsWithFindings()) {
    const auto &[slot, origins] = results.placements()[unit];
    const Chunk &chunk = plan.chunkOf(unit);
    for (const Finding &inUnit : slot->response.findings)
      if (std::optional<Finding> finding =
              confirmations.judge(inFile(inUnit, origins), chunk))
        all.push_back(ofDump(std::move(*finding), chunk.dump));
  }
  if (results.countBelow(Depth::Errors) > 0)
    llvm::append_range(all, errorsOfPassage);
  return policy.apply(std::move(all), source,
                      /*areComplete=*/unitsBelow(Depth::Rewrites) == 0);
}

} // namespace slicewise
