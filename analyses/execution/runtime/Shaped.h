#pragma once

#include "execution/runtime/Budget.h"
#include "execution/runtime/Fault.h"
#include "execution/runtime/Storage.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace slicewise::execution {

using Indices = llvm::SmallVector<std::int64_t, 4>;
using IndexSpan = llvm::ArrayRef<std::int64_t>;

/// A tensor, a vector or a memref as the runtime sees it: a strided view of
/// some storage. The lanes of an element that is a vector are further
/// dimensions.
struct Shaped {
  /// Makes a value in row-major order, whose bits are 0.
  static Shaped dense(IndexSpan sizes, unsigned cellBytes,
                      std::uint32_t tag = 0);
  /// Takes one cell, however large.
  static Shaped splat(IndexSpan sizes, unsigned cellBytes, Cell cell);
  /// Views all of the storage in row-major order.
  static Shaped over(StorageRef storage, IndexSpan sizes);

  size_t rank() const { return sizes.size(); }
  std::int64_t count() const;
  bool isBuffer() const { return storage->kind != Storage::Kind::Value; }
  bool isRowMajor() const;
  /// The least and the greatest address, unless it is empty.
  std::pair<std::int64_t, std::int64_t> addressRange() const;

  // None of these checks its arguments.

  std::int64_t addressOf(IndexSpan indices) const;
  /// Gives the offset in the storage, in bytes.
  std::int64_t byteOffsetOf(std::int64_t address) const {
    return byteShift + address * elementBytes();
  }
  unsigned elementBytes() const {
    return elementWidth ? std::bit_ceil((elementWidth + 7) / 8)
                        : storage->cellBytes;
  }
  Cell get(std::int64_t address) const {
    return elementWidth ? getBytes(address) : storage->get(address);
  }
  void set(std::int64_t address, Cell cell) const {
    storage->setBytes(byteOffsetOf(address), elementBytes(), cell);
  }
  Cell at(IndexSpan indices) const { return get(addressOf(indices)); }
  /// Gives the element that has this position in row-major order.
  Cell atPosition(std::int64_t position) const {
    std::int64_t address = offset;
    for (size_t dim = rank(); dim-- > 0; position /= sizes[dim])
      address += position % sizes[dim] * strides[dim];
    return get(address);
  }
  /// Cuts the leading dimensions.
  Shaped slice(IndexSpan offsets, IndexSpan counts) const;
  /// What is left when the leading dimensions are fixed.
  Shaped part(IndexSpan position) const;

  /// A value of its own, in row-major order.
  Shaped copied() const;
  /// Gives the same elements of a value, in row-major order.
  Shaped reshaped(IndexSpan shape) const;

  StorageRef storage = nullptr;
  std::int64_t offset = 0;
  Indices sizes;
  Indices strides;
  /// Only a view of bytes has these: the bits of an element, and where address
  /// 0 is. Its elements need not be the cells of its storage.
  unsigned elementWidth = 0;
  std::int64_t byteShift = 0;

private:
  Cell getBytes(std::int64_t address) const;
};

/// Stops growing at INT64_MAX.
std::int64_t productOf(IndexSpan sizes);
Indices rowMajorStrides(IndexSpan sizes);

/// In row-major order.
void forEachIndex(IndexSpan sizes, llvm::function_ref<void(IndexSpan)> visit);

/// Visits the addresses of the same elements in two views of one shape.
template <typename Visit>
void forEachAddress(const Shaped &left, const Shaped &right, Visit visit) {
  if (left.rank() == 0)
    return visit(left.offset, right.offset);
  if (left.count() == 0)
    return;
  Budget::foresee(left.count());
  std::int64_t length = left.sizes.back();
  forEachIndex(IndexSpan(left.sizes).drop_back(), [&](IndexSpan row) {
    Budget::spend(productOf({length, 12}));
    std::int64_t leftStart = left.addressOf(row);
    std::int64_t rightStart = right.addressOf(row);
    for (std::int64_t column = 0; column < length; ++column)
      visit(leftStart + column * left.strides.back(),
            rightStart + column * right.strides.back());
  });
}

template <typename Visit>
void forEachAddress(const Shaped &view, Visit visit) {
  forEachAddress(view, view,
                 [&](std::int64_t address, std::int64_t) { visit(address); });
}

} // namespace slicewise::execution
