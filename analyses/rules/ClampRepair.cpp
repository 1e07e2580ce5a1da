#include "rules/ClampRepair.h"

#include "rewriting/Clamp.h"
#include "rewriting/SliceRewrites.h"
#include "slices/Known.h"
#include "slices/Prover.h"

#include "mlir/Interfaces/DestinationStyleOpInterface.h"

using namespace mlir;

namespace slicewise {

/// A slice, or what was computed into one.
static bool isTile(Value value) {
  for (unsigned step = 0; step < 16 && !Slice::of(value.getDefiningOp());
       ++step)
    if (auto styled = value.getDefiningOp<DestinationStyleOpInterface>())
      value = styled.getTiedOpOperand(cast<OpResult>(value))->get();
  std::optional<Slice> slice = Slice::of(value.getDefiningOp());
  return slice && !slice->inserted;
}

void offerClamp(Report &report, const Slice &slice, unsigned dim,
                Checker &checker) {
  std::optional<int64_t> stride = constantOf(slice.strides[dim]);
  if (!checker.wantsProofs() || !stride || *stride <= 0)
    return;
  Model &model = checker.model;
  Linear first = model.indexOf(slice.offsets[dim]);
  Linear extent = model.extentOf(slice.base, dim).size;
  // No size mends a slice that starts outside.
  if (!neverHolds(anyOf({lessThan(first, 0), atMost(extent, first),
                         lessThan(model.indexOf(slice.sizes[dim]), 0)}),
                  model.reachOf(slice.op), model.variables))
    return;

  Scope scope = slice.inserted ? checker.scopeOf(slice.op)
                               : checker.scopeWithUsers(slice.op);
  ClampedDimension clamped{dim, *stride, std::nullopt, true};
  if (std::optional<Integer> known = extent.asConstant();
      known && *known <= INT64_MAX)
    clamped.extent = static_cast<int64_t>(*known);
  for (Operation *user : scope.users)
    for (Value operand : user->getOperands())
      if (auto type = dyn_cast<ShapedType>(operand.getType());
          type && !Slice::of(user))
        clamped.usersTakeOnlyTiles &=
            !type.hasRank() || type.getRank() == 0 || isTile(operand);
  checker.offerRepair(
      report, "Clamp size to the remaining extent", scope,
      onSlice([&](const Slice &clone, PatternRewriter &rewriter) {
        return clampSize(clone, clamped, rewriter);
      }));
}

} // namespace slicewise
