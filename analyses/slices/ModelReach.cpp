#include "slices/Model.h"

#include "reading/StandIns.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise {

bool Model::isFunction(Operation *op) const {
  return isa<FunctionOpInterface, ModuleOp>(op) ||
         (isOpaque(op) && map.syntax().isFunctionLike(map.statementOf(op)));
}

void Model::addUnreadableCondition(Reach &reach) {
  reach.conditions.push_back(atMost(
      1, variables.addUnknown({Integer(0), Integer(1)}, /*varies=*/true)));
  reach.hasUnreadableCondition = true;
}

void Model::addCondition(Value flag, bool holds, Reach &reach) {
  Formula condition = conditionOf(flag);
  condition.forEachSum([&](const Linear &sum) {
    for (const auto &term : sum.terms)
      reach.hasUnreadableCondition |= unreadableFlags.contains(term.first);
  });
  reach.conditions.push_back(holds ? condition : negated(condition));
}

void Model::addLoop(Operation *op, Value variable, const Linear &low,
                    const Linear &high, const Linear &step, Reach &reach) {
  bool hasKnownStep = step.terms.empty() && step.constant > 0;
  Integer stride = hasKnownStep ? step.constant : Integer(1);
  Variable trip = variables.addChoice(high - low, stride);
  Loop loop{op, variable, trip, low + scaled(Linear::of(trip), stride),
            std::nullopt};
  if (hasKnownStep)
    loop.lastTrip = variables.floorDiv(high - low - 1, stride);
  reach.conditions.push_back(
      allOf({atMost(0, Linear::of(trip)), lessThan(loop.value, high)}));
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

void Model::enterRegion(Region &region, Reach &reach) {
  Operation *op = region.getParentOp();
  bool isFirst = region.getRegionNumber() == 0;
  if (!isReadable(op))
    return addUnreadableCondition(reach);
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
    return reach.conditions.push_back(isFirst ? condition : negated(condition));
  }
  if (auto choice = dyn_cast<scf::IndexSwitchOp>(op)) {
    std::vector<Formula> cases;
    for (int64_t number : choice.getCases())
      cases.push_back(equals(indexOf(choice.getArg()), number));
    return reach.conditions.push_back(
        isFirst ? negated(anyOf(cases)) : cases[region.getRegionNumber() - 1]);
  }
  if (!isa<scf::ExecuteRegionOp, scf::InParallelOp, memref::AllocaScopeOp>(
          op) &&
      !enterLoop(op, reach))
    addUnreadableCondition(reach);
}

/// A block that is not the first of its region.
void Model::enterBlock(Block *block, Reach &reach) {
  Block *predecessor = block->getSinglePredecessor();
  Operation *jump =
      predecessor && depth < deepestChain ? &predecessor->back() : nullptr;
  bool isKnownJump =
      isReadable(jump) && isa<cf::BranchOp, cf::CondBranchOp>(jump);
  reach = isKnownJump ? reachOf(jump) : reachOf(&block->getParent()->front());
  if (isKnownJump && isa<cf::CondBranchOp>(jump))
    addCondition(jump->getOperand(0), jump->getSuccessor(0) == block, reach);
  else if (block->hasNoPredecessors() &&
           llvm::none_of(*block->getParent(), hasStandIn))
    reach.conditions.push_back(anyOf({}));
  else if (!isKnownJump)
    addUnreadableCondition(reach);
}

const Reach &Model::reachOf(Block *block) {
  if (auto known = reaches.find(block); known != reaches.end())
    return known->second;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  Reach reach;
  if (!block->isEntryBlock()) {
    enterBlock(block, reach);
  } else if (!isFunction(block->getParentOp())) {
    reach = reachOf(block->getParentOp());
    enterRegion(*block->getParent(), reach);
  }
  return reaches.try_emplace(block, std::move(reach)).first->second;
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
    addUnreadableCondition(reach);
  for (Operation *assertion :
       llvm::to_vector(earlier.take_back(mostAssertions))) {
    addCondition(assertion->getOperand(0), /*holds=*/true, reach);
    bool varies = false;
    reach.conditions.back().forEachSum(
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
