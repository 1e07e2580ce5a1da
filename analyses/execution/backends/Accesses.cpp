#include "execution/backends/Accesses.h"

#include "support/Invariant.h"

namespace slicewise::execution {

void RunningAccess::check(Memory &memory) const {
  unsigned bytes = access.elementBytes();
  uint64_t limit =
      (isWrite ? storage.writable
               : storage.readable)[std::countr_zero(storage.cellBytes)];
  if (access.countsBytes)
    limit =
        std::max<uint64_t>(limit * storage.cellBytes, bytes - 1) - (bytes - 1);
  SLICEWISE_INVARIANT(access.countsBytes || storage.cellBytes == bytes ||
                          storage.size == 0,
                      "storage is accessed with the size of its cells");
  for (size_t lane = 0; lane < type.lanes; ++lane) {
    if (indexAt(lane) < limit || !mask[lane])
      continue;
    // An offset that would wrap around must stay outside.
    constexpr int64_t far = INT64_MAX / 8;
    int64_t index = std::clamp(static_cast<int64_t>(indexAt(lane)), -far, far);
    memory.check(storage, access.countsBytes ? index : index * bytes, bytes,
                 !isWrite          ? Memory::Access::Read
                 : access.isAtomic ? Memory::Access::AtomicUpdate
                                   : Memory::Access::Write,
                 access.site);
  }
}

void RunningAccess::load(uint64_t *bits, uint64_t *tags,
                         uint64_t *extras) const {
  uint64_t widthMask =
      llvm::maskTrailingOnes<uint64_t>(std::min(type.width, 64U));
  unsigned bytes = access.elementBytes();
  for (size_t lane = 0; lane < type.lanes; ++lane) {
    auto [all, tag, extra] =
        (mask[lane] ? storage.getBytes(offsetAt(lane), bytes)
                    : Cell{0, storage.baseTag})
            .split(8 * bytes);
    bits[lane] = all & widthMask;
    tags[lane] = tag;
    extras[lane] = extra;
  }
}

void RunningAccess::store(const uint64_t *bits, const uint64_t *tags,
                          const uint64_t *extras) const {
  for (size_t lane = 0; lane < type.lanes; ++lane)
    if (mask[lane])
      storage.setBytes(offsetAt(lane), access.elementBytes(),
                       Cell::join(bits[lane], tags[lane], extras[lane]));
}

} // namespace slicewise::execution
