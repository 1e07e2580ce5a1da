#include "slices/Model.h"

#include "reading/StandIns.h"
#include "slices/Gpu.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise {

Formula Reach::holds() const {
  std::vector<Formula> parts;
  for (const Guard &guard : llvm::concat<const Guard>(conditions, assumptions))
    parts.push_back(guard.holds);
  return allOf(std::move(parts));
}

bool Model::isFunction(Operation *op) const {
  return isa<FunctionOpInterface, ModuleOp>(op) ||
         (isOpaque(op) && map.syntax().isFunctionLike(map.statementOf(op)));
}

Operation *Model::functionAround(Operation *op) const {
  do
    op = op->getParentOp();
  while (!isFunction(op));
  return op;
}

bool Model::isRegionArgument(Value value) const {
  Operation *op = value.getDefiningOp();
  return !op || (isStandIn(op) && !map.isWritten(op) &&
                 isStandIn(op->getParentOp()) && op->getNumOperands() == 0);
}

Value Model::namesakeOutside(Value argument) const {
  Operation *op = argument.getDefiningOp();
  return op ? map.lookUp(map.nameOf(argument), op->getParentOp()) : Value();
}

bool Model::isInput(Value value) const {
  Block *block = value.getParentBlock();
  return isRegionArgument(value) && block->isEntryBlock() &&
         isFunction(block->getParentOp());
}

Value Model::conditionOfBody(Operation *whileLoop) const {
  Block *before = cast<scf::WhileOp>(whileLoop).getBeforeBody();
  auto test =
      before->empty() ? nullptr : dyn_cast<scf::ConditionOp>(before->back());
  return isReadable(test) ? test.getCondition() : Value();
}

void Model::addUnreadableCondition(Cause cause, Reach &reach) {
  reach.conditions.push_back(
      {atMost(1,
              variables.addUnknown({Integer(0), Integer(1)}, /*varies=*/true)),
       cause});
  reach.hasUnreadableCondition = true;
}

void Model::addCondition(Value flag, bool holds, Reach &reach) {
  Formula condition = conditionOf(flag);
  condition.forEachSum([&](const Linear &sum) {
    for (const auto &term : sum.terms)
      reach.hasUnreadableCondition |= unreadableFlags.contains(term.first);
  });
  reach.conditions.push_back({holds ? condition : negated(condition), flag});
}

void Model::addLoop(Operation *op, Value variable, const Linear &low,
                    const Linear &high, const Linear &step, Reach &reach) {
  bool hasKnownStep = step.terms.empty() && step.constant > 0;
  Integer stride = hasKnownStep ? step.constant : Integer(1);
  Block *body = variable.getParentBlock();
  // If the last step wraps around, the loop goes on from below.
  if (step != 1 && !fits(high - 1 + step, variable.getType()) &&
      !(hasKnownStep &&
        fits(low + scaled(variables.ceilDiv(high - low, stride), stride),
             variable.getType())))
    return addUnreadableCondition(body, reach);
  Variable trip = variables.addChoice(high - low, stride);
  Loop loop{op,   variable,    trip, low + scaled(Linear::of(trip), stride),
            step, std::nullopt};
  if (hasKnownStep)
    loop.lastTrip = variables.floorDiv(high - low - 1, stride);
  reach.conditions.push_back(
      {allOf({atMost(0, Linear::of(trip)), lessThan(loop.value, high)}), body});
  reach.loops.push_back(std::move(loop));
}

/// Returns false if the op is no loop whose trips are known.
bool Model::enterLoop(Operation *op, Reach &reach) {
  if (auto loop = dyn_cast<affine::AffineForOp>(op)) {
    addLoop(op, loop.getInductionVar(),
            variables.maxOf(resultsOf(loop.getLowerBoundMap(),
                                      loop.getLowerBoundOperands())),
            variables.minOf(resultsOf(loop.getUpperBoundMap(),
                                      loop.getUpperBoundOperands())),
            loop.getStepAsInt(), reach);
    return true;
  }
  if (auto loop = dyn_cast<affine::AffineParallelOp>(op)) {
    for (auto [dim, variable] : llvm::enumerate(loop.getIVs()))
      addLoop(op, variable,
              variables.maxOf(resultsOf(loop.getLowerBoundMap(dim),
                                        loop.getLowerBoundsOperands())),
              variables.minOf(resultsOf(loop.getUpperBoundMap(dim),
                                        loop.getUpperBoundsOperands())),
              loop.getSteps()[dim], reach);
    return true;
  }
  if (!isa<scf::ForOp, scf::ForallOp, scf::ParallelOp>(op))
    return false;
  auto loop = cast<LoopLikeOpInterface>(op);
  if (auto counted = dyn_cast<scf::ForOp>(op);
      counted && counted.getUnsignedCmp() &&
      !variables.surely(allOf({atMost(0, indexOf(counted.getLowerBound())),
                               atMost(0, indexOf(counted.getUpperBound()))})))
    return false;
  SmallVector<Value> inductionVariables = *loop.getLoopInductionVars();
  SmallVector<OpFoldResult> lows = *loop.getLoopLowerBounds();
  SmallVector<OpFoldResult> highs = *loop.getLoopUpperBounds();
  SmallVector<OpFoldResult> steps = *loop.getLoopSteps();
  for (auto [variable, low, high, step] :
       llvm::zip(inductionVariables, lows, highs, steps))
    addLoop(op, variable, indexOf(low), indexOf(high), indexOf(step), reach);
  return true;
}

/// For an op that runs its body once for each point of a space, whether that
/// has any.
std::optional<Formula> Model::hasIterations(Operation *op) {
  std::vector<Formula> parts;
  auto addExtentsOf = [&](Value value) {
    if (auto type = dyn_cast<ShapedType>(value.getType());
        type && type.hasRank())
      for (unsigned dim = 0; dim < type.getRank(); ++dim)
        parts.push_back(atMost(1, extentOf(value, dim).size));
  };
  if (isa<linalg::LinalgOp>(op)) {
    llvm::for_each(op->getOperands(), addExtentsOf);
  } else if (isa<tensor::GenerateOp>(op)) {
    addExtentsOf(op->getResult(0));
  } else if (auto pad = dyn_cast<tensor::PadOp>(op)) {
    addExtentsOf(pad.getResult());
    std::vector<Formula> pads;
    for (const auto &amounts : {pad.getMixedLowPad(), pad.getMixedHighPad()})
      for (OpFoldResult amount : amounts)
        pads.push_back(atMost(1, indexOf(amount)));
    parts.push_back(anyOf(std::move(pads)));
  } else {
    for (Value size : launchSizesOf(op))
      parts.push_back(atMost(1, indexOf(size)));
    if (parts.empty())
      return std::nullopt;
  }
  return allOf(std::move(parts));
}

void Model::enterRegion(Region &region, Reach &reach) {
  Operation *op = region.getParentOp();
  bool isFirst = region.getRegionNumber() == 0;
  Block *entry = &region.front();
  if (!isReadable(op))
    return addUnreadableCondition(entry, reach);
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return addCondition(branch.getCondition(), isFirst, reach);
  if (auto branch = dyn_cast<affine::AffineIfOp>(op)) {
    IntegerSet set = branch.getIntegerSet();
    std::vector<Formula> constraints;
    for (auto [expr, isEquality] :
         llvm::zip(set.getConstraints(), set.getEqFlags()))
      constraints.push_back((isEquality ? equals : atMost)(
          0, evaluate(expr, set.getNumDims(), op->getOperands())));
    Formula condition = allOf(std::move(constraints));
    return reach.conditions.push_back(
        {isFirst ? condition : negated(condition), entry});
  }
  if (auto choice = dyn_cast<scf::IndexSwitchOp>(op)) {
    std::vector<Formula> cases;
    for (int64_t number : choice.getCases())
      cases.push_back(equals(indexOf(choice.getArg()), number));
    return reach.conditions.push_back(
        {isFirst ? negated(anyOf(cases)) : cases[region.getRegionNumber() - 1],
         entry});
  }
  if (isa<scf::ExecuteRegionOp, scf::InParallelOp, memref::AllocaScopeOp>(op) ||
      enterLoop(op, reach))
    return;
  // The iterations of these are not followed, but whether there is one is.
  if (isa<scf::WhileOp>(op) && (isFirst || conditionOfBody(op))) {
    if (!isFirst)
      addCondition(conditionOfBody(op), /*holds=*/true, reach);
    return addUnreadableCondition(nullptr, reach);
  }
  if (std::optional<Formula> isNotEmpty = hasIterations(op)) {
    reach.conditions.push_back({std::move(*isNotEmpty), entry});
    return addUnreadableCondition(nullptr, reach);
  }
  addUnreadableCondition(entry, reach);
}

/// A block that is not the first of its region.
void Model::enterBlock(Block *block, Reach &reach) {
  Region *region = block->getParent();
  Block *dominator = branches.dominatorOf(block);
  reach = dominator->empty() ? reachOf(dominator) : reachOf(&dominator->back());
  // Each block has a copy, so a long chain of branches would cost its square.
  constexpr size_t mostConditions = 64;
  if (const Reach &first = reachOf(&region->front());
      reach.conditions.size() > first.conditions.size() + mostConditions) {
    reach = first;
    return addUnreadableCondition(region, reach);
  }
  if (branches.alwaysFollowsDominator(block))
    return;
  bool hasAllEdges = branches.hasAllEdges(region);
  if (hasAllEdges && block->getSinglePredecessor() == dominator &&
      isa<cf::CondBranchOp>(dominator->back()) &&
      isReadable(&dominator->back()))
    addCondition(dominator->back().getOperand(0),
                 dominator->getSuccessor(0) == block, reach);
  else if (hasAllEdges && !branches.isInTree(block) &&
           llvm::none_of(*region, hasStandIn))
    reach.conditions.push_back({anyOf({}), block});
  else
    addUnreadableCondition(block, reach);
}

const Reach &Model::reachOf(Block *block) {
  if (auto known = reaches.find(block); known != reaches.end())
    return known->second;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  // From the top down, since there may be too many dominators to recurse.
  SmallVector<Block *> open{block};
  while (!open.back()->isEntryBlock() &&
         !reaches.contains(branches.dominatorOf(open.back())))
    open.push_back(branches.dominatorOf(open.back()));
  for (Block *each : llvm::reverse(open)) {
    Reach reach;
    if (!each->isEntryBlock()) {
      enterBlock(each, reach);
    } else if (!isFunction(each->getParentOp())) {
      reach = reachOf(each->getParentOp());
      enterRegion(*each->getParent(), reach);
    }
    reaches.try_emplace(each, std::move(reach));
  }
  return reaches.at(block);
}

Reach Model::reachOf(Operation *op) {
  Reach reach = reachOf(op->getBlock());
  auto [entry, isNew] = assertions.try_emplace(op->getBlock());
  if (isNew)
    for (cf::AssertOp assertion : op->getBlock()->getOps<cf::AssertOp>())
      if (isReadable(assertion))
        entry->second.push_back(assertion);
  // Generated code may assert thousands of things; the latest matter most.
  constexpr size_t mostAssertions = 8;
  ArrayRef<Operation *> earlier = entry->second;
  earlier = earlier.take_front(
      llvm::partition_point(
          earlier, [&](Operation *each) { return each->isBeforeInBlock(op); }) -
      earlier.begin());
  if (earlier.size() > mostAssertions)
    addUnreadableCondition(nullptr, reach);
  for (Operation *assertion :
       llvm::to_vector(earlier.take_back(mostAssertions))) {
    addCondition(assertion->getOperand(0), /*holds=*/true, reach);
    reach.assertions.push_back(assertion);
    bool varies = false;
    reach.conditions.back().holds.forEachSum(
        [&](const Linear &sum) { varies |= variables.varies(sum); });
    if (!varies && isFunction(op->getParentOp()) &&
        op->getBlock()->isEntryBlock()) {
      reach.assumptions.push_back(std::move(reach.conditions.back()));
      reach.conditions.pop_back();
    }
  }
  return reach;
}

} // namespace slicewise
