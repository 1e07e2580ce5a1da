#pragma once

#include "document/InFile.h"
#include "support/Splice.h"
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
    /// The units that have this text.
    std::vector<size_t> units;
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
  void assign(size_t count, llvm::function_ref<PlacedUnit(size_t)> build);
  /// After a change that lies in this unit alone.
  void replace(size_t unit, PlacedUnit placed, Splice change);

  void request(Depth depth);
  /// How many different units have yet to reach `depth`.
  size_t countBelow(Depth depth) const {
    return slotsBelow[static_cast<size_t>(depth)];
  }
  const std::vector<Placement> &placements() const { return placed; }
  /// Sorted.
  std::vector<size_t> unitsWithFindings() const;

private:
  using Slots = std::map<Hash, std::shared_ptr<Slot>>;

  void place(size_t unit, PlacedUnit built, const Slots &previous);
  void tally(const Slot &slot, int sign);
  void submit(const std::shared_ptr<Slot> &slot, Depth depth);

  Engine &engine;
  Detail detail;
  std::function<void()> onResult;
  RuleSet rules;
  std::vector<Placement> placed;
  Slots slots;
  // These spare an edit a look at every unit.
  std::vector<std::weak_ptr<Slot>> unfinished;
  std::set<const Slot *> withFindings;
  std::array<size_t, 3> slotsBelow{};
};

} // namespace slicewise
