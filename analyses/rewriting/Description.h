#pragma once

#include "rewriting/Trial.h"

#include "mlir/IR/Attributes.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <functional>

namespace slicewise {

using Index = llvm::SmallVector<int64_t, 4>;

/// Where one element comes from: a place in an input, or a constant. With
/// neither, its value is unspecified.
struct Element {
  std::optional<unsigned> input;
  Index index;
  mlir::Attribute constant;

  bool isSpecified() const { return input || constant; }
  bool operator==(const Element &) const = default;
};

/// What a value is in one trial.
struct Description {
  enum class Kind : std::uint8_t { Number, Elements, View };

  Kind kind = Kind::Elements;
  /// Of an index.
  Number number;
  /// Empty for a scalar.
  llvm::SmallVector<Number, 4> shape;

  /// Of a tensor, a vector or a scalar.
  std::function<Element(const Index &)> elementAt;
  /// Places where the origin of the elements changes, which a sample of a large
  /// value would miss.
  llvm::SmallVector<Index, 0> landmarks;

  /// Of a memref: the input whose memory it views, and how.
  unsigned buffer = 0;
  Number offset;
  llvm::SmallVector<Number, 4> strides;

  Index extents() const {
    return llvm::map_to_vector<4>(shape, [](Number n) { return n.value; });
  }
};

} // namespace slicewise
