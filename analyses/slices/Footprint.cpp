#include "slices/Footprint.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace slicewise {

Formula Stretch::isOutside() const {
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
    std::optional<Linear> reach =
        productOf(size - 1, model.indexOf(slice.strides[dim]));
    footprint.stretches.push_back({dim, first, first + reach.value_or(0), size,
                                   model.extentOf(slice.base, dim),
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
    Linear first = model.indexOf(transfer.getIndices()[dim.getPosition()]);
    footprint.stretches.push_back(
        {dim.getPosition(), first, first + (size - 1), size,
         model.extentOf(footprint.base, dim.getPosition())});
  }
  return footprint;
}

std::optional<Footprint> Footprint::ofAccess(Operation *op, Model &model) {
  auto ofElement = [&](Value base, ArrayRef<Linear> indices, bool writes) {
    Footprint footprint{op, base, writes, {}, {}};
    for (auto [dim, index] : llvm::enumerate(indices))
      footprint.stretches.push_back(
          {dim, index, index, 1, model.extentOf(base, dim)});
    return footprint;
  };
  auto indicesOf = [&](ValueRange values) {
    return llvm::map_to_vector(
        values, [&](Value value) { return model.indexOf(value); });
  };
  return TypeSwitch<Operation *, std::optional<Footprint>>(op)
      .Case<memref::LoadOp, memref::StoreOp, memref::AtomicRMWOp,
            memref::GenericAtomicRMWOp>([&](auto access) {
        return ofElement(access.getMemref(), indicesOf(access.getIndices()),
                         !isa<memref::LoadOp>(op));
      })
      .Case<affine::AffineLoadOp, affine::AffineStoreOp>([&](auto access) {
        return ofElement(
            access.getMemRef(),
            model.resultsOf(access.getAffineMap(), access.getMapOperands()),
            isa<affine::AffineStoreOp>(op));
      })
      .Case([&](tensor::ExtractOp read) {
        return ofElement(read.getTensor(), indicesOf(read.getIndices()), false);
      })
      .Case([&](tensor::InsertOp write) {
        return ofElement(write.getDest(), indicesOf(write.getIndices()), true);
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
  std::optional<Extent> allocation =
      view ? model.allocationOf(view.getSource()) : std::nullopt;
  if (!allocation)
    return std::nullopt;
  Footprint footprint{op, allocation->origin, false, {}, {}};
  Linear first = model.indexOf(view.getMixedOffsets().front());
  Linear last = first;
  for (auto [sizeEntry, stride] :
       llvm::zip(view.getMixedSizes(), view.getMixedStrides())) {
    Linear size = footprint.sizes.emplace_back(model.indexOf(sizeEntry));
    std::optional<Linear> reach = productOf(size - 1, model.indexOf(stride));
    if (!reach)
      return std::nullopt;
    first = first + model.variables.minOf({*reach, 0});
    last = last + model.variables.maxOf({*reach, 0});
  }
  footprint.stretches.push_back({std::nullopt, first, last, 1, *allocation});
  return footprint;
}

std::pair<Proof, const Stretch *> Footprint::prove(Model &model) const {
  Verdict verdict = Verdict::Inside;
  for (const Stretch &stretch : stretches) {
    Formula fault = stretch.isOutside();
    // Most are inside at a glance, and need not know what leads to them.
    Proof proof = model.variables.surely(negated(fault))
                      ? Proof{Verdict::Inside}
                      : slicewise::prove({model.reachOf(op), sizes, fault, {}},
                                         model.variables);
    if (proof.verdict == Verdict::Outside)
      return {std::move(proof), &stretch};
    if (proof.verdict == Verdict::Unknown || !stretch.isLastKnown)
      verdict = Verdict::Unknown;
  }
  return {Proof{verdict}, nullptr};
}

std::vector<CoveredRange> Footprint::ranges(const Variables &variables) const {
  auto narrow = [](const std::optional<Integer> &number) {
    return number && *number > INT64_MIN && *number <= INT64_MAX
               ? static_cast<int64_t>(*number)
               : CoveredRange::unknown;
  };
  std::vector<CoveredRange> covered;
  for (const Stretch &stretch : stretches) {
    Interval first = variables.rangeOf(stretch.first);
    Interval last =
        stretch.isLastKnown ? variables.rangeOf(stretch.last) : Interval();
    covered.push_back(
        {narrow(std::min(first.low, last.low)),
         narrow(first.high && last.high
                    ? std::optional(std::max(*first.high, *last.high) + 1)
                    : std::nullopt),
         narrow(stretch.extent.size.asConstant())});
  }
  return covered;
}

} // namespace slicewise
