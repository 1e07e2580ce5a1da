#include "proof/control/CountedLoops.h"
#include "proof/control/Gpu.h"
#include "proof/memory/Views.h"
#include "proof/symbolic/FaultDomain.h"
#include "proof/symbolic/Known.h"
#include "proof/symbolic/Model.h"
#include "proof/symbolic/ShapeSemantics.h"
#include "support/Limits.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise::proof {

/// Whether the op's result has the shape of its first operand. Most are matched
/// by name, to avoid compiling their dialects' headers.
static bool passesShapeOn(Operation *op) {
  static constexpr StringLiteral names[] = {"bufferization.clone",
                                            "bufferization.to_buffer",
                                            "bufferization.to_tensor",
                                            "memref.assume_alignment",
                                            "memref.memory_space_cast",
                                            "sparse_tensor.convert",
                                            "tensor.bitcast"};
  return isa<tensor::CastOp, memref::CastOp>(op) ||
         llvm::is_contained(names, op->getName().getStringRef());
}

bool Model::keepsShape(Value yielded, Value argument) {
  for (size_t step = 0; yielded && step < limits::maxSameShapeChain;
       ++step, yielded = sameShapeSource(yielded))
    if (yielded == argument)
      return true;
  return false;
}

Value Model::sameShapeSource(Value shaped) {
  if (auto [known, isNew] = shapeSources.try_emplace(shaped); !isNew)
    return known->second;
  auto result = dyn_cast<OpResult>(shaped);
  Operation *op =
      result ? result.getOwner() : shaped.getParentBlock()->getParentOp();
  if (!isReadable(op))
    return {};

  Value source;
  auto argument = dyn_cast<BlockArgument>(shaped);
  if (argument &&
      (isa<scf::WhileOp>(op) || !argument.getOwner()->isEntryBlock())) {
    std::optional<Recurrence> carried = Recurrence::of(argument, *this);
    source = carried && keepsShape(carried->next, argument)
                 ? carried->initial
                 : forwardedTo(argument, *this);
  } else if (auto forall = dyn_cast<scf::ForallOp>(op)) {
    source =
        forall
            .getOutputs()[result ? result.getResultNumber()
                                 : cast<BlockArgument>(shaped).getArgNumber() -
                                       forall.getRank()];
  } else if (auto loop = dyn_cast<LoopLikeOpInterface>(op)) {
    if (isa<scf::WhileOp>(op) ||
        loop.getRegionIterArgs().size() != loop.getYieldedValues().size())
      return {};
    for (auto [init, carried, yielded, final] :
         llvm::zip(loop.getInits(), loop.getRegionIterArgs(),
                   loop.getYieldedValues(), op->getResults()))
      if ((shaped == carried || shaped == final) &&
          keepsShape(yielded, carried))
        source = init;
  } else if (!result) {
    return {};
  } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
    // This looks for the nearest value from which both branches take their
    // shape.
    auto yieldOf = [&](Region &region) {
      Operation &last = region.front().back();
      return isa<scf::YieldOp>(last) &&
                     last.getNumOperands() == op->getNumResults()
                 ? last.getOperand(result.getResultNumber())
                 : Value();
    };
    source = yieldOf(branch.getThenRegion());
    for (unsigned step = 0;
         source && !keepsShape(yieldOf(branch.getElseRegion()), source); ++step)
      source = step < deepestChain ? sameShapeSource(source) : Value();
  } else if (auto styled = dyn_cast<DestinationStyleOpInterface>(op)) {
    if (result.getResultNumber() < styled.getNumDpsInits())
      source = styled.getTiedOpOperand(result)->get();
  } else if (passesShapeOn(op) ||
             (op->hasTrait<OpTrait::Elementwise>() &&
              llvm::all_of(op->getOperandTypes(), llvm::IsaPred<TensorType>) &&
              op->getNumOperands() > 0)) {
    source = op->getOperand(0);
  }
  return shapeSources[shaped] = source;
}

/// Whether the buffer is in GPU shared memory and is not a subview. An extent
/// of zero then means that the launch sets the size.
bool Model::isDynamicSharedMemory(Value shaped) const {
  for (unsigned step = 0; step < deepestChain; ++step) {
    auto type = dyn_cast<BaseMemRefType>(shaped.getType());
    Operation *op = shaped.getDefiningOp();
    if (!type || isa_and_nonnull<memref::SubViewOp>(op))
      return false;
    if (isSharedMemory(type.getMemorySpace()))
      return true;
    if (!isReadable(op) || !passesShapeOn(op))
      return false;
    shaped = op->getOperand(0);
  }
  return false;
}

void Model::bindExtent(Value argument, unsigned dim, const Integer &size) {
  extents[{argument, dim}] = {size, argument};
}

Extent Model::extentOf(Value shaped, unsigned dim) {
  auto type = cast<ShapedType>(shaped.getType());
  bool isAllotted = type.getDimSize(dim) == 0 && isDynamicSharedMemory(shaped);
  if (!type.isDynamicDim(dim) && !isAllotted)
    return {type.getDimSize(dim), shaped};
  if (auto known = extents.find({shaped, dim}); known != extents.end())
    return known->second;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  std::optional<Extent> extent = depth < deepestChain && !isAllotted
                                     ? computeExtent(shaped, dim)
                                     : std::nullopt;
  if (!extent)
    extent = {unknownFor(shaped, {Integer(0), {}}), shaped};
  return extents.try_emplace({shaped, dim}, std::move(*extent)).first->second;
}

/// Returns one element of a constant or a tensor.from_elements, such as a shape
/// operand. It is nullopt for any other list.
static std::optional<Linear> elementOf(Value list, unsigned position,
                                       Model &model) {
  Operation *op = list.getDefiningOp();
  DenseIntElementsAttr numbers;
  if (!model.isReadable(op))
    return std::nullopt;
  if (isa<tensor::FromElementsOp>(op))
    return model.indexOf(op->getOperand(position));
  if (!op->hasTrait<OpTrait::ConstantLike>() ||
      !matchPattern(list, m_Constant(&numbers)))
    return std::nullopt;
  return numbers.getValues<APInt>()[position].trySExtValue();
}

std::optional<Extent> Model::computeExtent(Value shaped, unsigned dim) {
  auto type = cast<ShapedType>(shaped.getType());
  Value source = sameShapeSource(shaped);
  if (source && !cast<ShapedType>(source.getType()).hasRank())
    source = sameShapeSource(source);
  if (source) {
    auto sourceType = cast<ShapedType>(source.getType());
    if (!sourceType.hasRank() || sourceType.getRank() != type.getRank())
      return std::nullopt;
    return extentOf(source, dim);
  }
  Operation *op = shaped.getDefiningOp();
  if (!isReadable(op))
    return std::nullopt;
  FaultDomain domain(*this);
  auto reshape = dyn_cast<tensor::ReshapeOp>(op);
  std::optional<Linear> size = reshape
                                   ? elementOf(reshape.getShape(), dim, *this)
                                   : resultExtentOf(op, dim, domain);
  return size ? std::optional(Extent{std::move(*size), shaped}) : std::nullopt;
}

Layout Model::layoutOf(Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  Layout layout{std::nullopt,
                SmallVector<std::optional<Linear>>(type.getRank())};
  llvm::SaveAndRestore deeper(depth, depth + 1);
  Operation *op = depth < deepestChain && isReadable(buffer.getDefiningOp())
                      ? buffer.getDefiningOp()
                      : nullptr;
  FaultDomain domain(*this);
  // A reshape may give a dimension of extent 1 any stride, so no fault is
  // proved from the strides of one.
  if (op && isStridedView(op) &&
      !isa<memref::ExpandShapeOp, memref::CollapseShapeOp>(op)) {
    layout = viewLayoutOf(op, domain);
  } else if (op && sourceOfCast(buffer) &&
             isa<MemRefType>(sourceOfCast(buffer).getType())) {
    layout = layoutOf(sourceOfCast(buffer));
  }

  if (type.getLayout().isIdentity()) {
    layout = contiguousLayoutOf(
        type.getRank(),
        [&](unsigned dim) { return extentOf(buffer, dim).size; }, domain);
  } else if (type.isStrided()) {
    auto [strides, offset] = type.getStridesAndOffset();
    if (ShapedType::isStatic(offset))
      layout.offset = offset;
    for (auto [stride, written] : llvm::zip(layout.strides, strides))
      if (ShapedType::isStatic(written))
        stride = written;
  }
  return layout;
}

std::optional<Extent> Model::allocationOf(Value buffer) {
  buffer = rootOfView(buffer, ViewKind::SameBase, *this, deepestChain);
  Operation *op = buffer.getDefiningOp();
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!isReadable(op) ||
      !isa<memref::AllocOp, memref::AllocaOp, memref::GetGlobalOp>(op) ||
      !type.getLayout().isIdentity())
    return std::nullopt;
  std::optional<Linear> count = Linear(1);
  for (unsigned dim = 0; count && dim < type.getRank(); ++dim)
    count = productOf(*count, extentOf(buffer, dim).size);
  return count ? std::optional(Extent{*count, buffer}) : std::nullopt;
}

} // namespace slicewise::proof
