#include "document/UnitResults.h"

#include "support/Invariant.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace slicewise {

UnitResults::Hash UnitResults::hashOf(const Unit &unit) {
  llvm::XXH128_hash_t text =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(unit.text));
  llvm::hash_code rest = llvm::hash_combine(text.low64, unit.isExcerpt);
  for (Span span : unit.owned)
    rest = llvm::hash_combine(rest, span.begin, span.end);
  return {text.high64, rest};
}

void UnitResults::reset(RuleSet newRules) {
  rules = std::move(newRules);
  assign(0, {});
}

void UnitResults::assign(size_t count,
                         llvm::function_ref<PlacedUnit(size_t)> build) {
  Slots previous = std::exchange(slots, {});
  placed.assign(count, {});
  unfinished.clear();
  withFindings.clear();
  slotsBelow = {};
  for (size_t unit = 0; unit < count; ++unit)
    place(unit, build(unit), previous);
}

void UnitResults::replace(size_t unit, PlacedUnit built, Splice change) {
  if (!change.keepsOffsets())
    for (Placement &placement : placed)
      placement.origins.move(change);
  std::shared_ptr<Slot> old = placed[unit].slot;
  place(unit, std::move(built), {});
  auto listed = llvm::find(old->units, unit);
  SLICEWISE_INVARIANT(listed != old->units.end(), "a slot lists its units");
  old->units.erase(listed);
  if (old->units.empty()) {
    tally(*old, -1);
    slots.erase(old->hash);
  }
}

void UnitResults::place(size_t unit, PlacedUnit built, const Slots &previous) {
  Hash hash = hashOf(built.unit);
  std::shared_ptr<Slot> &slot = slots[hash];
  if (!slot) {
    auto kept = previous.find(hash);
    if (kept != previous.end()) {
      slot = kept->second;
    } else {
      slot = std::make_shared<Slot>();
      slot->unit = std::move(built.unit);
      slot->hash = hash;
    }
    slot->units.clear();
    tally(*slot, +1);
    if (slot->requested < Depth::Rewrites)
      unfinished.push_back(slot);
  }
  slot->units.push_back(unit);
  placed[unit] = {slot, std::move(built.origins)};
}

void UnitResults::tally(const Slot &slot, int sign) {
  for (auto [depth, count] : llvm::enumerate(slotsBelow))
    if (slot.reached < static_cast<Depth>(depth))
      count += sign;
  if (sign < 0)
    withFindings.erase(&slot);
  else if (!slot.result.findings.empty())
    withFindings.insert(&slot);
}

void UnitResults::request(Depth depth) {
  std::erase_if(unfinished, [&](const std::weak_ptr<Slot> &weak) {
    std::shared_ptr<Slot> slot = weak.lock();
    if (slot && slot->requested < depth)
      submit(slot, depth);
    return !slot || slot->requested == Depth::Rewrites;
  });
}

void UnitResults::submit(const std::shared_ptr<Slot> &slot, Depth depth) {
  slot->requested = depth;
  // A slot lives only while these results hold it, so `this` is good with it.
  auto makeRequest = [this, &wanted = *slot, depth] {
    return CheckRequest{{wanted.unit, rules, depth}, detail};
  };
  auto finish = [this, &wanted = *slot, depth](Outcome<CheckResult> result) {
    SLICEWISE_INVARIANT(result, "an analysis has a result, if only a gap");
    if (wanted.reached >= depth)
      return;
    tally(wanted, -1);
    wanted.reached = depth;
    // What MLIR cannot even read would only bring down another worker.
    if (result->isUnread)
      wanted.requested = wanted.reached = Depth::Rewrites;
    wanted.result = std::move(*result);
    tally(wanted, +1);
    onResult();
  };
  engine.submit<CheckRequest>(makeRequest, finish,
                              {.isUrgent = depth == Depth::Errors,
                               .owner = slot,
                               .subject = slot->hash.first});
}

std::vector<size_t> UnitResults::unitsWithFindings() const {
  std::vector<size_t> units;
  for (const Slot *slot : withFindings)
    llvm::append_range(units, slot->units);
  llvm::sort(units);
  return units;
}

} // namespace slicewise
