#include "execution/backends/Dominators.h"

namespace slicewise::execution {

llvm::DenseMap<uint32_t, uint32_t> dominatorsIn(const CoreLoop &range,
                                                const Function &function) {
  auto positionOf = [&](uint32_t block) {
    return function.blocks[block].label;
  };
  std::vector<std::pair<uint32_t, uint32_t>> edges;
  uint32_t source = noIndex;
  for (uint32_t index = range.begin; index < range.end; ++index) {
    const Instruction &instruction = function.instructions[index];
    if (instruction.opcode == Opcode::Label)
      source = instruction.details[0];
    else if (instruction.opcode > Opcode::Label)
      for (uint32_t target : instruction.details)
        if (positionOf(target) > range.begin && positionOf(target) < range.end)
          edges.emplace_back(source, target);
  }
  // A block's code comes after that of its dominators, so the later of two
  // blocks is the one to move up the tree.
  llvm::DenseMap<uint32_t, uint32_t> dominators;
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (auto [from, to] : edges) {
      if (positionOf(from) != range.begin && !dominators.contains(from))
        continue;
      uint32_t known = dominators.lookup_or(to, noIndex);
      uint32_t common = known == noIndex ? from : known;
      while (common != from) {
        uint32_t &later = positionOf(common) > positionOf(from) ? common : from;
        later = dominators.at(later);
      }
      hasChanged |= common != known;
      dominators[to] = common;
    }
  }
  return dominators;
}

} // namespace slicewise::execution
