#pragma once

#include "execution/runtime/Shaped.h"
#include "support/Limits.h"

#include <map>

namespace slicewise::execution {

/// Gives each buffer of a run an address, so that a pointer can be a plain
/// integer of 64 bits and still know its allocation. The high bits are the
/// buffer's number, and the low ones a signed offset that is larger than any
/// buffer. No number is used twice, so a dangling pointer never becomes valid.
class AddressSpace {
public:
  static constexpr unsigned offsetBits = 36;
  /// All pointers that external code gives are near this one.
  static constexpr std::uint64_t externalAddress =
      std::uint64_t{limits::maxAllocations + 1} << offsetBits;

  static std::int64_t offsetOf(std::uint64_t address) {
    return llvm::SignExtend64<offsetBits>(address);
  }

  AddressSpace();
  AddressSpace(const AddressSpace &) = delete;
  AddressSpace &operator=(const AddressSpace &) = delete;
  ~AddressSpace() { clear(); }

  /// Gives the address of a buffer's start, and keeps the buffer until it is
  /// freed. Does not throw.
  std::uint64_t expose(Storage &storage);
  /// Gives the buffer that an address is in or near. Does not throw.
  Storage &find(std::uint64_t address) const;
  /// Gives the elements from an address on as a view of rank 0. They have
  /// `width` bits, which must not be more than 64.
  Shaped viewAt(std::uint64_t address, unsigned width) const;
  /// Must be called when a buffer has been freed.
  void retire(const Storage &freed);
  void clear();

  auto buffers() const { return llvm::make_second_range(exposed); }

private:
  llvm::DenseMap<std::uint32_t, StorageRef> exposed;
  /// One of these stands for all freed buffers with the same history, which is
  /// where they were made and freed.
  std::map<std::pair<Site, Site>, StorageRef> freedBuffers;
  std::int64_t reserved = 0;
  Storage *nowhere;
  Storage *external;
};

} // namespace slicewise::execution
