#include "execution/translate/Blocks.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;

namespace slicewise::execution {

void emitCases(Emitter &emit, RegSpan conditions,
               function_ref<void(size_t)> emitCase) {
  for (auto [number, condition] : llvm::enumerate(conditions)) {
    Emitter::Label chosen = emit.makeLabel();
    Emitter::Label other = emit.makeLabel();
    emit.branch(condition, chosen, other);
    {
      Emitter::Conditional conditional(emit);
      emit.begin(chosen);
      emitCase(number);
    }
    emit.begin(other);
  }
  Emitter::Conditional conditional(emit);
  emitCase(conditions.size());
}

Join &BlockTranslator::joinOf(Block *block) {
  std::unique_ptr<Join> &join = joins[block];
  if (!join)
    join = std::make_unique<Join>(in, block->getArgumentTypes());
  return *join;
}

void BlockTranslator::takeEdge(Operation *branch, unsigned successor) {
  joinOf(branch->getSuccessor(successor))
      .jump(cast<BranchOpInterface>(branch)
                .getSuccessorOperands(successor)
                .getForwardedOperands());
}

void BlockTranslator::translateTerminator(Operation *op) {
  if (isa<ub::UnreachableOp, LLVM::UnreachableOp>(op)) {
    in.emit.check(in.emit.truth(false), {}, [op](Machine &, IndexSpan) {
      fail(FaultKind::FailedAssertion,
           llvm::formatv("execution reaches {0}", op->getName()));
    });
    return in.emit.leaveFunction({});
  }
  if (op->getNumSuccessors() == 0)
    return leave(op);
  Regs conditions;
  // The default of a switch is its first successor, and is tried last.
  size_t firstCase = 0;
  if (isa<cf::CondBranchOp, LLVM::CondBrOp>(op)) {
    conditions.push_back(in.defined(op->getOperand(0), "the condition"));
  } else if (isa<cf::SwitchOp, LLVM::SwitchOp>(op)) {
    Reg flag = in.defined(op->getOperand(0), "the flag");
    firstCase = 1;
    if (auto values = op->getAttrOfType<DenseIntElementsAttr>("case_values"))
      for (const APInt &value : values)
        conditions.push_back(
            equal(flag, in.emit.constant(flag.type(), bitsOf(value))));
  }
  emitCases(in.emit, conditions, [&](size_t number) {
    takeEdge(op, (number + firstCase) % op->getNumSuccessors());
  });
}

void BlockTranslator::translateBlock(Block *block, bool isHeader) {
  Emitter::Conditional conditional(in.emit);
  // A cycle with several entries has no header, but it has an edge like this.
  bool isInCycle = llvm::any_of(block->getPredecessors(), [&](Block *from) {
    return !translated.contains(from);
  });
  translated.insert(block);
  Join &join = joinOf(block);
  Operation *owner = std::exchange(in.emit.op, block->getParentOp());
  if (isHeader)
    in.emit.beginLoop(join.label);
  else
    in.emit.begin(join.label, /*checksBudget=*/isInCycle);
  join.receive(block->getArguments());
  in.translateBlock(*block, [&](Operation *op) { translateTerminator(op); });
  in.emit.op = owner;
}

void BlockTranslator::translateLoop(ArrayRef<Block *> blocks, CFGLoop *loop) {
  for (Block *block : blocks) {
    if (translated.contains(block))
      continue;
    CFGLoop *innermost = loops->getLoopFor(block);
    if (innermost == loop) {
      translateBlock(block, loop && block == loop->getHeader());
      continue;
    }
    // The blocks are in reverse post-order, so this one is a loop's header.
    translateLoop(innermost->getBlocks(), innermost);
    in.emit.endLoop();
  }
}

void BlockTranslator::translate(Region &region) {
  Block &entry = region.front();
  in.translateBlock(entry, [&](Operation *op) { translateTerminator(op); });
  if (region.hasOneBlock())
    return;
  translated.insert(&entry);
  DominanceInfo dominance;
  loops.emplace(dominance.getDomTree(&region));
  translateLoop(llvm::to_vector(llvm::ReversePostOrderTraversal(&entry)),
                nullptr);
}

} // namespace slicewise::execution
