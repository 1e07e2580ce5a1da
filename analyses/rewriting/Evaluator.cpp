#include "rewriting/Evaluator.h"

#include "slices/Known.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace slicewise {

using Kind = Description::Kind;

/// The elements that a slice selects.
struct Evaluator::Box {
  SmallVector<Number, 4> offsets, sizes, strides;
  SmallVector<unsigned> keptDims;

  SmallVector<Number, 4> partShape() const {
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

  /// With a stride of zero, the last element that is written there.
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

/// Row-major, or nothing if the number of elements overflows.
static std::optional<Index> contiguousStrides(const Index &extents) {
  Index strides(extents.size());
  std::optional<int64_t> running = 1;
  for (size_t dim = extents.size(); running && dim-- > 0;) {
    strides[dim] = *running;
    running = llvm::checkedMul(*running, extents[dim]);
  }
  return running ? std::optional(strides) : std::nullopt;
}

Evaluator::Evaluator(ArrayRef<Value> inputs, Trial &trial) : trial(trial) {
  for (auto [position, input] : llvm::enumerate(inputs))
    if (Result description = describeInput(input.getType(), position))
      described[input] = &storage.emplace_back(std::move(*description));
}

Evaluator::Result Evaluator::giveUp() {
  isBeyondUs = true;
  return std::nullopt;
}

Evaluator::Result Evaluator::describeInput(Type type, unsigned position) {
  auto numberFor = [&](int64_t written) {
    return ShapedType::isDynamic(written) ? trial.nextUnknown()
                                          : Number{written};
  };
  Description input;
  if (type.isIndex()) {
    input.kind = Kind::Number;
    input.number = trial.nextUnknown();
    return input;
  }
  if (auto shaped = dyn_cast<ShapedType>(type)) {
    if (!shaped.hasRank())
      return std::nullopt;
    input.shape = llvm::map_to_vector<4>(shaped.getShape(), numberFor);
  }
  auto buffer = dyn_cast<MemRefType>(type);
  if (!buffer) {
    input.elementAt = [position](const Index &index) {
      return Element{position, index, {}};
    };
    return input;
  }
  if (!buffer.isStrided())
    return std::nullopt;
  auto [strides, offset] = buffer.getStridesAndOffset();
  if (std::optional<Index> contiguous = contiguousStrides(input.extents());
      contiguous && buffer.getLayout().isIdentity())
    strides.assign(*contiguous);
  input.kind = Kind::View;
  input.buffer = position;
  input.offset = numberFor(offset);
  input.strides = llvm::map_to_vector<4>(strides, numberFor);
  return input;
}

const Description *Evaluator::describe(Value value) {
  if (auto known = described.find(value); known != described.end())
    return known->second;
  described[value] = nullptr;
  auto result = dyn_cast<OpResult>(value);
  Result description = result ? describeResult(result) : giveUp();
  if (!description || !conforms(*description, value.getType()))
    return nullptr;
  return described[value] = &storage.emplace_back(std::move(*description));
}

/// A static type is a promise about the value, which is all that a cast makes.
bool Evaluator::conforms(const Description &description, Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped || !shaped.hasRank())
    return true;
  auto keeps = [&](Number actual, int64_t promised) {
    return ShapedType::isDynamic(promised) ||
           trial.demandEqual(actual, {promised});
  };
  if (!llvm::equal(description.shape, shaped.getShape(), keeps))
    return false;
  auto buffer = dyn_cast<MemRefType>(type);
  Index extents = description.extents();
  if (!buffer || llvm::is_contained(extents, 0))
    return true;
  if (!buffer.isStrided())
    return giveUp().has_value();
  auto [strides, offset] = buffer.getStridesAndOffset();
  if (std::optional<Index> contiguous = contiguousStrides(extents);
      contiguous && buffer.getLayout().isIdentity())
    strides.assign(*contiguous);
  return keeps(description.offset, offset) &&
         llvm::all_of(llvm::seq(extents.size()), [&](size_t dim) {
           return extents[dim] == 1 ||
                  keeps(description.strides[dim], strides[dim]);
         });
}

std::optional<Number> Evaluator::numberOf(OpFoldResult entry) {
  if (std::optional<int64_t> literal = literalOf(entry))
    return Number{*literal};
  const Description *description = describe(cast<Value>(entry));
  return description ? std::optional(description->number) : std::nullopt;
}

Evaluator::Result Evaluator::describeResult(OpResult result) {
  Operation *op = result.getOwner();
  if (std::optional<int64_t> constant = constantOf(result);
      constant && result.getType().isIndex()) {
    Description description;
    description.kind = Kind::Number;
    description.number = {*constant};
    return description;
  }
  if (std::optional<Slice> slice = Slice::of(op))
    return describeSlice(*slice);
  auto reshape = [&](auto reshapeOp, ArrayRef<OpFoldResult> expandedShape) {
    const Description *source = describe(reshapeOp.getSrc());
    return source
               ? describeReshape(*source, reshapeOp.getReassociationIndices(),
                                 expandedShape)
               : std::nullopt;
  };
  return TypeSwitch<Operation *, Result>(op)
      .Case<tensor::CastOp, memref::CastOp, sparse_tensor::ConvertOp>(
          [&](Operation *castOp) { return describeCast(castOp); })
      .Case([&](tensor::CollapseShapeOp collapse) {
        return reshape(collapse, {});
      })
      .Case([&](tensor::ExpandShapeOp expand) {
        return reshape(expand, expand.getMixedOutputShape());
      })
      .Case([&](linalg::LinalgOp linalgOp) {
        return describeLinalg(linalgOp, result.getResultNumber());
      })
      // Only the loop that a window puts around a parallel insert.
      .Case([&](scf::ForallOp loop) {
        auto inserts = loop.getTerminator().getYieldingOps();
        std::optional<Slice> slice = llvm::hasSingleElement(inserts)
                                         ? Slice::of(&*inserts.begin())
                                         : std::nullopt;
        return slice ? describeSlice(*slice) : giveUp();
      })
      .Default([&](Operation *) { return giveUp(); });
}

Evaluator::Result Evaluator::describeCast(Operation *op) {
  auto from = dyn_cast<RankedTensorType>(op->getOperand(0).getType());
  auto to = dyn_cast<RankedTensorType>(op->getResult(0).getType());
  // Only a conversion is known to keep the elements across encodings.
  if (from && to &&
      (from.getElementType() != to.getElementType() ||
       (isa<tensor::CastOp>(op) && from.getEncoding() != to.getEncoding())))
    return giveUp();
  const Description *source = describe(op->getOperand(0));
  return source ? Result(*source) : std::nullopt;
}

std::optional<Evaluator::Box> Evaluator::boxOf(const Slice &slice,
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
  Description extracted;
  extracted.shape = box->partShape();
  extracted.elementAt = [base, box = *box](const Index &index) {
    return base->elementAt(box.inBase(index));
  };
  for (const Index &landmark : base->landmarks)
    if (std::optional<Index> inside = box->inPart(landmark))
      extracted.landmarks.push_back(*inside);
  return extracted;
}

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

Evaluator::Result Evaluator::describeInsert(const Description &base,
                                            const Description &part,
                                            const Box &box) {
  if (!llvm::equal(part.shape, box.partShape(),
                   [&](Number a, Number b) { return trial.demandEqual(a, b); }))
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

/// The same place in row-major order, in a shape with other strides.
static Index reshapeIndex(const Index &index, const Index &fromStrides,
                          const Index &toStrides) {
  int64_t linear = 0;
  for (auto [position, stride] : llvm::zip(index, fromStrides))
    linear += position * stride;
  Index reshaped;
  for (int64_t stride : toStrides) {
    reshaped.push_back(linear / stride);
    linear %= stride;
  }
  return reshaped;
}

/// A collapse has no `expandedShape`.
Evaluator::Result
Evaluator::describeReshape(const Description &source,
                           ArrayRef<ReassociationIndices> groups,
                           ArrayRef<OpFoldResult> expandedShape) {
  Description result;
  for (OpFoldResult entry : expandedShape) {
    std::optional<Number> extent = numberOf(entry);
    if (!extent || extent->value < 0)
      return std::nullopt;
    result.shape.push_back(*extent);
  }
  bool expands = !expandedShape.empty();
  SmallVector<Number, 4> wide = expands ? result.shape : source.shape;
  if (!contiguousStrides(expands ? result.extents() : source.extents()))
    return giveUp();
  if (groups.empty() && !llvm::all_of(wide, [&](Number extent) {
        return trial.demandEqual(extent, {1});
      }))
    return std::nullopt;
  for (auto [narrowDim, group] : llvm::enumerate(groups)) {
    Number product{1};
    for (int64_t dim : group)
      if (wide[dim].value != 1 || group.size() == 1)
        product = product.value == 1 ? wide[dim]
                                     : Number{product.value * wide[dim].value};
    if (!expands)
      result.shape.push_back(product);
    else if (!trial.demandEqual(source.shape[narrowDim], product))
      return std::nullopt;
  }
  std::optional<Index> sourceStrides = contiguousStrides(source.extents());
  std::optional<Index> resultStrides = contiguousStrides(result.extents());
  if (!sourceStrides || !resultStrides)
    return giveUp();
  result.elementAt = [&source, from = *resultStrides,
                      to = *sourceStrides](const Index &index) {
    return source.elementAt(reshapeIndex(index, from, to));
  };
  for (const Index &landmark : source.landmarks)
    result.landmarks.push_back(
        reshapeIndex(landmark, *sourceStrides, *resultStrides));
  return result;
}

/// Only an op that copies: its body yields an argument, and its maps name one
/// loop for each dimension.
Evaluator::Result Evaluator::describeLinalg(linalg::LinalgOp op,
                                            unsigned resultNumber) {
  auto yielded = dyn_cast<BlockArgument>(
      op.getBlock()->getTerminator()->getOperand(resultNumber));
  if (!op.hasPureTensorSemantics() || !yielded ||
      yielded.getOwner() != op.getBlock() ||
      !llvm::hasSingleElement(*op.getBlock()))
    return giveUp();

  SmallVector<std::optional<Number>> trips(op.getNumLoops());
  SmallVector<SmallVector<unsigned>> loopsOfOperand;
  for (OpOperand &operand : op->getOpOperands()) {
    const Description *description = describe(operand.get());
    if (!description)
      return std::nullopt;
    loopsOfOperand.emplace_back();
    for (auto [expr, extent] :
         llvm::zip(op.getMatchingIndexingMap(&operand).getResults(),
                   description->shape)) {
      auto loop = dyn_cast<AffineDimExpr>(expr);
      if (!loop)
        return giveUp();
      loopsOfOperand.back().push_back(loop.getPosition());
      std::optional<Number> &known = trips[loop.getPosition()];
      if (known && !trial.demandEqual(extent, *known))
        return std::nullopt;
      known = extent;
    }
  }

  OpOperand *from = op.getMatchingOpOperand(yielded);
  OpOperand *to = op.getDpsInitOperand(resultNumber);
  const Description *source = describe(from->get());
  const Description *initial = describe(to->get());
  if (from == to)
    return *initial;
  if (op.isDpsInit(from) || !source->elementAt)
    return giveUp();
  // Of the iterations that write one element, the last wins.
  Index lastTrip =
      llvm::map_to_vector<4>(trips, [](std::optional<Number> count) {
        return count.value_or(Number{}).value - 1;
      });
  if (llvm::is_contained(lastTrip, -1))
    return *initial;
  Description result;
  result.shape = initial->shape;
  result.elementAt = [=, read = loopsOfOperand[from->getOperandNumber()],
                      written = loopsOfOperand[to->getOperandNumber()]](
                         const Index &index) {
    Index trip = lastTrip;
    for (auto [loop, position] : llvm::zip(written, index))
      trip[loop] = position;
    auto project = [&](ArrayRef<unsigned> loops) {
      return llvm::map_to_vector<4>(loops,
                                    [&](unsigned loop) { return trip[loop]; });
    };
    return project(written) == index ? source->elementAt(project(read))
                                     : initial->elementAt(index);
  };
  return result;
}

} // namespace slicewise
