#include "execution/compare/ValueNumbering.h"

using namespace mlir;

namespace slicewise::execution {

static llvm::hash_code numberOp(Operation *op, unsigned depth,
                                DenseMap<Value, llvm::hash_code> &numbers) {
  llvm::hash_code hash = OperationEquivalence::computeHash(
      op, [&](Value operand) { return numbers.lookup(operand); },
      OperationEquivalence::ignoreHashValue,
      OperationEquivalence::IgnoreLocations);
  for (Region &region : op->getRegions())
    for (auto [position, block] : llvm::enumerate(region)) {
      for (BlockArgument argument : block.getArguments())
        numbers[argument] = llvm::hash_combine(
            depth, position, argument.getArgNumber(), argument.getType());
      for (Operation &inner : block)
        hash = llvm::hash_combine(hash, numberOp(&inner, depth + 1, numbers));
    }
  for (OpResult result : op->getResults())
    numbers[result] = llvm::hash_combine(hash, result.getResultNumber());
  return hash;
}

DenseMap<Value, llvm::hash_code> numberValues(const Program &program) {
  DenseMap<Value, llvm::hash_code> numbers;
  for (FunctionOpInterface function : program.functions)
    numberOp(program.originalOf(function), 0, numbers);
  return numbers;
}

} // namespace slicewise::execution
