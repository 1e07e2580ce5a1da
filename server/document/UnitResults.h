#pragma once

#include "document/InFile.h"
#include "units/UnitPlan.h"
#include "workers/Engine.h"

#include <array>
#include <map>

namespace slicewise {

/// What the workers have found in each unit of a file. Results belong to a
/// unit's text, so they last for as long as any unit has that text.
class UnitResults {
public:
  using Hash = std::pair<std::uint64_t, std::uint64_t>;
  static Hash hashOf(const Unit &unit);

  struct Slot {
    Unit unit;
    Hash hash;
    /// How many units have this text.
    size_t uses = 0;
    /// Whether it is one of a few that an edit has made.
    bool isEdited = false;
    std::optional<Depth> requested;
    std::optional<Depth> reached;
    /// In the unit's own offsets.
    CheckResult result;
  };
  struct Placement {
    std::shared_ptr<Slot> slot;
    OriginMap origins;
  };

  /// `onResult` runs inside Engine::wait.
  UnitResults(Engine &engine, Detail detail, std::function<void()> onResult)
      : engine(engine), detail(detail), onResult(std::move(onResult)) {}
  UnitResults(const UnitResults &) = delete;
  UnitResults &operator=(const UnitResults &) = delete;

  /// Forgets every unit.
  void reset(RuleSet newRules);
  /// `sources` has for each unit the earlier one with its text, or none.
  void update(llvm::ArrayRef<size_t> sources,
              llvm::function_ref<PlacedUnit(size_t)> build, Splice change);

  /// The priority at which to ask for a slot, if at all.
  using Urgency = llvm::function_ref<std::optional<Priority>(const Slot &)>;
  void request(Depth depth, Urgency urgencyOf);
  /// Whether all short slots that an edit has made have reached `depth`.
  bool haveEditedReached(Depth depth) const;
  /// How many different units have yet to reach `depth`.
  size_t countBelow(Depth depth) const {
    return slotsBelow[static_cast<size_t>(depth)];
  }
  const std::vector<Placement> &placements() const { return placed; }
  /// Sorted.
  std::vector<size_t> unitsWithFindings() const;

private:
  Placement place(PlacedUnit built);
  void release(Slot &slot);
  void tally(const Slot &slot, int sign);
  void submit(const std::shared_ptr<Slot> &slot, Depth depth,
              Priority priority);

  Engine &engine;
  Detail detail;
  std::function<void()> onResult;
  RuleSet rules;
  std::vector<Placement> placed;
  std::map<Hash, std::shared_ptr<Slot>> slots;
  // These spare an edit a look at every unit.
  std::vector<std::weak_ptr<Slot>> unfinished;
  std::vector<std::weak_ptr<Slot>> edited;
  std::array<size_t, 3> slotsBelow{};
};

} // namespace slicewise
