#include "execution/runtime/Shaped.h"

#include "execution/runtime/Copying.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace slicewise::execution {

int64_t productOf(IndexSpan sizes) {
  uint64_t product = 1;
  for (int64_t size : sizes)
    product = llvm::SaturatingMultiply<uint64_t>(product, size);
  return static_cast<int64_t>(std::min<uint64_t>(product, INT64_MAX));
}

Indices rowMajorStrides(IndexSpan sizes) {
  Indices strides(sizes.size(), 1);
  for (size_t dim = sizes.size(); dim-- > 1;)
    strides[dim - 1] = productOf({strides[dim], sizes[dim]});
  return strides;
}

Shaped Shaped::over(StorageRef storage, IndexSpan sizes) {
  return {std::move(storage), 0, Indices(sizes), rowMajorStrides(sizes)};
}

Shaped Shaped::dense(IndexSpan sizes, unsigned cellBytes, uint32_t tag) {
  return over(Storage::make(productOf(sizes), cellBytes, tag), sizes);
}

Shaped Shaped::splat(IndexSpan sizes, unsigned cellBytes, Cell cell) {
  StorageRef storage = Storage::make(1, cellBytes, cell.tag);
  storage->set(0, cell);
  return {std::move(storage), 0, Indices(sizes), Indices(sizes.size(), 0)};
}

int64_t Shaped::count() const { return productOf(sizes); }

bool Shaped::isRowMajor() const {
  int64_t expected = 1;
  for (size_t dim = rank(); dim-- > 0;) {
    if (sizes[dim] > 1 && strides[dim] != expected)
      return count() == 0;
    expected = productOf({expected, sizes[dim]});
  }
  return true;
}

std::pair<int64_t, int64_t> Shaped::addressRange() const {
  int64_t least = offset;
  int64_t greatest = offset;
  for (auto [size, stride] : llvm::zip(sizes, strides)) {
    int64_t reach = 0;
    int64_t &end = stride < 0 ? least : greatest;
    if (llvm::MulOverflow(size - 1, stride, reach) ||
        llvm::AddOverflow(end, reach, end))
      return {INT64_MIN, INT64_MAX};
  }
  return {least, greatest};
}

int64_t Shaped::addressOf(IndexSpan indices) const {
  uint64_t address = offset;
  for (size_t dim = 0; dim < indices.size(); ++dim)
    address += static_cast<uint64_t>(indices[dim]) * strides[dim];
  return static_cast<int64_t>(address);
}

Cell Shaped::getBytes(int64_t address) const {
  Cell cell = storage->getBytes(byteOffsetOf(address), elementBytes());
  uint64_t extra = elementWidth <= 32 ? ~uint64_t{UINT32_MAX} : 0;
  return {cell.bits & (extra | llvm::maskTrailingOnes<uint64_t>(elementWidth)),
          cell.tag};
}

Shaped Shaped::slice(IndexSpan offsets, IndexSpan counts) const {
  Shaped result = *this;
  result.offset = addressOf(offsets);
  llvm::copy(counts, result.sizes.begin());
  return result;
}

Shaped Shaped::part(IndexSpan position) const {
  return {storage,
          addressOf(position),
          Indices(IndexSpan(sizes).drop_front(position.size())),
          Indices(IndexSpan(strides).drop_front(position.size())),
          elementWidth,
          byteShift};
}

Shaped Shaped::copied() const {
  // Copies of an empty tensor are common, and so need not touch their pages.
  bool isSplat = storage->size == 1 && !elementWidth;
  Shaped copy = dense(sizes, elementBytes(), isSplat ? storage->tagAt(0) : 0);
  if (!isSplat || storage->get(0).bits != 0)
    copyElements(*this, copy, std::nullopt);
  return copy;
}

Shaped Shaped::reshaped(IndexSpan shape) const {
  if (isRowMajor())
    return {storage, offset, Indices(shape), rowMajorStrides(shape)};
  if (llvm::all_of(strides, [](int64_t stride) { return stride == 0; }))
    return {storage, offset, Indices(shape), Indices(shape.size(), 0)};
  return copied().reshaped(shape);
}

void forEachIndex(IndexSpan sizes, llvm::function_ref<void(IndexSpan)> visit) {
  if (llvm::is_contained(sizes, 0))
    return;
  Budget::foresee(productOf(sizes));
  Indices indices(sizes.size(), 0);
  while (true) {
    Budget::spend(30);
    visit(indices);
    size_t dim = sizes.size();
    for (; dim > 0 && ++indices[dim - 1] == sizes[dim - 1]; --dim)
      indices[dim - 1] = 0;
    if (dim == 0)
      return;
  }
}

} // namespace slicewise::execution
