#include "commands/blame/BisectionDriver.h"

#include "commands/blame/Lookahead.h"

namespace slicewise::commands {

using namespace text;

void BisectionDriver::add(PassChange change) {
  if (!verdict.isFinal())
    unreleased.push_back(std::move(change));
}

void BisectionDriver::release() {
  for (PassChange &added : std::exchange(unreleased, {}))
    checks.start(pending.emplace_back(std::move(added)));
}

void BisectionDriver::advance(size_t spareWorkers) {
  checks.collect();
  auto resultOf = [&](const ComparedVersions &versions) {
    return findComparison(runs.results(), versions);
  };
  bool hasMoved = false;
  while (!pending.empty() && !isWaiting()) {
    hasMoved = true;
    BisectionStep step =
        nextBisectionStep(state, pending, resultOf, settings.runs.budget);
    if (const auto *check = std::get_if<NeedsCheck>(&step)) {
      awaited = *check;
    } else if (const auto *needed = std::get_if<NeedsComparison>(&step)) {
      awaited = *needed;
      runs.start(needed->versions);
    } else {
      awaited = std::monostate();
      settle(std::get<Judgement>(std::move(step)));
    }
  }
  if (hasMoved || spareWorkers > 0) {
    prefetch(spareWorkers);
    runs.cancelUnwanted();
  }
}

bool BisectionDriver::isWaiting() const {
  if (const auto *check = std::get_if<NeedsCheck>(&awaited))
    return !pending[check->index].check;
  const auto *needed = std::get_if<NeedsComparison>(&awaited);
  return needed && !runs.results().contains(needed->versions.key());
}

/// Asks for the awaited comparison, and those that are likely to come next.
void BisectionDriver::prefetch(size_t spareWorkers) {
  const auto *needed = std::get_if<NeedsComparison>(&awaited);
  if (needed)
    runs.start(needed->versions);
  if (state.comparesEachChange()) {
    size_t count = std::min(pending.size(), 2 * engine.workerCount());
    for (size_t index = 0; index < count; ++index)
      if (const FunctionChange &change = pending[index].change;
          !change.isFirst())
        runs.start({&change.before, &change.after});
  } else if (needed) {
    // The first of these is the awaited one.
    for (const ComparedVersions &versions :
         likelyComparisons(state, pending, runs.results(), settings.runs.budget,
                           1 + spareWorkers))
      runs.start(versions);
  }
}

void BisectionDriver::settle(Judgement judgement) {
  verdict.add(judgement, pending[judgement.changeCount - 1]);
  state = std::move(judgement.next);
  if (verdict.isFinal()) {
    runs.stop();
    checks.stop();
    pending.clear();
    unreleased.clear();
    return;
  }
  for (size_t count = 0; count < judgement.changeCount; ++count)
    pending.pop_front();
}

} // namespace slicewise::commands
