#include "rewriting/meaning/Evaluator.h"

#include "slices/Known.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace slicewise {

using Kind = Description::Kind;

bool Evaluator::knows(Operation *op) {
  auto isScalable = [](Type type) {
    return isa<VectorType>(type) && cast<VectorType>(type).isScalable();
  };
  if (llvm::any_of(op->getResultTypes(), isScalable) ||
      llvm::any_of(op->getOperandTypes(), isScalable))
    return false;
  if (auto copy = dyn_cast<linalg::LinalgOp>(op))
    return copy.hasPureTensorSemantics() &&
           llvm::hasSingleElement(*copy.getBlock());
  return Slice::of(op) ||
         isa<arith::ConstantOp, ub::PoisonOp, sparse_tensor::ConvertOp,
             tensor::CastOp, tensor::CollapseShapeOp, tensor::ConcatOp,
             tensor::DimOp, tensor::EmptyOp, tensor::ExpandShapeOp,
             tensor::ExtractOp, tensor::FromElementsOp, tensor::PadOp,
             tensor::SplatOp, memref::CastOp, memref::CollapseShapeOp,
             memref::DimOp, memref::ExpandShapeOp,
             memref::ExtractStridedMetadataOp, memref::ReinterpretCastOp,
             vector::BroadcastOp, vector::ConstantMaskOp, vector::CreateMaskOp,
             vector::ExtractOp, vector::ExtractStridedSliceOp,
             vector::FromElementsOp, vector::InsertOp,
             vector::InsertStridedSliceOp, vector::ShapeCastOp>(op);
}

Evaluator::Evaluator(ArrayRef<Value> inputs, Trial &trial,
                     const Evaluator *original)
    : trial(trial), original(original), nextSource(inputs.size()) {
  for (auto [position, input] : llvm::enumerate(inputs))
    described[input] = &keep(describeInput(input.getType(), position));
}

Evaluator::Result Evaluator::giveUp() {
  isBeyondUs = true;
  return std::nullopt;
}

std::string Evaluator::whyUndefined() const {
  if (!brokenPromise)
    return "a slice would be out of bounds, or have other sizes than its "
           "source";
  return llvm::formatv(
      "a value of shape {0} would get the type {1}, which it does not have",
      toString(brokenShape), brokenPromise);
}

Numbers Evaluator::staticShapeOf(Value value) {
  auto type = dyn_cast<ShapedType>(value.getType());
  return llvm::map_to_vector<4>(type ? type.getShape() : ArrayRef<int64_t>(),
                                [](int64_t extent) { return Number{extent}; });
}

Description Evaluator::describeInput(Type type, unsigned position) {
  auto numberFor = [&](int64_t written) {
    return ShapedType::isDynamic(written) ? trial.nextUnknown()
                                          : Number{written};
  };
  if (type.isIndex())
    return Description::of(trial.nextUnknown());
  Description input;
  if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
    input.shape = llvm::map_to_vector<4>(shaped.getShape(), numberFor);
  input.elementAt = [position](const Index &index) {
    return Element{position, index, {}};
  };
  auto buffer = dyn_cast<MemRefType>(type);
  if (!buffer || !buffer.isStrided())
    return input;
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
  if (!description)
    return nullptr;
  if (!conforms(*description, value.getType())) {
    brokenPromise = value.getType();
    brokenShape = description->extents();
    return nullptr;
  }
  return described[value] = &keep(std::move(*description));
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
  if (!buffer.isStrided() || description.kind != Kind::View)
    return true;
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

std::optional<Numbers> Evaluator::numbersOf(ArrayRef<OpFoldResult> entries) {
  Numbers numbers;
  for (OpFoldResult entry : entries) {
    std::optional<Number> number = numberOf(entry);
    if (!number)
      return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

/// Whether the op needs what is not known of an unranked or oddly laid out
/// value.
static bool takesShapelessValue(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), [](Type type) {
    auto buffer = dyn_cast<MemRefType>(type);
    return isa<UnrankedTensorType, UnrankedMemRefType>(type) ||
           (buffer && !buffer.isStrided());
  });
}

Evaluator::Result Evaluator::describeResult(OpResult result) {
  Operation *op = result.getOwner();
  if (std::optional<int64_t> constant = constantOf(result);
      constant && result.getType().isIndex())
    return Description::of({*constant});
  if (std::optional<Slice> slice = Slice::of(op))
    return describeSlice(*slice);
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
    return describeAffine(apply.getMap(), op->getOperands());
  if (std::optional<Slice> insert = parallelInsertOf(op))
    return describeSlice(*insert);
  if (!knows(op) || takesShapelessValue(op)) {
    std::optional<size_t> call = describeCall(op);
    return call ? Result(callAt(*call).results[result.getResultNumber()])
                : std::nullopt;
  }
  // Each of the others needs its first operand, if it has one.
  const Description *first =
      op->getNumOperands() ? describe(op->getOperand(0)) : nullptr;
  if (op->getNumOperands() && !first)
    return std::nullopt;
  auto operandsFrom = [&](unsigned number) {
    return numbersOf(getAsOpFoldResult(op->getOperands().drop_front(number)));
  };
  auto withDynamicSizes = [&](unsigned number) -> std::optional<Numbers> {
    return numbersOf(
        getMixedValues(cast<ShapedType>(result.getType()).getShape(),
                       op->getOperands().drop_front(number), op->getContext()));
  };
  return TypeSwitch<Operation *, Result>(op)
      .Case<tensor::CastOp, memref::CastOp, sparse_tensor::ConvertOp>(
          [&](Operation *) { return describeCast(op, *first); })
      .Case<tensor::CollapseShapeOp, memref::CollapseShapeOp>(
          [&](auto collapse) {
            return describeReshape(*first, collapse.getReassociationIndices(),
                                   {});
          })
      .Case<tensor::ExpandShapeOp, memref::ExpandShapeOp>([&](auto expand) {
        return describeReshape(*first, expand.getReassociationIndices(),
                               expand.getMixedOutputShape());
      })
      .Case([&](vector::ShapeCastOp) {
        return describeRowMajor(*first, staticShapeOf(result));
      })
      .Case([&](linalg::LinalgOp copy) {
        return describeLinalg(copy, result.getResultNumber());
      })
      .Case([&](memref::ReinterpretCastOp view) {
        return describeReinterpretation(view);
      })
      .Case([&](memref::ExtractStridedMetadataOp) {
        return describeMetadata(*first, result.getResultNumber());
      })
      .Case([&](tensor::PadOp pad) { return describePad(pad); })
      .Case([&](tensor::ConcatOp concat) { return describeConcat(concat); })
      .Case([&](arith::ConstantOp constant) {
        return describeConstant(result, constant.getValue());
      })
      .Case<tensor::FromElementsOp, vector::FromElementsOp>(
          [&](Operation *) { return describeList(op); })
      .Case<vector::ExtractOp, vector::ExtractStridedSliceOp, vector::InsertOp,
            vector::InsertStridedSliceOp>(
          [&](Operation *) { return describeVectorSlice(op); })
      .Case<tensor::SplatOp, vector::BroadcastOp>([&](Operation *) {
        std::optional<Numbers> shape = withDynamicSizes(1);
        return shape ? Result(describeBroadcast(*first, *shape)) : std::nullopt;
      })
      .Case<tensor::EmptyOp, ub::PoisonOp>([&](Operation *) {
        if (!isa<RankedTensorType, VectorType>(result.getType()) ||
            (isa<ub::PoisonOp>(op) &&
             !cast<ShapedType>(result.getType()).hasStaticShape()))
          return giveUp();
        std::optional<Numbers> shape = withDynamicSizes(0);
        bool isValid = shape && llvm::all_of(*shape, [](Number extent) {
                         return extent.value >= 0;
                       });
        return isValid ? Result(Description::unspecified(*shape))
                       : std::nullopt;
      })
      .Case([&](vector::ConstantMaskOp mask) {
        return describeMask(result, llvm::map_to_vector<4>(
                                        mask.getMaskDimSizes(),
                                        [](int64_t n) { return Number{n}; }));
      })
      .Case([&](vector::CreateMaskOp) {
        std::optional<Numbers> bounds = operandsFrom(0);
        return bounds ? Result(describeMask(result, *bounds)) : std::nullopt;
      })
      .Case<tensor::DimOp, memref::DimOp>([&](Operation *) -> Result {
        std::optional<Numbers> dim = operandsFrom(1);
        if (!dim ||
            !trial.demandInBounds(dim->front(), {1}, {1},
                                  {static_cast<int64_t>(first->shape.size())}))
          return std::nullopt;
        return Description::of(first->shape[dim->front().value]);
      })
      .Case([&](tensor::ExtractOp) -> Result {
        std::optional<Numbers> indices = operandsFrom(1);
        if (!indices || !llvm::equal(*indices, first->shape,
                                     [&](Number index, Number extent) {
                                       return trial.demandInBounds(index, {1},
                                                                   {1}, extent);
                                     }))
          return std::nullopt;
        Box element = Box::at(*indices, Numbers(indices->size(), {1}));
        element.keptDims.clear();
        return result.getType().isIndex() ? giveUp()
                                          : describeExtract(*first, element);
      })
      .Default([&](Operation *) { return giveUp(); });
}

Evaluator::Result Evaluator::describeAffine(AffineMap map,
                                            ValueRange operands) {
  std::optional<Numbers> numbers = numbersOf(getAsOpFoldResult(operands));
  if (!numbers)
    return std::nullopt;
  Builder builder(map.getContext());
  auto constants =
      llvm::map_to_vector(*numbers, [&](Number number) -> Attribute {
        return builder.getIndexAttr(number.value);
      });
  SmallVector<Attribute> results;
  if (failed(map.constantFold(constants, results)))
    return std::nullopt;
  return Description::of({cast<IntegerAttr>(results.front()).getInt()});
}

Evaluator::Result Evaluator::describeCast(Operation *op,
                                          const Description &source) {
  auto from = dyn_cast<RankedTensorType>(op->getOperand(0).getType());
  auto to = dyn_cast<RankedTensorType>(op->getResult(0).getType());
  // Only a conversion is known to keep the elements across encodings.
  if (from && to &&
      (from.getElementType() != to.getElementType() ||
       (isa<tensor::CastOp>(op) && from.getEncoding() != to.getEncoding())))
    return giveUp();
  return source;
}

} // namespace slicewise
