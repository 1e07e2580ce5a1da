#include "execution/backends/ProbeCode.h"

#include "execution/backends/Dominators.h"

namespace slicewise::execution {

static bool endsSegment(const Instruction &instruction) {
  return instruction.opcode == Opcode::Probe ||
         instruction.opcode > Opcode::Label;
}

static llvm::BitVector sharedRegistersOf(const Function &function) {
  llvm::BitVector isShared(function.registers.size());
  std::vector<uint32_t> segmentOf(function.registers.size(), noIndex);
  uint32_t segment = 0;
  for (const Instruction &instruction : function.instructions) {
    segment += endsSegment(instruction) ? 1 : 0;
    for (RegId reg : instruction.operands)
      if (segmentOf[reg] != segment)
        isShared.set(reg);
    for (RegId reg : instruction.results)
      segmentOf[reg] = segment;
  }
  for (const IterationNote &iteration : function.iterations)
    for (RegId reg : iteration.values)
      isShared.set(reg);
  for (const CoreLoop &loop : function.loops)
    if (loop.isIndependent())
      isShared.set(loop.points);
  return isShared;
}

ProbeExits::ProbeExits(const Function &function, const CoreLoop &range,
                       llvm::IRBuilder<> &builder, HandBack handBack,
                       llvm::BasicBlock *last)
    : builder(builder), handBack(std::move(handBack)),
      dominators(dominatorsIn(range, function)),
      isShared(sharedRegistersOf(function)), segments{{0, {}, last}} {}

void ProbeExits::before(const Instruction &instruction) {
  if (instruction.opcode == Opcode::Label) {
    block = instruction.details[0];
    latest = lastSegments.lookup(dominators.lookup_or(block, block));
  } else if (endsSegment(instruction)) {
    if (!pending.empty()) {
      segments.push_back({latest, std::exchange(pending, {})});
      latest = segments.size() - 1;
    }
    lastSegments[block] = latest;
  }
}

void ProbeExits::after(const Instruction &instruction) {
  for (RegId reg : instruction.results)
    if (isShared[reg])
      pending.push_back(reg);
}

llvm::BasicBlock *ProbeExits::exit() {
  llvm::SmallVector<Segment *> missing;
  for (Segment *segment = &segments[latest]; !segment->exit;
       segment = &segments[segment->dominator])
    missing.push_back(segment);
  llvm::IRBuilder<>::InsertPointGuard guard(builder);
  for (Segment *segment : llvm::reverse(missing)) {
    llvm::BasicBlock *next = segments[segment->dominator].exit;
    segment->exit =
        llvm::BasicBlock::Create(next->getContext(), "", next->getParent());
    builder.SetInsertPoint(segment->exit);
    handBack(segment->regs);
    builder.CreateBr(next);
  }
  return segments[latest].exit;
}

static llvm::Value *pointerTo(const void *address, llvm::IRBuilder<> &builder) {
  return builder.CreateIntToPtr(
      builder.getInt64(std::bit_cast<uintptr_t>(address)), builder.getPtrTy());
}

llvm::Value *generateGuard(const Guard &guard,
                           llvm::function_ref<llvm::Value *(RegId)> valueOf,
                           llvm::IRBuilder<> &builder) {
  llvm::Value *holds = builder.getFalse();
  for (const std::vector<Guard::Test> &tests : guard.alternatives) {
    llvm::Value *all = builder.getTrue();
    for (const Guard::Test &test : tests) {
      llvm::Value *left = valueOf(test.left);
      llvm::Type *type = left->getType();
      llvm::Value *right =
          test.right != noIndex
              ? valueOf(test.right)
              : builder.CreateBitCast(
                    builder.getIntN(type->getScalarSizeInBits(), test.constant),
                    type);
      all = builder.CreateAnd(all,
                              builder.CreateCmp(test.predicate, left, right));
    }
    holds = builder.CreateOr(holds, all);
  }
  if (!guard.hitsToSkip)
    return holds;
  llvm::Value *counter = pointerTo(guard.hitsToSkip, builder);
  llvm::Value *left =
      builder.CreateLoad(builder.getInt64Ty(), counter, /*isVolatile=*/true);
  llvm::Value *stops = builder.CreateAnd(holds, builder.CreateIsNull(left));
  builder.CreateStore(
      builder.CreateSub(
          left,
          builder.CreateZExt(builder.CreateXor(holds, stops), left->getType())),
      counter, /*isVolatile=*/true);
  return stops;
}

llvm::Value *generateInterruptTest(const Observer &observer,
                                   llvm::IRBuilder<> &builder) {
  return builder.CreateIsNotNull(builder.CreateLoad(
      builder.getInt8Ty(), pointerTo(&observer.interrupts, builder),
      /*isVolatile=*/true));
}

} // namespace slicewise::execution
