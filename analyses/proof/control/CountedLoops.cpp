#include "proof/control/CountedLoops.h"

#include "proof/symbolic/Known.h"
#include "support/Limits.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace slicewise::proof {

static Value operandOf(Operation *op, size_t number, const Model &model) {
  return model.isReadable(op) && number < op->getNumOperands()
             ? op->getOperand(number)
             : Value();
}

static Operation *lastOpOf(Block *block) {
  return block->empty() ? nullptr : &block->back();
}

Value passedBy(Block *from, BlockArgument argument, const Model &model) {
  auto jump = dyn_cast_or_null<BranchOpInterface>(lastOpOf(from));
  Block *to = argument.getOwner();
  if (!model.isReadable(jump) || llvm::count(from->getSuccessors(), to) != 1)
    return {};
  SuccessorOperands passed = jump.getSuccessorOperands(
      llvm::find(from->getSuccessors(), to) - from->succ_begin());
  return argument.getArgNumber() < passed.size()
             ? passed[argument.getArgNumber()]
             : Value();
}

Value forwardedTo(BlockArgument argument, Model &model) {
  Block *block = argument.getOwner();
  if (Block *from = block->getSinglePredecessor())
    return from != block && model.branches.isKnownReachable(block)
               ? passedBy(from, argument, model)
               : Value();
  auto loop = dyn_cast<scf::WhileOp>(block->getParentOp());
  if (!model.isReadable(loop) || block != loop.getAfterBody() ||
      !model.conditionOfBody(loop))
    return {};
  return operandOf(lastOpOf(loop.getBeforeBody()), argument.getArgNumber() + 1,
                   model);
}

std::optional<Recurrence> Recurrence::of(BlockArgument argument, Model &model) {
  Block *block = argument.getOwner();
  Operation *op = block->getParentOp();
  unsigned number = argument.getArgNumber();
  Recurrence found{argument, {}, {}};
  auto yielded = [&](Block *last, unsigned position) {
    return isa_and_nonnull<scf::YieldOp, affine::AffineYieldOp>(lastOpOf(last))
               ? operandOf(&last->back(), position, model)
               : Value();
  };
  if (!block->isEntryBlock()) {
    const CFGLoop *cycle = model.branches.cycleOf(block);
    if (!cycle || cycle->getHeader() != block || !cycle->getLoopLatch() ||
        !cycle->getLoopPredecessor())
      return std::nullopt;
    found.initial = passedBy(cycle->getLoopPredecessor(), argument, model);
    found.next = passedBy(cycle->getLoopLatch(), argument, model);
  } else if (!model.isReadable(op)) {
    return std::nullopt;
  } else if (auto loop = dyn_cast<scf::WhileOp>(op);
             loop && block == loop.getBeforeBody()) {
    found.initial = operandOf(op, number, model);
    found.next = yielded(loop.getAfterBody(), number);
  } else if (isa<scf::ForOp, affine::AffineForOp>(op) && number > 0) {
    found.initial = cast<LoopLikeOpInterface>(op).getInits()[number - 1];
    found.next = yielded(block, number - 1);
  }
  return found.initial && found.next ? std::optional(found) : std::nullopt;
}

/// Whether the value is the same in all iterations of the loop that starts at
/// `header`.
static bool isInvariant(Value value, Block *header, Model &model,
                        unsigned depth = 0) {
  const CFGLoop *cycle =
      header->isEntryBlock() ? nullptr : model.branches.cycleOf(header);
  Loop loop{.op = header->getParentOp(), .body = header, .cycle = cycle};
  if (!loop.contains(value.getParentBlock()))
    return true;
  Operation *op = value.getDefiningOp();
  // An op without operands, such as linalg.index, may still depend on the
  // iteration.
  return depth < limits::maxLoopCounterChain / 2 && model.isReadable(op) &&
         op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
         (op->getNumOperands() > 0 || constantOf(value)) &&
         llvm::all_of(
             op->getOperands(),
             [&](Value operand) {
               return isInvariant(operand, header, model, depth + 1);
             });
}

/// Returns the constant by which the value exceeds the counter, or nullopt. It
/// matches ops directly, because the loop is not yet in the model.
static std::optional<Integer> offsetFrom(Value value, BlockArgument counter,
                                         Model &model) {
  auto constant = [&](Value other) {
    return isInvariant(other, counter.getOwner(), model)
               ? model.indexOf(other).asConstant()
               : std::nullopt;
  };
  Integer offset(0);
  for (unsigned step = 0; value && value != counter; ++step) {
    Operation *op = value.getDefiningOp();
    if (step == limits::maxLoopCounterChain || (op && !model.isReadable(op)))
      return std::nullopt;
    if (!op) {
      value = forwardedTo(cast<BlockArgument>(value), model);
      continue;
    }
    std::optional<Integer> added;
    if (isa<arith::AddIOp, index::AddOp>(op)) {
      added = constant(op->getOperand(1));
      value = op->getOperand(added ? 0 : 1);
      added = added ? added : constant(op->getOperand(0));
    } else if (isa<arith::SubIOp, index::SubOp>(op)) {
      if (std::optional<Integer> taken = constant(op->getOperand(1)))
        added = -*taken;
      value = op->getOperand(0);
    } else if (auto apply = dyn_cast<affine::AffineApplyOp>(op);
               apply && op->getNumOperands() == 1) {
      auto sum = dyn_cast<AffineBinaryOpExpr>(apply.getMap().getResult(0));
      if (sum && sum.getKind() == AffineExprKind::Add &&
          isa<AffineDimExpr, AffineSymbolExpr>(sum.getLHS()) &&
          isa<AffineConstantExpr>(sum.getRHS()))
        added = Integer(cast<AffineConstantExpr>(sum.getRHS()).getValue());
      value = op->getOperand(0);
    }
    if (!added)
      return std::nullopt;
    offset += *added;
  }
  return value ? std::optional(offset) : std::nullopt;
}

std::optional<Integer> Recurrence::step(Model &model) const {
  return argument.getType().isIntOrIndex() && !argument.getType().isInteger(1)
             ? offsetFrom(next, argument, model)
             : std::nullopt;
}

/// Returns what the value is in an iteration in which `counter` is `number`, or
/// nullopt if it depends on anything else that is not a constant.
static std::optional<Integer> valueGiven(Value value, BlockArgument counter,
                                         const Integer &number, Model &model,
                                         unsigned depth = 0) {
  if (value == counter)
    return number;
  if (!value || !value.getType().isIntOrIndex() ||
      depth == limits::maxLoopCounterChain)
    return std::nullopt;
  if (isInvariant(value, counter.getOwner(), model))
    return model.indexOf(value).asConstant();
  if (auto argument = dyn_cast<BlockArgument>(value))
    return valueGiven(forwardedTo(argument, model), counter, number, model,
                      depth + 1);
  if (!model.isReadable(value.getDefiningOp()))
    return std::nullopt;
  SmallVector<Integer> operands;
  for (Value operand : value.getDefiningOp()->getOperands()) {
    std::optional<Integer> known =
        valueGiven(operand, counter, number, model, depth + 1);
    if (!known)
      return std::nullopt;
    operands.push_back(*known);
  }
  return constantResultOf(cast<OpResult>(value), operands, model);
}

SmallVector<Integer> Recurrence::values(size_t count, Model &model) const {
  SmallVector<Integer> found;
  if (count == 0 || !argument.getType().isIntOrIndex())
    return found;
  for (std::optional<Integer> value = model.indexOf(initial).asConstant();
       value && found.size() < count;
       value = valueGiven(next, argument, *value, model))
    found.push_back(*value);
  return found;
}

/// Returns the counter's values up to the first for which `test` ends the loop.
/// The result is empty if there is none among the first few.
static SmallVector<Integer> valuesUntilEnd(const Recurrence &counter,
                                           Value test, bool goesOnIfTrue,
                                           Model &model) {
  SmallVector<Integer> values = counter.values(limits::maxTableLength, model);
  for (auto [trip, value] : llvm::enumerate(values)) {
    std::optional<Integer> holds =
        valueGiven(test, counter.argument, value, model);
    if (!holds)
      break;
    if ((*holds != 0) != goesOnIfTrue)
      return llvm::to_vector(ArrayRef(values).take_front(trip + 1));
  }
  return {};
}

std::optional<CountedLoop> CountedLoop::at(Block *header, Model &model) {
  Operation *op = header->getParentOp();
  const CFGLoop *cycle = nullptr;
  Value test;
  bool goesOnIfTrue = true;
  if (!header->isEntryBlock()) {
    cycle = model.branches.cycleOf(header);
    Block *exiting = cycle ? cycle->getExitingBlock() : nullptr;
    if (!exiting || cycle->getHeader() != header || !cycle->getLoopLatch() ||
        model.branches.cycleOf(exiting) != cycle ||
        !model.branches.dominates(exiting, cycle->getLoopLatch()) ||
        !isa<cf::CondBranchOp>(exiting->back()))
      return std::nullopt;
    op = &exiting->back();
    test = operandOf(op, 0, model);
    goesOnIfTrue = cycle->contains(exiting->getSuccessor(0));
  } else if (isa<scf::WhileOp>(op)) {
    test = model.conditionOfBody(op);
  }
  Operation *compare = test ? test.getDefiningOp() : nullptr;
  std::optional<arith::CmpIPredicate> predicate =
      model.isReadable(compare) ? integerPredicateOf(compare) : std::nullopt;
  if (!predicate)
    return std::nullopt;
  if (!goesOnIfTrue)
    predicate = arith::invertPredicate(*predicate);

  unsigned side = isInvariant(compare->getOperand(1), header, model) ? 0 : 1;
  Value bound = compare->getOperand(1 - side);
  if (!isInvariant(bound, header, model))
    return std::nullopt;
  for (BlockArgument argument : header->getArguments()) {
    std::optional<Integer> offset =
        offsetFrom(compare->getOperand(side), argument, model);
    std::optional<Recurrence> counter =
        offset ? Recurrence::of(argument, model) : std::nullopt;
    std::optional<Integer> step = counter ? counter->step(model) : std::nullopt;
    if (offset && counter && step && *step != 0)
      return CountedLoop{
          *counter, *step,   op,
          test,     *offset, side == 0 ? *predicate : swapPredicate(*predicate),
          bound,    cycle};
  }
  for (BlockArgument argument : header->getArguments())
    if (std::optional<Recurrence> counter = Recurrence::of(argument, model))
      if (SmallVector<Integer> values =
              valuesUntilEnd(*counter, test, goesOnIfTrue, model);
          !values.empty())
        return CountedLoop{*counter, Integer(1), op,
                           test,     Integer(0), *predicate,
                           Value(),  cycle,      std::move(values)};
  return std::nullopt;
}

} // namespace slicewise::proof
