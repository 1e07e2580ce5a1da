#include "execution/observe/Datum.h"

#include "execution/runtime/Layout.h"
#include "execution/translate/Fields.h"

using namespace mlir;

namespace slicewise::execution {

IndexSpan Datum::shape() const {
  return IndexSpan(value.sizes)
      .drop_back(value.rank() > 0 && Element(type).isComplexPart() ? 1 : 0);
}

Datum Datum::part(int64_t index) const { return {type, value.part(index)}; }

std::string_view Datum::obstacle() const {
  if (!value.storage)
    return hasFields(type)
               ? "a struct has no elements of its own"
               : "no longer kept: it is large, and past its last use";
  const Storage &storage = *value.storage;
  if (storage.isFreed)
    return "freed";
  if (storage.kind == Storage::Kind::External)
    return "in memory of external code";
  if (llvm::is_contained(value.sizes, 0))
    return {};
  auto [least, greatest] = value.addressRange();
  int64_t bytes = value.elementBytes();
  bool isInside =
      llvm::all_of(value.sizes, [](int64_t size) { return size > 0; }) &&
      least >= -(value.byteShift / bytes) &&
      greatest < (storage.byteCount() - value.byteShift) / bytes &&
      storage.byteCount() >= value.byteShift;
  return isInside ? "" : "outside its allocation";
}

std::optional<Cell> Datum::cell() const {
  if (value.rank() > 0 || !obstacle().empty())
    return std::nullopt;
  return value.get(value.offset);
}

static Datum readField(const CallState &call, const FieldPlace &place) {
  auto numberIn = [&](RegId reg) {
    return reg == noIndex ? 0 : static_cast<int64_t>(call.wordOf(reg));
  };
  Element element(place.type);
  Shaped value{.offset = numberIn(place.offset),
               .sizes = llvm::map_to_vector<4>(place.sizes, numberIn),
               .strides = llvm::map_to_vector<4>(place.strides, numberIn)};
  if (place.storage == noIndex) {
    value.storage = Storage::make(std::ssize(place.cells), element.bytes(), 0);
    for (auto [index, parts] : llvm::enumerate(place.cells)) {
      auto wordOf = [&](Emitter::Lane part) {
        return call.wordOf(part.reg, part.lane);
      };
      value.storage->set(
          static_cast<int64_t>(index),
          Cell::join(wordOf(parts[0]), wordOf(parts[1]), wordOf(parts[2])));
    }
    // All elements of a splat are its one cell, whatever the view says.
    if (place.cells.size() == 1) {
      value.offset = 0;
      llvm::fill(value.strides, 0);
    }
    return {place.type, value};
  }
  if (place.kept == noIndex)
    value.storage = storageOf(call.wordOf(place.storage));
  else if (place.kept < call.frame.kept.size())
    value.storage = call.frame.kept[place.kept].get();
  if (value.storage && value.storage->unranked)
    return {place.type, *value.storage->unranked};
  if (int64_t shift = numberIn(place.byteShift); shift >= 0) {
    value.elementWidth = element.width();
    value.byteShift = shift;
  }
  return {place.type, value};
}

std::optional<Datum> readValue(const CallState &call, Value value) {
  const ValuePlace *place =
      call.frame.machine.program.probes->placeOf(call.function, value);
  if (!place)
    return std::nullopt;
  if (!hasFields(value.getType()))
    return readField(call, place->front());
  Datum whole{value.getType()};
  for (const FieldPlace &field : *place)
    whole.fields.push_back(readField(call, field));
  return whole;
}

std::vector<Value> valuesInScopeOf(Operation *op) {
  std::vector<Value> values;
  DominanceInfo dominance;
  for (; op->getBlock() && !isa<FunctionOpInterface>(op);
       op = op->getParentOp()) {
    Operation *previous = op->getPrevNode();
    for (Block *block = op->getBlock(); block;) {
      for (; previous; previous = previous->getPrevNode())
        llvm::append_range(values, llvm::reverse(previous->getResults()));
      llvm::append_range(values, llvm::reverse(block->getArguments()));
      auto *node = block->isEntryBlock() ? nullptr : dominance.getNode(block);
      block = node ? node->getIDom()->getBlock() : nullptr;
      previous = block ? &block->back() : nullptr;
    }
  }
  std::ranges::reverse(values);
  return values;
}

} // namespace slicewise::execution
