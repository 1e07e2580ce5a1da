#include "rewriting/meaning/Evaluator.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace slicewise {

Evaluator::Result Evaluator::describeView(const Description &base,
                                          const Box &box) {
  Description view = base;
  view.shape = box.partShape();
  view.strides.clear();
  for (auto [dim, baseStride] : llvm::enumerate(base.strides)) {
    std::optional<int64_t> offset = llvm::checkedMulAdd(
        box.offsets[dim].value, baseStride.value, view.offset.value);
    std::optional<int64_t> stride =
        llvm::checkedMul(box.strides[dim].value, baseStride.value);
    if (!offset || !stride)
      return giveUp();
    if (*offset != view.offset.value)
      view.offset = {*offset};
    if (llvm::is_contained(box.keptDims, dim))
      view.strides.push_back(*stride == baseStride.value ? baseStride
                                                         : Number{*stride});
  }
  return view;
}

Evaluator::Result
Evaluator::describeReinterpretation(memref::ReinterpretCastOp op) {
  const Description *base = describe(op.getSource());
  if (base && base->kind != Description::Kind::View)
    return giveUp();
  std::optional<Numbers> offsets = numbersOf(op.getMixedOffsets());
  std::optional<Numbers> sizes = numbersOf(op.getMixedSizes());
  std::optional<Numbers> strides = numbersOf(op.getMixedStrides());
  if (!base || !offsets || !sizes || !strides ||
      llvm::any_of(*sizes, [](Number size) { return size.value < 0; }))
    return std::nullopt;
  Description view = *base;
  view.offset = offsets->front();
  view.shape = *sizes;
  view.strides = *strides;
  return view;
}

/// The results are the base buffer, the offset, the sizes and the strides.
Evaluator::Result Evaluator::describeMetadata(const Description &view,
                                              unsigned resultNumber) {
  if (resultNumber == 0) {
    Description base;
    base.kind = Description::Kind::View;
    base.buffer = view.buffer;
    return base;
  }
  size_t rank = view.shape.size();
  // What a view says of an empty one, or of one element, is not modelled
  // exactly.
  if (llvm::is_contained(view.extents(), 0) ||
      (resultNumber >= 2 + rank &&
       view.shape[resultNumber - 2 - rank].value == 1))
    return giveUp();
  if (resultNumber == 1)
    return Description::of(view.offset);
  return Description::of(resultNumber < 2 + rank
                             ? view.shape[resultNumber - 2]
                             : view.strides[resultNumber - 2 - rank]);
}

/// `reshaped` has its shape already.
Evaluator::Result
Evaluator::describeReshapedView(const Description &source, Description reshaped,
                                ArrayRef<ReassociationIndices> groups,
                                bool expands) {
  reshaped.kind = Description::Kind::View;
  reshaped.buffer = source.buffer;
  reshaped.offset = source.offset;
  reshaped.strides.assign(reshaped.shape.size(), {1});
  for (auto [narrowDim, group] : llvm::enumerate(groups)) {
    // Within a group, the elements follow one another at one stride.
    std::optional<Number> next =
        expands ? std::optional(source.strides[narrowDim]) : std::nullopt;
    for (int64_t dim : llvm::reverse(group)) {
      int64_t extent = (expands ? reshaped : source).shape[dim].value;
      if (expands)
        reshaped.strides[dim] = *next;
      if (extent <= 1)
        continue;
      if (!next)
        next = reshaped.strides[narrowDim] = source.strides[dim];
      if (!expands && !trial.demandEqual(source.strides[dim], *next))
        return std::nullopt;
      std::optional<int64_t> stride = llvm::checkedMul(next->value, extent);
      if (!stride)
        return giveUp();
      next = Number{*stride};
    }
  }
  return reshaped;
}

} // namespace slicewise
