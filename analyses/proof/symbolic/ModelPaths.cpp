#include "proof/control/Regions.h"
#include "proof/symbolic/Model.h"

#include "parse/StandIns.h"
#include "proof/control/CountedLoops.h"
#include "support/Limits.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise::proof {

using namespace parse;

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

void Model::addUnreadableCondition(Cause cause, PathCondition &path) {
  path.conditions.push_back(
      {atMost(1,
              variables.addUnknown({Integer(0), Integer(1)}, /*varies=*/true)),
       cause});
  path.hasUnreadableCondition = true;
}

void Model::addCondition(Value flag, bool holds, PathCondition &path) {
  Formula condition = conditionOf(flag);
  condition.forEachSum([&](const Linear &sum) {
    for (const auto &term : sum.terms)
      path.hasUnreadableCondition |= unreadableFlags.contains(term.first);
  });
  path.conditions.push_back({holds ? condition : negated(condition), flag});
}

/// Returns the condition under which a linalg op or a tensor.pad runs its body
/// at least once. It is nullopt for any other op.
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
  } else if (auto pad = dyn_cast<tensor::PadOp>(op)) {
    addExtentsOf(pad.getResult());
    std::vector<Formula> pads;
    for (const auto &amounts : {pad.getMixedLowPad(), pad.getMixedHighPad()})
      for (OpFoldResult amount : amounts)
        pads.push_back(atMost(1, indexOf(amount)));
    parts.push_back(anyOf(std::move(pads)));
  } else {
    return std::nullopt;
  }
  return allOf(std::move(parts));
}

void Model::enterRegion(Region &region, PathCondition &path) {
  Operation *op = region.getParentOp();
  bool isFirst = region.getRegionNumber() == 0;
  Block *entry = &region.front();
  if (!isReadable(op))
    return addUnreadableCondition(entry, path);
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return addCondition(branch.getCondition(), isFirst, path);
  if (auto branch = dyn_cast<affine::AffineIfOp>(op)) {
    IntegerSet set = branch.getIntegerSet();
    std::vector<Formula> constraints;
    for (auto [expr, isEquality] :
         llvm::zip(set.getConstraints(), set.getEqFlags()))
      constraints.push_back((isEquality ? equals : atMost)(
          0, evaluate(expr, set.getNumDims(), op->getOperands())));
    Formula condition = allOf(std::move(constraints));
    return path.conditions.push_back(
        {isFirst ? condition : negated(condition), entry});
  }
  if (auto choice = dyn_cast<scf::IndexSwitchOp>(op)) {
    std::vector<Formula> cases;
    for (int64_t number : choice.getCases())
      cases.push_back(equals(indexOf(choice.getArg()), number));
    return path.conditions.push_back(
        {isFirst ? negated(anyOf(cases)) : cases[region.getRegionNumber() - 1],
         entry});
  }
  if (runsRegionOnce(op) || enterLoop(region, path))
    return;
  // For the following ops, the model knows only whether the body runs, not in
  // which iteration.
  if (isa<scf::WhileOp>(op) && (isFirst || conditionOfBody(op))) {
    if (!isFirst)
      addCondition(conditionOfBody(op), /*holds=*/true, path);
    return addUnreadableCondition(nullptr, path);
  }
  if (std::optional<Formula> isNotEmpty = hasIterations(op)) {
    path.conditions.push_back({std::move(*isNotEmpty), entry});
    return addUnreadableCondition(nullptr, path);
  }
  addUnreadableCondition(entry, path);
}

/// Computes the path to a block that is not the entry of its region.
void Model::enterBlock(Block *block, PathCondition &path) {
  Region *region = block->getParent();
  Block *dominator = branches.dominatorOf(block);
  path = dominator->empty() ? pathTo(dominator) : pathTo(&dominator->back());
  if (const PathCondition &first = pathTo(&region->front());
      path.conditions.size() + path.assumptions.size() >
      first.conditions.size() + first.assumptions.size() +
          limits::maxBranchConditions) {
    path = first;
    return addUnreadableCondition(region, path);
  }
  enterEdge(block, path);
  if (std::optional<CountedLoop> counted = CountedLoop::at(block, *this))
    enterCountedLoop(*counted, path);
}

/// Extends the path from the end of the block's dominator to the block.
void Model::enterEdge(Block *block, PathCondition &path) {
  Region *region = block->getParent();
  Block *dominator = branches.dominatorOf(block);
  if (!path.loops.empty() && path.loops.back().cycle &&
      path.loops.back().op->getBlock() == dominator) {
    if (std::optional<CountedLoop> counted =
            CountedLoop::at(path.loops.back().body, *this)) {
      if (counted->cycle->contains(block))
        return passTest(*counted, block, path);
      return leave(*counted, path);
    }
  }
  if (branches.alwaysFollowsDominator(block))
    return;
  bool hasAllEdges = branches.hasAllEdges(region);
  if (hasAllEdges && branches.entriesOf(block) == ArrayRef(dominator) &&
      isa<cf::CondBranchOp>(dominator->back()) &&
      isReadable(&dominator->back()))
    addCondition(dominator->back().getOperand(0),
                 dominator->getSuccessor(0) == block, path);
  else if (hasAllEdges && !branches.isKnownReachable(block) &&
           llvm::none_of(*region, hasStandIn))
    path.conditions.push_back({anyOf({}), block});
  else
    addUnreadableCondition(block, path);
}

const PathCondition &Model::pathTo(Block *block) {
  if (auto known = paths.find(block); known != paths.end())
    return known->second;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  // The dominators are visited from the top down in a loop, since there may be
  // too many for recursion.
  SmallVector<Block *> open{block};
  while (!open.back()->isEntryBlock() &&
         !paths.contains(branches.dominatorOf(open.back())))
    open.push_back(branches.dominatorOf(open.back()));
  for (Block *each : llvm::reverse(open)) {
    PathCondition path;
    if (!each->isEntryBlock()) {
      enterBlock(each, path);
    } else if (!isFunction(each->getParentOp())) {
      path = pathTo(each->getParentOp());
      enterRegion(*each->getParent(), path);
    } else if (isReadable(each->getParentOp()) &&
               hasGrid(each->getParentOp())) {
      enterThreads(each->getParentOp(), path);
    }
    paths.try_emplace(each, std::move(path));
  }
  return paths.at(block);
}

PathCondition Model::pathTo(Operation *op) {
  PathCondition path = pathTo(op->getBlock());
  auto [entry, isNew] = assertions.try_emplace(op->getBlock());
  if (isNew)
    for (cf::AssertOp assertion : op->getBlock()->getOps<cf::AssertOp>())
      if (isReadable(assertion))
        entry->second.push_back(assertion);
  ArrayRef<Operation *> earlier = entry->second;
  earlier = earlier.take_front(
      llvm::partition_point(
          earlier, [&](Operation *each) { return each->isBeforeInBlock(op); }) -
      earlier.begin());
  if (earlier.size() > limits::maxPathAssertions)
    addUnreadableCondition(nullptr, path);
  for (Operation *assertion :
       llvm::to_vector(earlier.take_back(limits::maxPathAssertions))) {
    addCondition(assertion->getOperand(0), /*holds=*/true, path);
    path.assertions.push_back(assertion);
    bool varies = false;
    path.conditions.back().holds.forEachSum(
        [&](const Linear &sum) { varies |= variables.varies(sum); });
    if (!varies && isFunction(op->getParentOp()) &&
        op->getBlock()->isEntryBlock()) {
      path.assumptions.push_back(std::move(path.conditions.back()));
      path.conditions.pop_back();
    }
  }
  return path;
}

} // namespace slicewise::proof
