// The casts of arith and index.

#include "execution/core/LaneFunctions.h"
#include "execution/dialects/Dialects.h"
#include "execution/translate/Floats.h"

#include "llvm/ADT/APSInt.h"

using namespace mlir;

namespace slicewise::execution {

static Reg extendSign(ScalarCode &code) {
  return resizeSigned(code[0], code.op.result.width());
}

static void heedNonNegative(ScalarCode &code) {
  if (code.op.flags.isNonNegative)
    code.poisonIf(code[0] < 0);
}

static Reg extendWithZeros(ScalarCode &code) {
  heedNonNegative(code);
  return resizeUnsigned(code[0], code.op.result.width());
}

static Reg truncateInteger(ScalarCode &code) {
  Reg result = extendWithZeros(code);
  unsigned width = code.op.operand().width();
  if (code.op.flags.hasNoSignedWrap)
    code.poisonIf(unequal(resizeSigned(result, width), code[0]));
  if (code.op.flags.hasNoUnsignedWrap)
    code.poisonIf(unequal(resizeUnsigned(result, width), code[0]));
  return result;
}

static Reg knownAfterResize(const ScalarCode &code, RegSpan known) {
  return !resizeUnsigned(!known[0], code.op.result.width());
}

static Reg bitcast(ScalarCode &code) {
  if (!code.op.result.isFloat())
    noteIfComputedNaN(code.op.operand(), code[0]);
  return fromPattern(code.op.result, code[0]);
}

template <bool isSigned>
static Reg integerToFloat(ScalarCode &code) {
  Element from = code.op.operand();
  Element to = code.op.result;
  heedNonNegative(code);
  Opcode opcode = isSigned ? Opcode::IntToFloatS : Opcode::IntToFloatU;
  if (regTypeOf(to).isFloat())
    return convert(opcode, code[0], regTypeOf(to));
  // It must be rounded only once.
  if (from.width() <= 53)
    return fromReal(to, convert(opcode, code[0],
                                RegType::real(from.width() <= 24 ? 32 : 64)));
  return mapLanes(code[0], regTypeOf(to), 200, [=](LaneOperands in) {
    APInt value = from.toInt(in[0]);
    if (isSigned ? value.isSignedIntN(53) : value.isIntN(53))
      return to.fromDouble(
          static_cast<double>(value.sextOrTrunc(64).getSExtValue()));
    APFloat result(to.semantics());
    result.convertFromAPInt(value, isSigned, APFloat::rmNearestTiesToEven);
    return Element::fromFloat(result);
  });
}

template <bool isSigned>
static Reg floatToInteger(ScalarCode &code) {
  Element from = code.op.operand();
  unsigned width = code.op.result.width();
  if (from.isWide()) {
    Regs results =
        callOnEachLane(code[0], {RegType::integer(width), RegType::boolean()},
                       400, [=](LaneOperands in, LaneResults out) {
                         llvm::APSInt result(width, !isSigned);
                         bool isExact = false;
                         out[1] = from.toFloat(in[0]).convertToInteger(
                                      result, APFloat::rmTowardZero,
                                      &isExact) == APFloat::opInvalidOp;
                         out[0] = bitsOf(result);
                       });
    code.poisonIf(results[1]);
    return results[0];
  }
  Reg real = toDouble(from, code[0]);
  double end = std::ldexp(1, static_cast<int>(width) - (isSigned ? 1 : 0));
  // In a wide type, the next double below the least value is already too small.
  double before =
      isSigned ? std::min(-end - 1, std::nextafter(-end, -HUGE_VAL)) : -1;
  code.poisonIf(
      !(binary(Opcode::FloatLess, code.emit.real(real.type(), before), real) &
        binary(Opcode::FloatLess, real, code.emit.real(real.type(), end))));
  return convert(isSigned ? Opcode::FloatToIntS : Opcode::FloatToIntU,
                 toReal(from, code[0]), RegType::integer(width));
}

static Reg floatToFloat(ScalarCode &code) {
  Element from = code.op.operand();
  Element to = code.op.result;
  std::optional<llvm::RoundingMode> rounding = code.op.flags.rounding;
  // This is a shift, which keeps a NaN as it is on any processor.
  if (from.type().isBF16() && to.type().isF32())
    return toReal(from, code[0]);
  if (!rounding && !from.isWide())
    return fromReal(to, toReal(from, code[0]));
  return mapLanes(code[0], regTypeOf(to), 200, [=](LaneOperands in) {
    APFloat value = from.toFloat(in[0]);
    bool losesInfo = false;
    value.convert(to.semantics(),
                  rounding.value_or(APFloat::rmNearestTiesToEven), &losesInfo);
    return Element::fromFloat(value);
  });
}

/// Only the exponent of the scale counts.
template <Opcode opcode>
static Reg scale(ScalarCode &code) {
  Reg factor = mapLanes(toDouble(code.op.operands[1], code[1]),
                        RegType::real(64), 60, [](LaneOperands in) {
                          return std::bit_cast<uint64_t>(std::exp2(
                              std::logb(std::bit_cast<double>(in[0]))));
                        });
  return fromReal(code.op.result,
                  binary(opcode, toDouble(code.op.operand(), code[0]), factor));
}

void addConversions(OpRegistry &registry) {
  using namespace arith;
  constexpr auto kind = ScalarRule::Kind::Conversion;
  registry.addScalar<ExtSIOp, IndexCastOp, index::CastSOp>({extendSign, kind});
  registry.addScalar<IndexCastUIOp, index::CastUOp>({extendWithZeros, kind});
  registry.addScalar<ExtUIOp>({extendWithZeros, kind, knownAfterResize});
  registry.addScalar<TruncIOp>({truncateInteger, kind, knownAfterResize});
  registry.addScalar<BitcastOp>({bitcast, kind});
  registry.addScalar<SIToFPOp>({integerToFloat<true>, kind});
  registry.addScalar<UIToFPOp>({integerToFloat<false>, kind});
  registry.addScalar<FPToSIOp>({floatToInteger<true>, kind});
  registry.addScalar<FPToUIOp>({floatToInteger<false>, kind});
  registry.addScalar<ExtFOp>({floatToFloat, kind});
  registry.addScalar<TruncFOp>({floatToFloat, kind});
  registry.addScalar<ScalingExtFOp>({scale<Opcode::FloatMul>, kind});
  registry.addScalar<ScalingTruncFOp>({scale<Opcode::FloatDiv>, kind});
}

} // namespace slicewise::execution
