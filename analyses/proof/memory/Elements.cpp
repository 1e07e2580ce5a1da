#include "proof/memory/Elements.h"

#include "proof/memory/Views.h"
#include "support/Limits.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace slicewise::proof {

std::optional<Footprint> footprintOn(Operation *op, Value operand, bool writes,
                                     Model &model) {
  if (!model.isReadable(op) ||
      !isa<MemRefType, RankedTensorType>(operand.getType()))
    return std::nullopt;
  if (isa<memref::CopyOp>(op))
    return Footprint::ofWhole(op, operand, writes, model);
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    Footprint whole = Footprint::ofWhole(op, operand, writes, model);
    for (auto [other, map] :
         llvm::zip(op->getOperands(), structured.getIndexingMapsArray())) {
      whole.isUpperBound |= other == operand && !map.isProjectedPermutation();
      if (other != operand && isa<MemRefType>(other.getType()))
        whole.sizes.append(Footprint::ofWhole(op, other, false, model).sizes);
    }
    return whole;
  }
  std::optional<Footprint> access = Footprint::ofAccess(op, model);
  return access && access->base == operand ? access : std::nullopt;
}

/// Returns `sum` plus each index times its weight, or nullopt if a needed term
/// is unknown or not linear.
static std::optional<Linear>
weightedSum(std::optional<Linear> sum, ArrayRef<Linear> indices,
            ArrayRef<std::optional<Linear>> weights) {
  for (auto [index, weight] : llvm::zip(indices, weights)) {
    if (index == 0)
      continue;
    std::optional<Linear> term = weight ? productOf(index, *weight) : weight;
    sum = sum && term ? std::optional(*sum + *term) : std::nullopt;
  }
  return sum;
}

using Indices = std::vector<Linear>;

/// Maps the indices of a view's element to those in the view's source. Returns
/// nullopt if the op is not a supported view, or if the mapping is not linear.
static std::optional<Indices>
inSource(Operation *op, const Indices &indices,
         llvm::function_ref<Linear(const Linear &)> inTrip, Model &model) {
  Indices lifted;
  auto extent = [&](Value shaped, int64_t dim) {
    return inTrip(model.extentOf(shaped, dim).size);
  };
  if (isa<memref::CastOp, memref::AssumeAlignmentOp>(op))
    return isa<MemRefType>(op->getOperand(0).getType()) ? std::optional(indices)
                                                        : std::nullopt;
  if (auto expand = dyn_cast<memref::ExpandShapeOp>(op)) {
    for (const ReassociationIndices &group : expand.getReassociationIndices()) {
      std::optional<Linear> index = Linear();
      for (int64_t dim : group)
        if (index)
          index = weightedSum(indices[dim], *index, {extent(expand, dim)});
      if (!index)
        return std::nullopt;
      lifted.push_back(*index);
    }
    return lifted;
  }
  if (auto collapse = dyn_cast<memref::CollapseShapeOp>(op)) {
    lifted.resize(collapse.getSrcType().getRank());
    for (auto [index, group] :
         llvm::zip(indices, collapse.getReassociationIndices())) {
      Linear rest = index;
      for (int64_t dim : llvm::reverse(llvm::drop_begin(group))) {
        std::optional<Integer> size =
            extent(collapse.getSrc(), dim).asConstant();
        if (!size || *size <= 0)
          return std::nullopt;
        Linear quotient = model.variables.floorDiv(rest, *size);
        lifted[dim] = rest - scaled(quotient, *size);
        rest = quotient;
      }
      lifted[group.front()] = rest;
    }
    return lifted;
  }
  std::optional<Slice> view = Slice::of(op);
  std::optional<SmallVector<unsigned>> kept =
      view && view->kind == Slice::Kind::Subview ? view->keptDims()
                                                 : std::nullopt;
  if (!view || !kept)
    return std::nullopt;
  for (OpFoldResult offset : view->offsets)
    lifted.push_back(inTrip(model.indexOf(offset)));
  for (auto [index, dim] : llvm::zip(indices, *kept)) {
    std::optional<Linear> sum = weightedSum(
        lifted[dim], index, {inTrip(model.indexOf(view->strides[dim]))});
    if (!sum)
      return std::nullopt;
    lifted[dim] = *sum;
  }
  return lifted;
}

std::optional<TouchedElement> TouchedElement::of(const Footprint &footprint,
                                                 Model &model,
                                                 Substitution *inTrip) {
  auto at = [&](const Linear &sum) { return inTrip ? (*inTrip)(sum) : sum; };
  TouchedElement element{footprint.base};
  std::vector<Formula> parts;
  for (const DimAccess &access : footprint.accesses) {
    Linear size = at(access.size);
    Linear &step = element.steps.emplace_back();
    if (size != 1) {
      step = Linear::of(element.choices.emplace_back(
          model.variables.addChoice(size, Integer(1))));
      parts.push_back(allOf({atMost(0, step), lessThan(step, size)}));
    }
    std::optional<Linear> index =
        weightedSum(at(access.first), step, {at(access.stride)});
    if (!index)
      return std::nullopt;
    if (access.isCutAtEnd)
      parts.push_back(lessThan(*index, at(access.extent.size)));
    element.indices.push_back(std::move(*index));
  }
  element.exists = allOf(std::move(parts));

  for (unsigned step = 0; step < limits::maxElementViewChain; ++step) {
    Operation *op = element.base.getDefiningOp();
    if (!model.isReadable(op))
      break;
    if (auto view = dyn_cast<memref::ReinterpretCastOp>(op)) {
      std::optional<Linear> address = weightedSum(
          at(model.indexOf(view.getMixedOffsets().front())), element.indices,
          llvm::map_to_vector(view.getMixedStrides(), [&](OpFoldResult stride) {
            return std::optional(at(model.indexOf(stride)));
          }));
      if (address) {
        element.base = rootOfView(view, ViewKind::SameBase, model);
        element.indices = {*address};
        element.isAddress = true;
      }
      break;
    }
    std::optional<Indices> lifted = inSource(op, element.indices, at, model);
    if (!lifted)
      break;
    element.base = op->getOperand(0);
    element.indices = std::move(*lifted);
  }
  return element;
}

static bool isSameBuffer(Value a, Value b) {
  auto first = a.getDefiningOp<memref::GetGlobalOp>();
  auto second = b.getDefiningOp<memref::GetGlobalOp>();
  return a == b || (first && second && a.getType() == b.getType() &&
                    first.getNameAttr() == second.getNameAttr());
}

std::optional<Formula> TouchedElement::isSameAs(const TouchedElement &other,
                                                Model &model) const {
  if (!isSameBuffer(base, other.base))
    return std::nullopt;
  if (isAddress && !other.isAddress)
    return other.isSameAs(*this, model);
  if (isAddress != other.isAddress) {
    Layout layout = model.layoutOf(base);
    std::optional<Linear> address =
        weightedSum(layout.offset, indices, layout.strides);
    return address ? std::optional(equals(*address, other.indices.front()))
                   : std::nullopt;
  }
  std::vector<Formula> parts;
  for (auto [own, others] : llvm::zip(indices, other.indices))
    parts.push_back(equals(own, others));
  return allOf(std::move(parts));
}

Variable addFreeChoice(Variables &variables) {
  return variables.addChoice(variables.addUnknown({}, /*varies=*/false),
                             Integer(1));
}

void forgetEndedLoops(const PathCondition &path, Substitution &substitute,
                      Variables &variables) {
  for (const Guard &assumption : path.assumptions)
    for (const auto &term : assumption.holds.sum.terms)
      if (variables.kindOf(term.first) == Variables::Kind::Choice &&
          llvm::none_of(path.loops, [&](const Loop &loop) {
            return loop.trip == term.first;
          }))
        substitute.set(term.first, variables.addUnknown({Integer(0), {}},
                                                        /*varies=*/true));
}

OtherRun::OtherRun(const PathCondition &path, size_t firstLoop,
                   const Linear &trip, Variables &variables)
    : substitute(variables) {
  ArrayRef<Loop> loops = ArrayRef(path.loops).drop_front(firstLoop);
  forgetEndedLoops(path, substitute, variables);
  std::vector<Formula> parts;
  for (const Loop &loop : loops) {
    if (&loop != loops.begin() && loop.lastTrip == Linear()) {
      substitute.set(loop.trip, 0);
      continue;
    }
    Linear twin =
        &loop == loops.begin()
            ? trip
            : Linear::of(choices.emplace_back(variables.addChoice(
                  loop.lastTrip ? substitute(*loop.lastTrip) + 1 : Linear(1),
                  Integer(1))));
    // With an unknown step, only the first trip is exact.
    if (!loop.lastTrip)
      parts.push_back(equals(twin, 0));
    substitute.set(loop.trip, std::move(twin));
  }
  for (const Guard &guard :
       llvm::drop_begin(path.conditions, loops.front().guard))
    parts.push_back(substitute(guard.holds));
  runs = allOf(std::move(parts));
}

} // namespace slicewise::proof
