#include "facts/Footprint.h"

#include "facts/Known.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace slicewise {

Formula DimAccess::isOutside() const {
  std::vector<Formula> faults{lessThan(size, 0), lessThan(first, 0),
                              atMost(extent.size, first)};
  if (last != first)
    faults.push_back(
        allOf({atMost(1, size),
               anyOf({lessThan(last, 0), atMost(extent.size, last)})}));
  return anyOf(std::move(faults));
}

Footprint Footprint::of(const Slice &slice, Model &model) {
  Footprint footprint{
      slice.op, slice.base, static_cast<bool>(slice.inserted), {}, {}};
  for (unsigned dim = 0; dim < slice.rank(); ++dim) {
    Linear first = model.indexOf(slice.offsets[dim]);
    Linear size = model.indexOf(slice.sizes[dim]);
    Linear stride = model.indexOf(slice.strides[dim]);
    std::optional<Linear> reach = productOf(size - 1, stride);
    footprint.accesses.push_back(
        {dim, first, first + reach.value_or(0), size,
         model.extentOf(slice.base, dim), valuesAmong(slice.offsets[dim]),
         valuesAmong({slice.sizes[dim], slice.strides[dim]}), stride,
         reach.has_value()});
    footprint.sizes.push_back(size);
  }
  return footprint;
}

static std::optional<Footprint>
footprintOfTransfer(VectorTransferOpInterface transfer, Model &model) {
  if (transfer.getMask() || isa<vector::MaskOp>(transfer->getParentOp()))
    return std::nullopt;
  Footprint footprint{transfer,
                      transfer.getBase(),
                      isa<vector::TransferWriteOp>(transfer),
                      {},
                      {}};
  for (auto [vectorDim, expr] :
       llvm::enumerate(transfer.getPermutationMap().getResults())) {
    auto dim = dyn_cast<AffineDimExpr>(expr);
    if (!dim || !transfer.isDimInBounds(vectorDim))
      continue;
    // A scalable dimension is at least this long.
    int64_t size = transfer.getVectorType().getDimSize(vectorDim);
    Value index = transfer.getIndices()[dim.getPosition()];
    Linear first = model.indexOf(index);
    footprint.accesses.push_back(
        {dim.getPosition(),
         first,
         first + (size - 1),
         size,
         model.extentOf(footprint.base, dim.getPosition()),
         {index}});
  }
  return footprint;
}

static Footprint footprintOfAffineAccess(Operation *op, Value base,
                                         AffineMap map, ValueRange operands,
                                         Model &model) {
  Footprint footprint{op, base, isa<affine::AffineStoreOp>(op), {}, {}};
  for (auto [dim, index] : llvm::enumerate(model.resultsOf(map, operands))) {
    AffineExpr expr = map.getResult(dim);
    DimAccess access{dim, index, index, 1, model.extentOf(base, dim), {}};
    for (auto [position, operand] : llvm::enumerate(operands))
      if (position < map.getNumDims()
              ? expr.isFunctionOfDim(position)
              : expr.isFunctionOfSymbol(position - map.getNumDims()))
        access.start.push_back(operand);
    footprint.accesses.push_back(std::move(access));
  }
  return footprint;
}

std::optional<Footprint> Footprint::ofAccess(Operation *op, Model &model) {
  auto ofElement = [&](Value base, ValueRange indices, bool writes) {
    Footprint footprint{op, base, writes, {}, {}};
    for (auto [dim, value] : llvm::enumerate(indices)) {
      Linear index = model.indexOf(value);
      footprint.accesses.push_back(
          {dim, index, index, 1, model.extentOf(base, dim), {value}});
    }
    return footprint;
  };
  return TypeSwitch<Operation *, std::optional<Footprint>>(op)
      .Case<memref::LoadOp, memref::StoreOp, memref::AtomicRMWOp,
            memref::GenericAtomicRMWOp>([&](auto access) {
        return ofElement(access.getMemref(), access.getIndices(),
                         !isa<memref::LoadOp>(op));
      })
      .Case<affine::AffineLoadOp, affine::AffineStoreOp>([&](auto access) {
        return footprintOfAffineAccess(op, access.getMemRef(),
                                       access.getAffineMap(),
                                       access.getMapOperands(), model);
      })
      .Case([&](tensor::ExtractOp read) {
        return ofElement(read.getTensor(), read.getIndices(), false);
      })
      .Case([&](tensor::InsertOp write) {
        return ofElement(write.getDest(), write.getIndices(), true);
      })
      .Case<vector::TransferReadOp, vector::TransferWriteOp>(
          [&](VectorTransferOpInterface transfer) {
            return footprintOfTransfer(transfer, model);
          })
      .Default([](Operation *) { return std::nullopt; });
}

std::optional<Footprint> Footprint::ofReinterpretation(Operation *op,
                                                       Model &model) {
  auto view = dyn_cast<memref::ReinterpretCastOp>(op);
  if (!view)
    return std::nullopt;
  OpFoldResult offset = view.getMixedOffsets().front();
  Linear start = model.indexOf(offset);
  std::optional<Extent> allocation = model.allocationOf(view.getSource());
  // The offset counts from the start of the allocation, wherever that is.
  bool startsBefore = model.variables.surely(lessThan(start, 0));
  bool isInSight = allocation.has_value();
  if (!isInSight && !startsBefore)
    return std::nullopt;
  if (!isInSight)
    allocation = {model.variables.addUnknown({Integer(0), {}}, false),
                  view.getSource()};
  Footprint footprint{op, view.getSource(), false, {}, {}};
  DimAccess access{std::nullopt,       start, start, 1, *allocation,
                   valuesAmong(offset)};
  llvm::append_range(access.length, view.getSizes());
  llvm::append_range(access.length, view.getStrides());
  for (auto [sizeEntry, stride] :
       llvm::zip(view.getMixedSizes(), view.getMixedStrides())) {
    Linear size = footprint.sizes.emplace_back(model.indexOf(sizeEntry));
    std::optional<Linear> reach = productOf(size - 1, model.indexOf(stride));
    access.isLastKnown &= reach.has_value();
    if (!reach)
      continue;
    access.first = access.first + model.variables.minOf({*reach, 0});
    access.last = access.last + model.variables.maxOf({*reach, 0});
  }
  access.isLastKnown &= isInSight;
  if (!access.isLastKnown)
    access.first = access.last = start;
  footprint.accesses.push_back(std::move(access));
  return footprint;
}

ProofGoal Footprint::accuse(const DimAccess &access,
                            const Variables &variables) const {
  ProofGoal goal{op, {base}, sizes, access.isOutside(), {}};
  llvm::append_range(goal.involved, access.start);
  // No length mends a wrong start.
  if (!variables.surely(anyOf({lessThan(access.first, 0),
                               atMost(access.extent.size, access.first)})))
    for (Value value : access.length)
      if (constantOf(value) != 1)
        goal.involved.push_back(value);
  return goal;
}

Proof Footprint::prove(const DimAccess &access, Model &model) const {
  return model.variables.surely(negated(access.isOutside()))
             ? Proof{Verdict::Inside}
             : slicewise::prove(accuse(access, model.variables), model);
}

std::pair<Proof, const DimAccess *> Footprint::prove(Model &model) const {
  Verdict verdict = Verdict::Inside;
  for (const DimAccess &access : accesses) {
    Proof proof = prove(access, model);
    if (proof.verdict == Verdict::Outside)
      return {std::move(proof), &access};
    if (proof.verdict == Verdict::Unknown || !access.isLastKnown)
      verdict = Verdict::Unknown;
  }
  return {Proof{verdict}, nullptr};
}

} // namespace slicewise
