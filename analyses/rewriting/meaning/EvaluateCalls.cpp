// An op that is not modelled is a function of its operands: the same op on the
// same values gives the same, and nothing else is known of it.

#include "rewriting/meaning/Evaluator.h"

#include "mlir/IR/OperationSupport.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

using namespace mlir;

namespace slicewise {

static bool isDefinedIn(Operation *op, Value value) {
  return op->isAncestor(value.getParentBlock()->getParentOp());
}

/// Apart from the values that they use from outside, and from static types.
static bool isSameOperation(Operation *a, Operation *b) {
  auto attributesOf = [](Operation *op) {
    return op->getPropertiesStorageSize() ? op->getPropertiesAsAttribute()
                                          : op->getAttrDictionary();
  };
  auto haveSameElements = [](Type x, Type y) {
    return getElementTypeOrSelf(x) == getElementTypeOrSelf(y);
  };
  // A result's type may be all that gives its shape.
  bool needsSameTypes = !isa<DestinationStyleOpInterface>(a);
  if (a->getName() != b->getName() || attributesOf(a) != attributesOf(b) ||
      !llvm::equal(a->getResultTypes(), b->getResultTypes(),
                   haveSameElements) ||
      (needsSameTypes && a->getResultTypes() != b->getResultTypes()))
    return false;
  DenseMap<Value, Value> partners;
  return llvm::equal(
      a->getRegions(), b->getRegions(), [&](Region &x, Region &y) {
        return OperationEquivalence::isRegionEquivalentTo(
            &x, &y,
            [&](Value p, Value q) {
              return success(isDefinedIn(a, p) ? partners.lookup(p) == q
                                               : !isDefinedIn(b, q));
            },
            [&](Value p, Value q) { partners[p] = q; },
            OperationEquivalence::IgnoreLocations);
      });
}

std::optional<size_t> Evaluator::describeCall(Operation *op) {
  if (auto known = callsByOp.find(op); known != callsByOp.end())
    return known->second;
  Call call{op, {}, {}};
  op->walk<WalkOrder::PreOrder>([&](Operation *nested) {
    for (Value operand : nested->getOperands())
      if (!isDefinedIn(op, operand))
        call.arguments.push_back(describe(operand));
  });
  if (llvm::is_contained(call.arguments, nullptr))
    return std::nullopt;

  if (original) {
    for (auto [number, other] : llvm::enumerate(original->calls))
      if (isSameOperation(other.op, op) &&
          llvm::equal(other.arguments, call.arguments,
                      [&](const Description *was, const Description *is) {
                        return differenceOf(*was, *is, trial).empty();
                      }))
        return callsByOp[op] = number;
    giveUp();
    return std::nullopt;
  }
  auto styled = dyn_cast<DestinationStyleOpInterface>(op);
  for (OpResult result : op->getResults()) {
    Description &description = call.results.emplace_back(
        describeInput(result.getType(), nextSource++));
    if (styled && result.getResultNumber() < styled.getNumDpsInits())
      description.shape =
          describe(styled.getTiedOpOperand(result)->get())->shape;
  }
  calls.push_back(std::move(call));
  return callsByOp[op] = calls.size() - 1;
}

} // namespace slicewise
