#include "execution/runtime/Layout.h"

#include "support/Limits.h"

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace slicewise::execution {

/// Gives the type one level down, or null for a scalar.
static Type innerTypeOf(Type type) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return array.getElementType();
  if (auto complex = dyn_cast<ComplexType>(type))
    return complex.getElementType();
  return isa<TensorType, BaseMemRefType, VectorType>(type)
             ? cast<ShapedType>(type).getElementType()
             : nullptr;
}

bool isVectorLike(Type type) {
  uint64_t count = 1;
  for (; isa<LLVM::LLVMArrayType>(type); type = innerTypeOf(type))
    count = llvm::SaturatingMultiply(
        count, cast<LLVM::LLVMArrayType>(type).getNumElements());
  return count > 0 && (isa<VectorType, ComplexType>(type) ||
                       (count > limits::maxLanes && type.isIntOrFloat()));
}

Type scalarTypeOf(Type type) {
  if (!isShaped(type))
    return type;
  if (isa<TensorType, BaseMemRefType>(type))
    return scalarTypeOf(innerTypeOf(type));
  while (Type inner = innerTypeOf(type))
    type = inner;
  return type;
}

Indices laneSizesOf(Type type) {
  return isa<TensorType, BaseMemRefType>(type) ? sizesOf(innerTypeOf(type))
                                               : Indices();
}

Indices sizesOf(Type type) {
  if (!isShaped(type) || isUnranked(type))
    return {};
  Indices sizes;
  for (; isa<LLVM::LLVMArrayType>(type); type = innerTypeOf(type))
    sizes.push_back(cast<LLVM::LLVMArrayType>(type).getNumElements());
  if (auto vector = dyn_cast<VectorType>(type))
    for (auto [size, isScalable] :
         llvm::zip(vector.getShape(), vector.getScalableDims()))
      sizes.push_back(size * (isScalable ? vscale : 1));
  else if (isa<ComplexType>(type))
    sizes.push_back(2);
  else if (auto shaped = dyn_cast<ShapedType>(type))
    llvm::append_range(sizes, shaped.getShape());
  sizes.append(laneSizesOf(type));
  return sizes;
}

Layout::Layout(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  SmallVector<int64_t> stated;
  if (!memref || memref.getLayout().isIdentity() ||
      failed(memref.getStridesAndOffset(stated, offset))) {
    offset = 0;
    return;
  }
  isIdentity = false;
  Indices lanes = laneSizesOf(type);
  auto inCells = [&](int64_t elements) {
    return ShapedType::isDynamic(elements) ? elements
                                           : elements * productOf(lanes);
  };
  offset = inCells(offset);
  strides = llvm::map_to_vector<4>(stated, inCells);
  strides.append(rowMajorStrides(lanes));
}

Shaped Layout::viewOf(IndexSpan sizes, bool hasGaps) const {
  if (isIdentity)
    return {nullptr, 0, Indices(sizes), rowMajorStrides(sizes)};
  Shaped view{nullptr, offset, Indices(sizes), strides};
  // An open stride must clear all the stated ones that it may be outside of.
  int64_t reach = 1;
  for (auto [size, stride] : llvm::zip(sizes, strides))
    if (ShapedType::isStatic(stride))
      reach = std::max(reach, productOf({size, std::abs(stride)}));
  for (size_t dim = sizes.size(); dim-- > 0;) {
    if (ShapedType::isStatic(strides[dim]))
      continue;
    view.strides[dim] = productOf({reach, hasGaps ? 2 : 1});
    reach = productOf({view.strides[dim], std::max<int64_t>(sizes[dim], 1)});
  }
  if (ShapedType::isDynamic(offset)) {
    view.offset = 0;
    // A multiple of any usual alignment, and of the lanes.
    constexpr int64_t gap = 64;
    view.offset =
        (hasGaps ? gap : 0) -
        (view.count() ? std::max(view.addressRange().first, -INT64_MAX / 2)
                      : 0);
  }
  return view;
}

void failCast(const Twine &what, int64_t actual, Type type, int64_t stated) {
  fail(FaultKind::ImpossibleCast,
       llvm::formatv("{0} is {1}, but {2} says {3}", what.str(), actual, type,
                     stated),
       Demand{actual, stated});
}

void checkType(const Shaped &value, Type type) {
  if (isUnranked(type))
    return;
  Indices sizes = sizesOf(type);
  Layout layout(type);
  auto require = [&](int64_t actual, int64_t stated, const Twine &what) {
    if (ShapedType::isStatic(stated) && actual != stated)
      failCast(what, actual, type, stated);
  };
  require(static_cast<int64_t>(value.rank()),
          static_cast<int64_t>(sizes.size()), "the rank");
  for (auto [dim, size] : llvm::enumerate(sizes))
    require(value.sizes[dim], size, "the size of dimension " + Twine(dim));
  if (!isa<MemRefType>(type) || value.count() == 0)
    return;
  require(value.offset, layout.offset, "the offset");
  Indices strides =
      layout.isIdentity ? rowMajorStrides(value.sizes) : layout.strides;
  for (auto [dim, stride] : llvm::enumerate(strides))
    if (value.sizes[dim] > 1)
      require(value.strides[dim], stride,
              "the stride of dimension " + Twine(dim));
}

} // namespace slicewise::execution
