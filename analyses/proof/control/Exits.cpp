#include "proof/control/Exits.h"

#include "parse/DialectTraits.h"
#include "parse/StandIns.h"
#include "proof/control/Gpu.h"
#include "proof/memory/Effects.h"
#include "proof/symbolic/Known.h"
#include "proof/symbolic/Model.h"
#include "support/Limits.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace slicewise::proof {

using namespace parse;
using namespace text;

bool Exits::mayLeave(Operation *op) const {
  if (isOpaque(op))
    return map.isWritten(op) && !map.isElided(op) && !model.isFunction(op) &&
           !map.syntax().opName(map.statementOf(op)).ends_with("yield");
  if (isa<CallOpInterface, cf::AssertOp>(op))
    return !surelyReturns || !surelyReturns(op);
  if (op->getNumRegions() > 0 || !model.isReadable(op) ||
      op->hasTrait<OpTrait::ReturnLike>() || isBarrierOfBlock(op) ||
      dialectHas(DialectTrait::AlwaysReturns, op))
    return false;
  // MLIR has no effect for exiting, so such an op has either unknown effects or
  // a write that names no value.
  return mayWriteUnnamedMemory(op);
}

bool Exits::isCondition(Value operand, Operation *user) const {
  // A value that passes between two stand-ins has no real type, so the text has
  // to tell whether it is a condition.
  if (isa<NoneType>(operand.getType())) {
    const Tokens &tokens = map.syntax().tokens;
    std::vector<size_t> own = map.ownTokens(user);
    auto has = [&](std::string_view spelling) {
      return llvm::any_of(
          own, [&](size_t token) { return tokens.is(token, spelling); });
    };
    return has("i1") || (user->getNumOperands() == 1 &&
                         user->getNumResults() == 0 && !has(":") && !has("["));
  }
  for (unsigned step = 0;
       step < limits::maxWidenedConditionChain && !constantOf(operand);
       ++step) {
    Type type = operand.getType();
    if (getElementTypeOrSelf(type).isInteger(1))
      return !isa<BaseMemRefType>(type);
    Operation *op = operand.getDefiningOp();
    if (!type.isIntOrIndex() || !op || op->getNumOperands() == 0 ||
        !llvm::all_of(op->getOperands().drop_front(), [](Value other) {
          return constantOf(other).has_value();
        }))
      return false;
    operand = op->getOperand(0);
  }
  return false;
}

ArrayRef<Exit> Exits::in(Operation *function) {
  auto [entry, isNew] = exits.try_emplace(function);
  std::vector<Exit> &found = entry->second;
  if (!isNew)
    return found;
  auto isGuarded = [&](Block *block) {
    for (; block; block = model.dependences.blockBefore(block))
      if (llvm::any_of(model.dependences.decidersOf(block),
                       [](Value decider) { return !constantOf(decider); }))
        return true;
    return false;
  };
  function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op != function && model.isFunction(op))
      return WalkResult::skip();
    if (op == function || !mayLeave(op))
      return WalkResult::advance();
    Exit exit{op, {}};
    for (Value operand : op->getOperands())
      if (isCondition(operand, op))
        exit.conditions.push_back(operand);
    if (!exit.conditions.empty() || isGuarded(op->getBlock()))
      found.push_back(std::move(exit));
    return WalkResult::advance();
  });
  return found;
}

} // namespace slicewise::proof
