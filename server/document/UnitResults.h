#pragma once

#include "document/InFile.h"
#include "text/units/CallGraph.h"
#include "workers/Engine.h"
#include "workers/JobCache.h"

#include <array>
#include <map>

namespace slicewise::document {

/// Caches the analysis results of a file's units. A result is stored in a slot
/// that is keyed by the unit's text and its callees' summaries. Units with the
/// same key share the slot, which lasts while any of them exists.
class UnitResults {
public:
  using Hash = std::pair<std::uint64_t, std::uint64_t>;
  static Hash hashOf(const text::Unit &unit);

  /// The inputs to a unit's analysis that come from other units.
  struct Links {
    std::vector<CalleeSummary> callees;
    bool isCalled = false;

    bool operator==(const Links &) const = default;
  };
  struct Slot {
    text::Unit unit;
    /// The first half hashes only the unit's text.
    Hash hash;
    Links links;
    /// The number of units that share this slot.
    size_t uses = 0;
    /// Whether an edit created this slot, along with at most a few others. Such
    /// slots are analyzed first.
    bool isEdited = false;
    /// Whether the slot's only unit is waiting for its callees' summaries.
    /// Background work is recorded in `deferred` until they arrive.
    bool isWaiting = false;
    std::optional<Depth> deferred;
    std::optional<Depth> requested;
    std::optional<Depth> reached;
    /// The offsets in the result are the unit's own.
    api::CheckResult result;
  };
  struct Placement {
    std::shared_ptr<Slot> slot;
    OriginMap origins;
  };

  /// `onResult` runs inside Engine::wait.
  UnitResults(workers::Engine &engine, const text::UnitPlan &plan,
              api::Detail detail, std::function<void()> onResult)
      : engine(engine), plan(plan), detail(detail),
        onResult(std::move(onResult)) {}
  UnitResults(const UnitResults &) = delete;
  UnitResults &operator=(const UnitResults &) = delete;

  /// Forgets every unit.
  void reset(RuleSet newRules, ForeignSlices newSlices);
  /// Updates the units to match the plan. For each unit, `sources` holds the
  /// index of the earlier unit with the same text, or `UnitPlan::none`.
  void update(llvm::ArrayRef<size_t> sources,
              llvm::function_ref<text::PlacedUnit(size_t)> build,
              Splice change);

  /// Returns the priority at which to analyze a slot, or nothing to skip it.
  using PriorityOfSlot =
      llvm::function_ref<std::optional<workers::Priority>(const Slot &)>;
  void request(Depth depth, PriorityOfSlot urgencyOf);
  /// Has the unit fully analyzed ahead of other work, since a user waits for
  /// it.
  void hurry(size_t unit);
  /// Whether all short slots that an edit has made have reached `depth`.
  bool haveEditedReached(Depth depth) const;
  /// Returns how many slots have not reached `depth`.
  size_t countBelow(Depth depth) const {
    return slotsBelow[static_cast<size_t>(depth)];
  }
  bool hasLongUnit() const { return longSlotCount > 0; }
  const std::vector<Placement> &placements() const { return placed; }
  /// Returns the indices of the units that have findings, in ascending order.
  std::vector<size_t> unitsWithFindings() const;
  /// Converts a finding of `unit` to file offsets. Notes about a callee are
  /// moved to the statement in its body that they refer to.
  Finding findingInFile(const Finding &finding, size_t unit) const;

private:
  std::shared_ptr<Slot> acquire(text::Unit unit, Links links);
  void release(Slot &slot);
  void tally(const Slot &slot, int sign);
  void submit(const std::shared_ptr<Slot> &slot, Depth depth,
              workers::Priority priority);

  /// Returns the unit's links, or nothing while a callee's summary may still
  /// change. This and the next five functions are in UnitLinks.cpp.
  std::optional<Links> linksOf(size_t unit) const;
  void linkAll();
  void linkCallersOf(const Slot &slot);
  void link(std::vector<size_t> units);
  void relink(Placement &placement, Links links);
  void resume(const std::shared_ptr<Slot> &slot, std::optional<Depth> depth);

  workers::Engine &engine;
  const text::UnitPlan &plan;
  api::Detail detail;
  std::function<void()> onResult;
  RuleSet rules;
  ForeignSlices foreignSlices;
  std::vector<Placement> placed;
  workers::JobCache<Hash, Slot> slots;
  // These lists and counts avoid visiting every unit after each edit.
  std::vector<std::weak_ptr<Slot>> unfinished;
  std::vector<std::weak_ptr<Slot>> edited;
  std::array<size_t, 3> slotsBelow{};
  size_t longSlotCount = 0;
  text::CallGraph calls;
  /// Says for each unit whether its slot has its callees' final summaries.
  std::vector<bool> isLinked;
  /// Maps a slot whose summary is pending to the called units that use it.
  std::multimap<const Slot *, size_t> unitsOfCalled;
};

} // namespace slicewise::document
