#include "reading/FollowOn.h"

#include "reading/StandIns.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace slicewise {

static bool mentionsAny(StringRef message,
                        std::initializer_list<StringRef> phrases) {
  return llvm::any_of(
      phrases, [&](StringRef phrase) { return message.contains(phrase); });
}

static bool isInOpaqueOp(Operation *op) {
  for (op = op->getParentOp(); op; op = op->getParentOp())
    if (isOpaque(op))
      return true;
  return false;
}

static bool dependsOnOpaqueOp(Operation *op, unsigned depth = 4) {
  return llvm::any_of(op->getOperands(), [&](Value operand) {
    Operation *source = operand.getDefiningOp();
    return isOpaque(source) ||
           (source && depth > 0 && dependsOnOpaqueOp(source, depth - 1));
  });
}

static bool hasForeignType(Operation *op, StringRef message) {
  bool isAboutMemory = mentionsAny(message, {"space", "memory"});
  auto isForeign = [&](Type type) {
    auto buffer = dyn_cast<BaseMemRefType>(type);
    return hasForeignPart(buffer && !isAboutMemory ? buffer.getElementType()
                                                   : type);
  };
  return llvm::any_of(op->getOperandTypes(), isForeign) ||
         llvm::any_of(op->getResultTypes(), isForeign);
}

static bool hasForeignProperty(Operation *op) {
  return llvm::any_of(op->getName().getAttributeNames(), [&](StringAttr name) {
    Attribute value = op->getAttr(name);
    return !isa_and_nonnull<TypeAttr>(value) && hasForeignPart(value);
  });
}

bool mayFollowFromStandIn(Operation *op, StringRef message,
                          const ParsedUnit &unit) {
  if (isOpaque(op))
    return isStandIn(op);
  bool isTerminator = op->hasTrait<OpTrait::IsTerminator>();
  // A stand-in may be the real terminator, which the parser then adds again.
  if (isTerminator &&
      (isOpaque(op->getParentOp()) ||
       (hasStandIn(*op->getBlock()) &&
        (!unit.map().isWritten(op) || op != &op->getBlock()->back()))))
    return true;
  // A verifier may look at the kind of each op in its regions.
  if (!isa<FunctionOpInterface, LoopLikeOpInterface>(op) &&
      llvm::any_of(op->getRegions(), [](Region &region) {
        return llvm::any_of(region.getOps(), [](Operation &nested) {
          return isOpaque(&nested);
        });
      }))
    return true;

  bool isInOpaque =
      isInOpaqueOp(op) || (unit.unit().isExcerpt && op->getNumRegions() > 0);
  if (isInOpaque && mentionsAny(message, {"parent", "nested", "within",
                                          "inside", "enclosing", "ancestor"}))
    return true;
  if (mentionsAny(message, {"dimension or symbol", "as a symbol",
                            "as a dimension id", "symbol identifier"}))
    return isInOpaque || dependsOnOpaqueOp(op);
  if (mentionsAny(message, {"defined by", "produced by", "defining op",
                            "result of", "constant", "compile time"}) &&
      dependsOnOpaqueOp(op, 0))
    return true;
  return hasForeignType(op, message) || hasForeignProperty(op);
}

bool mayNameUnseenSymbol(Operation *op, const ParsedUnit &unit) {
  if (unit.unit().isExcerpt)
    return true;
  const Tokens &tokens = unit.map().syntax().tokens;
  llvm::SmallDenseSet<StringRef> named;
  for (size_t index : unit.map().ownTokens(op))
    if (tokens.is(index, TokenKind::Symbol))
      named.insert(withoutQuotes(tokens.spelling(index)));
  // A stand-in is no symbol table, so nothing in it can be found.
  auto mayDefine = [&](Operation *other) {
    if (!isInOpaqueOp(other) && !isOpaque(other))
      return false;
    std::optional<size_t> symbol =
        unit.map().syntax().symbolOf(unit.map().statementOf(other));
    return other != op && symbol &&
           named.contains(withoutQuotes(tokens.spelling(*symbol)));
  };
  return unit.module()
      .walk<WalkOrder::PreOrder>([&](Operation *other) {
        if (mayDefine(other))
          return WalkResult::interrupt();
        bool isOwnFunction =
            other->isAncestor(op) && other->getNumRegions() > 0 &&
            unit.map().syntax().isFunctionLike(unit.map().statementOf(other));
        return isOwnFunction ? WalkResult::skip() : WalkResult::advance();
      })
      .wasInterrupted();
}

} // namespace slicewise
