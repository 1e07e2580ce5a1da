#include "document/UnitResults.h"

#include "support/Invariant.h"
#include "workers/Limits.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace slicewise::document {

using namespace api;
using namespace text;
using namespace workers;

UnitResults::Hash UnitResults::hashOf(const Unit &unit) {
  llvm::XXH128_hash_t text =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(unit.text));
  llvm::hash_code rest = llvm::hash_combine(text.low64, unit.isExcerpt);
  for (Span span : unit.owned)
    rest = llvm::hash_combine(rest, span.begin, span.end);
  return {text.high64, rest};
}

void UnitResults::reset(RuleSet newRules, ForeignSlices newSlices) {
  rules = std::move(newRules);
  foreignSlices = std::move(newSlices);
  placed.clear();
  slots.clear();
  slotsBelow = {};
  longSlotCount = 0;
  calls = {};
}

void UnitResults::update(llvm::ArrayRef<size_t> sources,
                         llvm::function_ref<PlacedUnit(size_t)> build,
                         Splice change) {
  std::vector<Placement> earlier = std::exchange(placed, {});
  std::erase_if(unfinished, std::mem_fn(&std::weak_ptr<Slot>::expired));
  size_t firstNew = unfinished.size();
  placed.reserve(sources.size());
  for (auto [unit, source] : llvm::enumerate(sources)) {
    if (source == UnitPlan::none) {
      PlacedUnit built = build(unit);
      placed.push_back(
          {acquire(std::move(built.unit), {}), std::move(built.origins)});
      continue;
    }
    placed.push_back(std::move(earlier[source]));
    if (!change.keepsOffsets())
      placed.back().origins.move(change);
  }
  // Old slots are released only after linking, so that a unit with unchanged
  // text and summaries finds its slot again.
  linkAll();
  for (const Placement &placement : earlier)
    if (placement.slot)
      release(*placement.slot);

  std::erase_if(edited, [](const std::weak_ptr<Slot> &slot) {
    return slot.expired() || slot.lock()->reached == Depth::Rewrites;
  });
  auto made = llvm::to_vector(llvm::make_filter_range(
      llvm::drop_begin(unfinished, firstNew),
      std::not_fn(std::mem_fn(&std::weak_ptr<Slot>::expired))));
  if (earlier.empty() || made.size() > limits::maxEditedUnits)
    return;
  for (const std::weak_ptr<Slot> &slot : made) {
    slot.lock()->isEdited = true;
    edited.push_back(slot);
  }
}

std::shared_ptr<UnitResults::Slot> UnitResults::acquire(Unit unit,
                                                        Links links) {
  Hash hash = hashOf(unit);
  hash.second = llvm::hash_combine(hash.second, links.isCalled);
  for (const CalleeSummary &callee : links.callees)
    hash.second =
        llvm::hash_combine(hash.second, callee.header.begin, callee.encoded);
  auto [slot, isNew] = slots.findOrAdd(hash);
  if (isNew) {
    slot->unit = std::move(unit);
    slot->hash = hash;
    slot->links = std::move(links);
    tally(*slot, +1);
    unfinished.push_back(slot);
  }
  ++slot->uses;
  return slot;
}

void UnitResults::release(Slot &slot) {
  if (--slot.uses > 0)
    return;
  tally(slot, -1);
  slots.drop(slot.hash);
}

void UnitResults::tally(const Slot &slot, int sign) {
  for (auto [depth, count] : llvm::enumerate(slotsBelow))
    if (slot.reached < static_cast<Depth>(depth))
      count += sign;
  if (slot.unit.isLong())
    longSlotCount += sign;
}

bool UnitResults::haveEditedReached(Depth depth) const {
  return llvm::all_of(edited, [&](const std::weak_ptr<Slot> &weak) {
    std::shared_ptr<Slot> slot = weak.lock();
    return !slot || slot->unit.isLong() || slot->reached >= depth;
  });
}

void UnitResults::request(Depth depth, PriorityOfSlot urgencyOf) {
  std::erase_if(unfinished, [&](const std::weak_ptr<Slot> &weak) {
    std::shared_ptr<Slot> slot = weak.lock();
    std::optional<Priority> priority =
        slot && slot->requested < depth ? urgencyOf(*slot) : std::nullopt;
    if (priority == Priority::Background && slot->isWaiting)
      slot->deferred = std::max(slot->deferred, std::optional(depth));
    else if (priority)
      submit(slot, depth, *priority);
    return !slot || slot->requested == Depth::Rewrites;
  });
}

void UnitResults::hurry(size_t unit) {
  const std::shared_ptr<Slot> &slot = placed[unit].slot;
  Priority priority = slot->unit.isLong() ? Priority::Request : Priority::Edit;
  if (slot->reached >= Depth::Proofs)
    return;
  engine.raise(slot, priority);
  if (slot->requested < Depth::Rewrites)
    submit(slot, Depth::Rewrites, priority);
}

void UnitResults::submit(const std::shared_ptr<Slot> &slot, Depth depth,
                         Priority priority) {
  slot->requested = depth;
  // Only this object owns a slot, so `this` is valid whenever the job's
  // callbacks run.
  auto makeRequest = [this, &wanted = *slot, depth] {
    return CheckRequest{
        {wanted.unit, rules, depth, {}, wanted.links.callees, foreignSlices},
        detail,
        wanted.links.isCalled};
  };
  auto finish = [this, &wanted = *slot, depth](Outcome<CheckResult> result) {
    SLICEWISE_INVARIANT(result, "an analysis has a result, if only a gap");
    if (wanted.reached >= depth)
      return;
    tally(wanted, -1);
    wanted.reached = depth;
    // A unit that MLIR could not even read would only crash another worker, so
    // it counts as finished.
    if (result->isUnread)
      wanted.requested = wanted.reached = Depth::Rewrites;
    wanted.result = std::move(*result);
    tally(wanted, +1);
    linkCallersOf(wanted);
    onResult();
  };
  bool isBatchable = priority != Priority::Edit &&
                     slot->unit.text.size() <= limits::maxBatchedUnitBytes;
  engine.submit<CheckRequest>(
      makeRequest, finish,
      {priority,
       slot,
       slot->hash.first,
       {},
       isBatchable ? Job::Form::Batchable : Job::Form::Single});
}

std::vector<size_t> UnitResults::unitsWithFindings() const {
  std::vector<size_t> units;
  for (auto [unit, placement] : llvm::enumerate(placed))
    if (!placement.slot->result.findings.empty())
      units.push_back(unit);
  return units;
}

} // namespace slicewise::document
