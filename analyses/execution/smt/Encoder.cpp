#include "execution/smt/Encoder.h"

#include "execution/runtime/WideIntegers.h"

#include "llvm/ADT/StringExtras.h"

namespace slicewise::execution {

bool Encoder::isNumber(RegType type) const {
  // The integers of two bits are mostly tags.
  return type.kind == RegType::Kind::Integer &&
         (encoding.numbers == Encoding::Numbers::All
              ? type.width > 2
              : encoding.numbers == Encoding::Numbers::Of64Bits &&
                    type.width == 64);
}

z3::sort Encoder::sortOf(RegType type) {
  return type.width == 1  ? context.bool_sort()
         : isNumber(type) ? context.int_sort()
                          : context.bv_sort(type.width);
}

z3::expr Encoder::constantOf(const llvm::APInt &value, RegType type) {
  if (type.width == 1)
    return context.bool_val(value.isOne());
  std::string digits = llvm::toString(value, 10, /*Signed=*/isNumber(type));
  return isNumber(type) ? context.int_val(digits.c_str())
                        : context.bv_val(digits.c_str(), type.width);
}

z3::expr Encoder::applyUnknown(const std::string &name, Reg term,
                               const Operands &operands) {
  z3::sort_vector domain(context);
  z3::expr_vector arguments(context);
  // Numbers of all widths have one sort.
  std::string signature = name + ":" + std::to_string(term.type().width);
  for (auto [operand, original] : llvm::zip(operands, terms.operandsOf(term))) {
    domain.push_back(operand.get_sort());
    arguments.push_back(operand);
    signature += ":" + std::to_string(original.type().width);
  }
  RegType type = term.type();
  z3::expr result =
      context.function(signature.c_str(), domain, sortOf(type))(arguments);
  llvm::ConstantRange range = type.isNative()
                                  ? terms.emit.rangeOf(term)
                                  : llvm::ConstantRange::getFull(type.width);
  if (type.width > 1 && (isNumber(type) || !range.isFullSet()))
    lemmas.push_back(result >= constantOf(range.getSignedMin(), type) &&
                     result <= constantOf(range.getSignedMax(), type));
  return result;
}

z3::expr Encoder::encodePart(Reg term) {
  if (!terms.definitionOf(term))
    return constantOf(
        integerOf(terms.emit.constantLanes(term)[0], term.type().width),
        term.type());
  const Instruction &definition = *terms.definitionOf(term);
  Opcode opcode = definition.opcode;
  Operands operands;
  bool hasNumbers = isNumber(term.type());
  for (Reg operand : terms.operandsOf(term)) {
    operands.push_back(encoded.at(operand.id()));
    hasNumbers |= isNumber(operand.type());
  }
  const TermSymbol *symbol = terms.symbolOf(term);
  if (symbol && symbol->kind != TermSymbol::Kind::RoundToWhole)
    return applyUnknown("s" + std::to_string(definition.details[0]), term,
                        operands);
  if (opcode == Opcode::Select)
    return z3::ite(operands[0], operands[1], operands[2]);
  if (opcode == Opcode::Equal && hasNumbers && operands[1].is_numeral())
    products.expectFactor(operands[1]);
  if (opcode == Opcode::Equal || opcode == Opcode::NotEqual)
    return opcode == Opcode::Equal ? operands[0] == operands[1]
                                   : operands[0] != operands[1];
  if (opcode == Opcode::Bitcast && !hasNumbers)
    return operands[0];

  std::optional<z3::expr> exact =
      hasNumbers                  ? encodeOnNumbers(opcode, term, operands)
      : opcode < Opcode::FloatAdd ? encodeOnBits(opcode, term, operands)
      : encoding.hasExactFloats   ? encodeOnFloats(opcode, term, operands)
                                  : std::nullopt;
  if (exact)
    return *exact;
  hasUnknownPrimitive = true;
  std::string name = symbol ? "s" + std::to_string(definition.details[0])
                            : "p" + std::to_string(llvm::to_underlying(opcode));
  z3::expr result = applyUnknown(name, term, operands);
  using enum Opcode;
  if (llvm::is_contained({And, Or, Xor, MulHighS, MulHighU, FloatAdd, FloatMul,
                          FloatMulAdd, FloatEqual},
                         opcode)) {
    std::swap(operands[0], operands[1]);
    lemmas.push_back(result == applyUnknown(name, term, operands));
  }
  return result;
}

z3::expr Encoder::takeLemmas() {
  z3::expr all = z3::mk_and(lemmas);
  lemmas.resize(0);
  return all;
}

z3::expr Encoder::encode(Reg term) {
  for (Reg part : terms.partsOf(term, [&](Reg any) { return hasEncoded(any); }))
    encoded.emplace(part.id(), encodePart(part));
  return encoded.at(term.id());
}

llvm::APInt Encoder::valueOf(Reg term, const z3::model &model) {
  z3::expr value = model.eval(encode(term), /*model_completion=*/true);
  unsigned width = term.type().width;
  std::string digits;
  if (!value.is_numeral(digits))
    return {width, value.is_true()};
  return llvm::APInt(4 * digits.size() + 1, digits, 10).sextOrTrunc(width);
}

} // namespace slicewise::execution
