#pragma once

#include "execution/runtime/Shaped.h"

#include "mlir/IR/BuiltinTypes.h"

namespace slicewise::execution {

/// What `vector.vscale` gives. It is 2, not 1, so that a rewrite that forgets
/// to multiply by it gives a different result.
inline constexpr std::int64_t vscale = 2;

/// Whether values of the type are kept as vectors are. That is also true of an
/// `!llvm.array` of vectors, of a long one of scalars, and of a complex
/// number, which has the real and the imaginary part as its two lanes.
bool isVectorLike(mlir::Type type);
inline bool isShaped(mlir::Type type) {
  return llvm::isa<mlir::TensorType, mlir::BaseMemRefType>(type) ||
         isVectorLike(type);
}
inline bool isUnranked(mlir::Type type) {
  return llvm::isa<mlir::UnrankedTensorType, mlir::UnrankedMemRefType>(type);
}
/// The scalars in a shaped type, or else the type itself.
mlir::Type scalarTypeOf(mlir::Type type);

/// The sizes of a ranked type's values, with those of an element that is a
/// vector. A dynamic one is `ShapedType::kDynamic`. A scalar has none.
Indices sizesOf(mlir::Type type);
/// The sizes of a shaped type's element.
Indices laneSizesOf(mlir::Type type);

/// The offset and strides that a memref type states, counted in cells. A layout
/// that is not strided gives each element a place of its own, and no op can
/// tell which, so it is taken for the identity.
struct Layout {
  explicit Layout(mlir::Type type);

  /// A view without storage. With `hasGaps`, what the type leaves open is not
  /// what the identity would have.
  Shaped viewOf(IndexSpan sizes, bool hasGaps) const;

  bool isIdentity = true;
  /// Each may be `ShapedType::kDynamic`.
  std::int64_t offset = 0;
  Indices strides;
};

/// Throws an `ImpossibleCast` that says what of a value contradicts its type.
[[noreturn]] void failCast(const llvm::Twine &what, std::int64_t actual,
                           mlir::Type type, std::int64_t stated);
/// Throws unless the value may have the type.
void checkType(const Shaped &value, mlir::Type type);

} // namespace slicewise::execution
