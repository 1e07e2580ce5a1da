// The float ops of arith.

#include "execution/translate/Floats.h"

#include "execution/core/LaneFunctions.h"
#include "execution/dialects/Dialects.h"

using namespace mlir;

namespace slicewise::execution {

template <Opcode opcode, typename InSoftware>
static Reg arithmetic(ScalarCode &code) {
  Element type = code.op.result;
  if (!type.isWide())
    return fromReal(
        type, binary(opcode, toReal(type, code[0]), toReal(type, code[1])));
  return mapLanes(code.operands, regTypeOf(type), 400, [type](LaneOperands in) {
    return Element::fromFloat(
        InSoftware()(type.toFloat(in[0]), type.toFloat(in[1])));
  });
}

static Reg floatRemainder(ScalarCode &code) {
  return callLibrary(code, [](double a, double b) { return std::fmod(a, b); });
}

static Reg hasSignBit(Element type, Reg bits) {
  return APFloat::semanticsHasSignedRepr(type.semantics())
             ? patternOf(bits) < 0
             : bits.emitter().truth(false);
}

Reg withSign(Element type, Reg bits, Reg isNegative) {
  if (!APFloat::semanticsHasSignedRepr(type.semantics()))
    return bits;
  Reg pattern = patternOf(bits);
  Reg signBit = pattern.like(1) << (type.width() - 1);
  Reg size = pattern & !signBit;
  Reg result = select(isNegative, size | signBit, size);
  // A format without -0 has its NaN there.
  if (!APFloat::getZero(type.semantics(), /*Negative=*/true).isNegative())
    result = select(equal(size, 0), pattern, result);
  return fromPattern(type, result);
}

static Reg negate(ScalarCode &code) {
  return withSign(code.op.result, code[0], patternOf(code[0]) >= 0);
}

/// -0 counts as less than 0.
template <bool isMaximum, bool prefersNaN>
static Reg extremum(ScalarCode &code) {
  Element type = code.op.result;
  Reg a = code[0];
  Reg b = code[1];
  Reg low = isMaximum ? b : a;
  Reg high = isMaximum ? a : b;
  Reg takesFirst = floatLess(type, low, high) |
                   (floatEqual(type, a, b) & hasSignBit(type, low));
  return select(prefersNaN ? takesFirst | isNaN(type, a)
                           : takesFirst | (isNaN(type, b) & !isNaN(type, a)),
                a, b);
}

static Reg compareFloatsByPredicate(ScalarCode &code) {
  Element type = code.op.operand();
  auto holdsFor = [&](double left) {
    return arith::applyCmpPredicate(code.op.flags.floatPredicate, APFloat(left),
                                    APFloat(1.0));
  };
  // The three relations are false for NaN, so a predicate that holds for NaN is
  // the opposite of the relations for which it does not hold.
  bool holdsForNaN = holdsFor(std::nan(""));
  Reg result = code.emit.truth(false);
  if (holdsFor(0) != holdsForNaN)
    result = result | floatLess(type, code[0], code[1]);
  if (holdsFor(1) != holdsForNaN)
    result = result | floatEqual(type, code[0], code[1]);
  if (holdsFor(2) != holdsForNaN)
    result = result | floatLess(type, code[1], code[0]);
  return holdsForNaN ? !result : result;
}

Reg callLibrary(const ScalarCode &code, double (*function)(double, double)) {
  Element type = code.op.result;
  if (type.isWide())
    return {};
  return fromReal(type,
                  mapLanes({toDouble(type, code[0]), toDouble(type, code[1])},
                           RegType::real(64), 60, [function](LaneOperands in) {
                             return std::bit_cast<uint64_t>(
                                 function(std::bit_cast<double>(in[0]),
                                          std::bit_cast<double>(in[1])));
                           }));
}

void addFloatArithmetic(OpRegistry &registry) {
  using namespace arith;
  registry.addScalar<AddFOp>({arithmetic<Opcode::FloatAdd, std::plus<>>});
  registry.addScalar<SubFOp>({arithmetic<Opcode::FloatSub, std::minus<>>});
  registry.addScalar<MulFOp>({arithmetic<Opcode::FloatMul, std::multiplies<>>});
  registry.addScalar<DivFOp>({arithmetic<Opcode::FloatDiv, std::divides<>>});
  registry.addScalar<RemFOp>({floatRemainder});
  registry.addScalar<NegFOp>({negate});
  registry.addScalar<MaximumFOp>({extremum<true, true>});
  registry.addScalar<MinimumFOp>({extremum<false, true>});
  registry.addScalar<MaxNumFOp>({extremum<true, false>});
  registry.addScalar<MinNumFOp>({extremum<false, false>});
  registry.addScalar<CmpFOp>({compareFloatsByPredicate});
}

} // namespace slicewise::execution
