#include "execution/core/Cleanup.h"

#include "llvm/ADT/BitVector.h"

namespace slicewise::execution {

bool isPure(const Instruction &instruction, const Function &function) {
  if (instruction.opcode == Opcode::Runtime)
    return function.runtimeFunctions[instruction.details[0]].isPure;
  return instruction.opcode <= Opcode::Pack;
}

static bool isNeededOnlyForResults(const Instruction &instruction,
                                   const Function &function) {
  return isPure(instruction, function) ||
         (instruction.opcode == Opcode::Load &&
          !function.accesses[instruction.details[0]].mayFail);
}

static llvm::BitVector reachableInstructions(const Function &function) {
  llvm::BitVector reached(function.instructions.size());
  std::vector<uint32_t> labels{0};
  while (!labels.empty()) {
    uint32_t index = labels.back();
    labels.pop_back();
    if (reached[index])
      continue;
    for (; function.instructions[index].opcode <= Opcode::Label; ++index)
      reached.set(index);
    reached.set(index);
    for (uint32_t block : function.instructions[index].details)
      labels.push_back(function.blocks[block].label);
  }
  return reached;
}

static llvm::BitVector usedRegisters(const Function &function,
                                     const llvm::BitVector &reached) {
  // A parameter depends on the arguments of jumps, and a result on operands.
  std::vector<llvm::SmallVector<RegId, 3>> sources(function.registers.size());
  std::vector<RegId> pending(function.parameters().begin(),
                             function.parameters().end());
  for (unsigned index : reached.set_bits()) {
    const Instruction &instruction = function.instructions[index];
    if (instruction.opcode == Opcode::Jump) {
      const Instruction &label =
          function.instructions[function.blocks[instruction.details[0]].label];
      for (auto [parameter, argument] :
           llvm::zip(label.results, instruction.operands))
        sources[parameter].push_back(argument);
    } else if (isNeededOnlyForResults(instruction, function)) {
      for (RegId result : instruction.results)
        sources[result] = instruction.operands;
    } else {
      llvm::append_range(pending, instruction.operands);
    }
  }
  for (const IterationNote &iteration : function.iterations)
    llvm::append_range(pending, iteration.values);
  for (const CoreLoop &loop : function.loops)
    if (loop.isIndependent())
      pending.push_back(loop.points);
  llvm::BitVector used(function.registers.size());
  while (!pending.empty()) {
    RegId reg = pending.back();
    pending.pop_back();
    if (!used[reg])
      llvm::append_range(pending, sources[reg]);
    used.set(reg);
  }
  return used;
}

/// The numbers are rough counts of machine instructions. They need only be the
/// same everywhere.
static int64_t stepsOf(const Instruction &instruction,
                       const Function &function) {
  int64_t lanes = 1;
  bool isNative = true;
  for (RegId reg :
       llvm::concat<const RegId>(instruction.operands, instruction.results)) {
    RegType type = function.registers[reg].type;
    lanes = std::max<int64_t>(lanes, type.lanes);
    isNative &= type.isNative();
  }
  int64_t vectors = (lanes + 7) / 8;
  switch (instruction.opcode) {
  case Opcode::Load:
  case Opcode::Store: {
    const Function::Register &stride =
        function.registers[instruction.operands[Access::Stride]];
    const Access &access = function.accesses[instruction.details[0]];
    bool isStrided = stride.isConstant() &&
                     function.constants[stride.constant] !=
                         (access.countsBytes ? access.elementBytes() : 1);
    return 2 + 2 * (isStrided ? lanes : vectors);
  }
  case Opcode::Runtime:
    return 16 + function.runtimeFunctions[instruction.details[0]].steps;
  case Opcode::Call:
    return 100;
  case Opcode::Probe:
  case Opcode::Label:
    return 0;
  case Opcode::DivS:
  case Opcode::DivU:
  case Opcode::RemS:
  case Opcode::RemU:
  case Opcode::FloatToIntS:
  case Opcode::FloatToIntU:
    return lanes * (isNative ? 8 : 400);
  default:
    return isNative || instruction.opcode >= Opcode::Bitcast ? vectors
                                                             : 200 * lanes;
  }
}

static void removeUnusedParameters(Function &function,
                                   const llvm::BitVector &reached,
                                   const llvm::BitVector &used) {
  for (unsigned index : reached.set_bits()) {
    Instruction &jump = function.instructions[index];
    if (jump.opcode != Opcode::Jump)
      continue;
    llvm::SmallVector<RegId, 3> kept;
    for (auto [argument, parameter] :
         llvm::zip(jump.operands,
                   function.instructions[function.blocks[jump.details[0]].label]
                       .results))
      if (used[parameter])
        kept.push_back(argument);
    jump.operands = std::move(kept);
  }
  for (Instruction &label : function.instructions)
    if (label.opcode == Opcode::Label)
      llvm::erase_if(label.results, [&](RegId reg) { return !used[reg]; });
}

void cleanUp(Function &function) {
  llvm::BitVector reached = reachableInstructions(function);
  llvm::BitVector used = usedRegisters(function, reached);
  removeUnusedParameters(function, reached, used);
  for (CoreBlock &block : function.blocks)
    block.label = noIndex;

  std::vector<Instruction> kept;
  std::vector<uint32_t> newIndices;
  CoreBlock *block = nullptr;
  for (auto [index, instruction] : llvm::enumerate(function.instructions)) {
    newIndices.push_back(kept.size());
    if (!reached[index] || (isNeededOnlyForResults(instruction, function) &&
                            llvm::none_of(instruction.results, [&](RegId reg) {
                              return used[reg];
                            })))
      continue;
    if (instruction.opcode == Opcode::Label) {
      block = &function.blocks[instruction.details[0]];
      block->label = kept.size();
    }
    block->steps += stepsOf(instruction, function);
    kept.push_back(std::move(instruction));
  }
  newIndices.push_back(kept.size());
  for (CoreLoop &loop : function.loops) {
    loop.begin = newIndices[loop.begin];
    loop.end = newIndices[loop.end];
  }
  function.instructions = std::move(kept);
}

} // namespace slicewise::execution
