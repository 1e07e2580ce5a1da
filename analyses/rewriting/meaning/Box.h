#pragma once

#include "rewriting/meaning/Description.h"

#include "llvm/ADT/Sequence.h"

namespace slicewise {

/// The elements that a slice selects.
struct Box {
  /// With unit strides, and all dimensions kept.
  static Box at(const Numbers &offsets, const Numbers &sizes) {
    return {offsets, sizes, Numbers(sizes.size(), {1}),
            llvm::to_vector(llvm::seq<unsigned>(sizes.size()))};
  }

  Numbers offsets, sizes, strides;
  llvm::SmallVector<unsigned> keptDims;

  Numbers partShape() const {
    return llvm::map_to_vector<4>(keptDims,
                                  [&](unsigned dim) { return sizes[dim]; });
  }

  Index inBase(const Index &inPart) const {
    Index index =
        llvm::map_to_vector<4>(offsets, [](Number n) { return n.value; });
    for (auto [position, dim] : llvm::zip(inPart, keptDims))
      index[dim] += position * strides[dim].value;
    return index;
  }

  /// With a stride of zero, the last of the elements there.
  std::optional<Index> inPart(const Index &inBase) const {
    Index steps;
    for (auto [position, offset, size, stride] :
         llvm::zip(inBase, offsets, sizes, strides)) {
      int64_t distance = position - offset.value;
      int64_t step = stride.value ? distance / stride.value : size.value - 1;
      if (step < 0 || step >= size.value || step * stride.value != distance)
        return std::nullopt;
      steps.push_back(step);
    }
    return llvm::map_to_vector<4>(keptDims,
                                  [&](unsigned dim) { return steps[dim]; });
  }
};

} // namespace slicewise
