#include "execution/runtime/AddressSpace.h"

namespace slicewise::execution {

/// The storage is never freed.
static Storage *makeEmptyStorage(Storage::Kind kind) {
  StorageRef storage = Storage::makeReadOnly(0, 1, 0);
  storage->kind = kind;
  storage->Retain();
  return storage.get();
}

AddressSpace::AddressSpace() {
  static const std::array empty{makeEmptyStorage(Storage::Kind::Nowhere),
                                makeEmptyStorage(Storage::Kind::External)};
  nowhere = empty[0];
  external = empty[1];
}

uint64_t AddressSpace::expose(Storage &storage) {
  if (&storage == external)
    return externalAddress;
  if (storage.number != 0)
    exposed.try_emplace(storage.number, &storage);
  return uint64_t{storage.number} << offsetBits;
}

Storage &AddressSpace::find(uint64_t address) const {
  uint64_t start = address - offsetOf(address);
  auto known = exposed.find(start >> offsetBits);
  return known != exposed.end()     ? *known->second
         : start == externalAddress ? *external
                                    : *nowhere;
}

Shaped AddressSpace::viewAt(uint64_t address, unsigned width) const {
  int64_t shift = offsetOf(address);
  // A view cannot begin before its storage, and nothing there may be accessed.
  Shaped view{shift < 0 ? nowhere : &find(address)};
  view.elementWidth = std::max(width, 1U);
  view.byteShift = std::max<int64_t>(shift, 0);
  if (view.byteShift == 0 && view.elementBytes() == view.storage->cellBytes)
    view.elementWidth = 0;
  return view;
}

void AddressSpace::retire(const Storage &freed) {
  auto entry = exposed.find(freed.number);
  if (entry == exposed.end())
    return;
  constexpr int64_t bytesPerEntry = 48;
  reserveMemory(bytesPerEntry);
  reserved += bytesPerEntry;
  StorageRef &shared = freedBuffers[{freed.madeAt, freed.freedAt}];
  if (!shared) {
    shared = Storage::makeReadOnly(0, 1, 0);
    shared->kind = freed.kind;
    shared->madeAt = freed.madeAt;
    shared->release(freed.freedAt);
  }
  entry->second = shared;
}

void AddressSpace::clear() {
  exposed.shrink_and_clear();
  releaseMemory(std::exchange(reserved, 0));
}

} // namespace slicewise::execution
