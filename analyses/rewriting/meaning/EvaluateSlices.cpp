#include "rewriting/meaning/Evaluator.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace slicewise {

std::optional<Box> Evaluator::boxOf(const Slice &slice,
                                    const Description &base) {
  Box box;
  std::optional<SmallVector<unsigned>> keptDims = slice.keptDims();
  if (!keptDims)
    return std::nullopt;
  box.keptDims = *keptDims;
  for (unsigned dim = 0; dim < slice.rank(); ++dim) {
    std::optional<Number> offset = numberOf(slice.offsets[dim]);
    std::optional<Number> size = numberOf(slice.sizes[dim]);
    std::optional<Number> stride = numberOf(slice.strides[dim]);
    if (!offset || !size || !stride ||
        !trial.demandInBounds(*offset, *size, *stride, base.shape[dim]))
      return std::nullopt;
    box.offsets.push_back(*offset);
    box.sizes.push_back(*size);
    box.strides.push_back(*stride);
  }
  return box;
}

Evaluator::Result Evaluator::describeSlice(const Slice &slice) {
  const Description *base = describe(slice.base);
  std::optional<Box> box = base ? boxOf(slice, *base) : std::nullopt;
  if (!box)
    return std::nullopt;
  if (slice.kind == Slice::Kind::Subview)
    return describeView(*base, *box);
  if (slice.inserted) {
    const Description *part = describe(slice.inserted);
    return part ? describeInsert(*base, *part, *box) : std::nullopt;
  }
  return describeExtract(*base, *box);
}

Evaluator::Result Evaluator::describeInsert(const Description &base,
                                            const Description &part,
                                            const Box &box) {
  if (!llvm::equal(part.shape, box.partShape(),
                   [&](Number a, Number b) { return trial.demandEqual(a, b); }))
    return std::nullopt;
  // Which of several values lands on one element is not defined.
  for (auto [size, stride] : llvm::zip(box.sizes, box.strides))
    if (size.value > 1 && stride.value == 0 && !trial.demandEqual(stride, {1}))
      return std::nullopt;
  Description result = base;
  result.elementAt = [&base, &part, box](const Index &index) {
    std::optional<Index> inside = box.inPart(index);
    return inside ? part.elementAt(*inside) : base.elementAt(index);
  };
  Index last = part.extents();
  if (llvm::is_contained(last, 0))
    return result;
  result.landmarks.push_back(box.inBase(Index(last.size(), 0)));
  for (int64_t &position : last)
    --position;
  result.landmarks.push_back(box.inBase(last));
  for (const Index &landmark : part.landmarks)
    result.landmarks.push_back(box.inBase(landmark));
  return result;
}

Description Evaluator::describeExtract(const Description &base,
                                       const Box &box) {
  Description extracted;
  extracted.shape = box.partShape();
  extracted.elementAt = [&base, box](const Index &index) {
    return base.elementAt(box.inBase(index));
  };
  for (const Index &landmark : base.landmarks)
    if (std::optional<Index> inside = box.inPart(landmark))
      extracted.landmarks.push_back(*inside);
  return extracted;
}

/// The lists of a vector op may be shorter than its rank, and it keeps the last
/// dimensions.
static Box boxInVector(const Description &base, ArrayRef<int64_t> offsets,
                       ArrayRef<int64_t> partShape) {
  Box box;
  size_t dropped = base.shape.size() - partShape.size();
  for (size_t dim = 0; dim < base.shape.size(); ++dim) {
    box.offsets.push_back({dim < offsets.size() ? offsets[dim] : 0});
    box.sizes.push_back({dim < dropped ? 1 : partShape[dim - dropped]});
    box.strides.push_back({1});
    if (dim >= dropped)
      box.keptDims.push_back(dim);
  }
  return box;
}

Evaluator::Result Evaluator::describeVectorSlice(Operation *op) {
  Index offsets;
  if (auto list = op->getAttrOfType<ArrayAttr>("offsets"))
    for (const APInt &offset : list.getAsValueRange<IntegerAttr>())
      offsets.push_back(offset.getSExtValue());
  else
    offsets.assign(
        op->getAttrOfType<DenseI64ArrayAttr>("static_position").asArrayRef());
  // A position may be a value, or poison.
  if (llvm::any_of(offsets, [](int64_t offset) { return offset < 0; }))
    return giveUp();
  bool inserts = isa<vector::InsertOp, vector::InsertStridedSliceOp>(op);
  const Description *base = describe(op->getOperand(inserts ? 1 : 0));
  const Description *part = inserts ? describe(op->getOperand(0)) : base;
  if (!base || !part)
    return std::nullopt;
  if (inserts)
    return describeInsert(*base, *part,
                          boxInVector(*base, offsets, part->extents()));
  if (op->getResult(0).getType().isIndex())
    return giveUp();
  auto type = dyn_cast<VectorType>(op->getResult(0).getType());
  return describeExtract(
      *base, boxInVector(*base, offsets,
                         type ? type.getShape() : ArrayRef<int64_t>()));
}

} // namespace slicewise
