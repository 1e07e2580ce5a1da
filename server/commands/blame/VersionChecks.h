#pragma once

#include "commands/blame/StaticCheck.h"

#include <list>

namespace slicewise::commands {

/// Has workers check the versions of one function statically. A dump may show
/// only one of the function's kernels, so the others keep their last results.
class VersionChecks {
public:
  explicit VersionChecks(workers::Engine &engine) : engine(engine) {}

  /// Starts the checks of the next change, which must live until it has its
  /// result or `stop` is called.
  void start(PassChange &change);
  /// Sets `PassChange::check` of the changes that are answered, in order.
  void collect();
  void stop() { running.clear(); }

private:
  /// The `gpu.module` and the name of a function. Both are empty for the
  /// function that is followed, whose name may change.
  using PartName = std::pair<std::string, std::string>;

  struct PartCheck {
    PartName name;
    std::optional<StaticResult> result;
    std::optional<StaticCheck> check;
  };
  struct ChangeCheck {
    PassChange *change;
    std::list<PartCheck> parts;
  };

  static PartName nameOf(const text::Definition &part,
                         const text::FunctionVersion &version);
  StaticResult merge(ChangeCheck &answered);

  workers::Engine &engine;
  std::list<ChangeCheck> running;
  /// The results for the parts of the last version that is answered.
  std::map<PartName, StaticResult> latest;
};

} // namespace slicewise::commands
