#include "execution/translate/OpRegistry.h"

using namespace mlir;

namespace slicewise::execution {

OpRegistry::Translation OpRegistry::translationOf(Operation *op) const {
  // An op that only has the name of a known one is not of its class.
  StringRef name = op->isRegistered() ? op->getName().getStringRef() : "";
  if (Translation known = translations.lookup(name))
    return known;
  if (scalarRules.contains(name))
    return translateElementwise;
  for (auto [applies, translation] : fallbacks)
    if (applies(op))
      return translation;
  return nullptr;
}

const ScalarRule *OpRegistry::scalarRuleOf(StringRef name) const {
  auto known = scalarRules.find(name);
  return known == scalarRules.end() ? nullptr : &known->second;
}

/// Takes the name of a function of the C library, of NVIDIA's libdevice or of
/// AMD's OCML, and leaves what they share.
static StringRef withoutVendor(StringRef name) {
  if (name.consume_front("__ocml_"))
    return name.rsplit('_').first;
  name.consume_front("__nv_");
  name.consume_front("fast_");
  return name;
}

const ScalarRule *OpRegistry::scalarRuleOf(Operation *op) const {
  StringRef name = withoutVendor(calleeNameOf(op));
  if (name.empty())
    return op->isRegistered() ? scalarRuleOf(op->getName().getStringRef())
                              : nullptr;
  auto known = mathFunctions.find(name);
  if (known == mathFunctions.end() && name.consume_back("f"))
    known = mathFunctions.find(name);
  if (known == mathFunctions.end() || op->getNumResults() != 1 ||
      op->getNumOperands() < known->second.second)
    return nullptr;
  Type type = op->getResult(0).getType();
  auto [rule, arity] = known->second;
  // Only a power may have an integer as a further operand.
  ValueRange others = op->getOperands().drop_front(arity);
  bool fits = isa<FloatType>(type) &&
              llvm::count(op->getOperandTypes(), type) == arity &&
              others.size() == (rule == "math.fpowi" ? 1 : 0) &&
              llvm::all_of(others.getTypes(), llvm::IsaPred<IntegerType>);
  return fits ? scalarRuleOf(rule) : nullptr;
}

static bool matchesLetters(TypeRange types, StringRef letters) {
  if (letters.consume_back("*") && types.size() > letters.size())
    types = types.take_front(letters.size());
  return llvm::equal(types, letters, [](Type type, char letter) {
    return letter == 'p' ? isPointer(type)
                         : type.isIntOrIndex() && !Element(type).isWide();
  });
}

OpRegistry::Translation OpRegistry::functionOf(Operation *call) const {
  auto [signature, translation] = functions.lookup(calleeNameOf(call));
  auto [results, parameters] = signature.split(':');
  if (results == "?")
    results = call->getNumResults() > 0 ? "i" : "";
  return matchesLetters(call->getResultTypes(), results) &&
                 matchesLetters(call->getOperandTypes(), parameters)
             ? translation
             : nullptr;
}

const OpRegistry::Entry *OpRegistry::entryOf(Operation *op) const {
  auto known = entries.find(op->getName().getStringRef());
  return known == entries.end() ? nullptr : &known->second;
}

bool OpRegistry::isKnownTerminator(Operation *op) const {
  return partlyKnown.contains(op->getName().getDialectNamespace())
             ? terminators.contains(op->getName().getStringRef())
             : isOfKnownDialect(op) && op->hasTrait<OpTrait::IsTerminator>();
}

bool OpRegistry::isForeign(Operation *op) const {
  StringRef name = op->getName().getStringRef();
  return !isOfKnownDialect(op) ||
         (partlyKnown.contains(op->getName().getDialectNamespace()) &&
          !translations.contains(name) && !scalarRules.contains(name));
}

StringRef OpRegistry::findUnknownAttribute(Operation *op) const {
  auto dialect = dialects.find(op->getName().getDialectNamespace());
  if (isForeign(op))
    return "";
  for (StringAttr name : op->getName().getAttributeNames())
    if (!dialect->second.contains(name) && op->getAttr(name))
      return name;
  return "";
}

} // namespace slicewise::execution
