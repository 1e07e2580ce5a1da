#pragma once

#include "stages/History.h"
#include "workers/Engine.h"

#include <map>

namespace slicewise {

/// The comparisons between the versions of one function. Each pair is run once.
class VersionRuns {
public:
  VersionRuns(Engine &engine, RunSettings settings)
      : engine(engine), settings(std::move(settings)) {}

  /// Null until a worker has answered.
  const FunctionComparison *compare(const Version &before,
                                    const Version &after);
  /// Whether it pays to compare stages that are far apart.
  bool isSlow(const FunctionComparison &comparison) const;
  void stop() { lifeline.reset(); }

private:
  Engine &engine;
  RunSettings settings;
  std::map<std::pair<std::uint64_t, std::uint64_t>,
           std::optional<FunctionComparison>>
      known;
  std::shared_ptr<bool> lifeline = std::make_shared<bool>();
};

} // namespace slicewise
