#pragma once

#include "rewriting/meaning/Trial.h"

#include "mlir/IR/Attributes.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <functional>

namespace slicewise {

using Index = llvm::SmallVector<int64_t, 4>;
using Numbers = llvm::SmallVector<Number, 4>;

/// Where one element comes from: a place in an input, or a constant. With
/// neither, its value is unspecified.
struct Element {
  static Element of(mlir::Attribute constant);

  bool isSpecified() const { return input || constant || !index.empty(); }
  bool operator==(const Element &) const = default;

  std::optional<unsigned> input;
  /// Without an input, the value of a constant of index type.
  Index index;
  mlir::Attribute constant;
};

/// What a value is in one trial.
struct Description {
  enum class Kind : std::uint8_t { Number, Elements, View };

  static Description of(Number number);
  static Description unspecified(Numbers shape);

  Index extents() const {
    return llvm::map_to_vector<4>(shape, [](Number n) { return n.value; });
  }

  Kind kind = Kind::Elements;
  /// Of an index.
  Number number;
  /// Empty for a scalar.
  Numbers shape;

  /// Of anything but a view.
  std::function<Element(const Index &)> elementAt;
  /// Places where the origin of the elements changes, which a sample of a large
  /// value would miss.
  llvm::SmallVector<Index, 0> landmarks;

  /// Of a memref: the input whose memory it views, and how.
  unsigned buffer = 0;
  Number offset;
  Numbers strides;
};

/// Row-major, or nothing if the number of elements overflows.
std::optional<Index> contiguousStrides(const Index &extents);

/// "[1, 2]"
std::string toString(const Index &index);

/// How `after` differs from `before`, in words; empty if it does not. It may
/// give a value to what was unspecified.
std::string differenceOf(const Description &before, const Description &after,
                         Trial &trial,
                         llvm::ArrayRef<std::string> inputNames = {});

} // namespace slicewise
