#pragma once

#include "commands/blame/PassBisector.h"
#include "document/Lowering.h"
#include "workers/JobCache.h"

#include <variant>

namespace slicewise::commands {

/// Has workers compare the versions of one function. Each pair is run once.
class VersionRuns {
public:
  VersionRuns(workers::Engine &engine, api::RunSettings settings,
              document::Lowering *lowering)
      : engine(engine), settings(std::move(settings)), lowering(lowering) {}
  VersionRuns(const VersionRuns &) = delete;
  VersionRuns &operator=(const VersionRuns &) = delete;

  /// Starts a comparison, unless it is running or has ended.
  void start(const ComparedVersions &versions);
  /// Returns the comparisons that have ended.
  const KnownComparisons &results() const { return known; }
  /// Cancels each comparison that `start` has not been asked for since the last
  /// call.
  void cancelUnwanted() { jobs.dropUnused(); }
  /// Cancels the comparisons that have not ended.
  void stop() { jobs.clear(); }

private:
  workers::Engine &engine;
  api::RunSettings settings;
  document::Lowering *lowering;
  /// The results are apart from the jobs, since they outlive `stop`.
  workers::JobCache<ComparedVersions::Key, std::monostate> jobs;
  KnownComparisons known;
};

} // namespace slicewise::commands
