#pragma once

#include "commands/blame/BisectionVerdict.h"
#include "commands/blame/VersionChecks.h"
#include "commands/blame/VersionRuns.h"

namespace slicewise::commands {

/// Runs the search of `nextBisectionStep` for one function. It has workers
/// check and compare the versions, and frees each change once it is settled.
/// It judges nothing itself, and never blocks.
class BisectionDriver {
public:
  BisectionDriver(workers::Engine &engine, const BlameSettings &settings,
                  std::string name)
      : verdict(settings, std::move(name)), engine(engine), settings(settings),
        runs(engine, settings.runs, settings.lowering), checks(engine) {}

  void add(PassChange change);
  /// Starts the checks of all changes added so far, and lets `advance` judge
  /// them.
  void release();
  /// Settles the released changes, as far as the workers' answers allow. It may
  /// use `spareWorkers` for comparisons that it does not need yet.
  void advance(size_t spareWorkers);
  size_t pendingCount() const { return pending.size(); }
  bool isIdle() const { return pending.empty(); }
  /// Returns the verdict. `lastStage` is the last stage that has the function.
  FunctionVerdict conclude(size_t lastStage) const {
    return verdict.conclude(state, lastStage);
  }

  BisectionVerdict verdict;

private:
  bool isWaiting() const;
  void prefetch(size_t spareWorkers);
  void settle(Judgement judgement);

  workers::Engine &engine;
  const BlameSettings &settings;
  VersionRuns runs;
  BisectionState state;
  std::vector<PassChange> unreleased;
  std::deque<PassChange> pending;
  VersionChecks checks;
  /// The check or comparison that the last step needed, if any.
  std::variant<std::monostate, NeedsCheck, NeedsComparison> awaited;
};

} // namespace slicewise::commands
