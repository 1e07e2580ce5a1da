// The functions that the C library has are computed in doubles, and rounded.

#include "execution/core/LaneFunctions.h"
#include "execution/dialects/Dialects.h"
#include "execution/translate/Floats.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise::execution {

static Reg callOnDouble(Reg real, double (*function)(double)) {
  return mapLanes(real, RegType::real(64), 30, [function](LaneOperands in) {
    return std::bit_cast<uint64_t>(function(std::bit_cast<double>(in[0])));
  });
}

template <double (*function)(double)>
static Reg unary(ScalarCode &code) {
  Element type = code.op.result;
  if (type.isWide())
    return {};
  return fromReal(type, callOnDouble(toDouble(type, code[0]), function));
}

/// The same for a function that a solver knows.
template <double (*function)(double), llvm::RoundingMode mode>
static Reg toWhole(ScalarCode &code) {
  Element type = code.op.result;
  if (type.isWide())
    return {};
  Reg real = toDouble(type, code[0]);
  {
    llvm::SaveAndRestore model(code.emit.laneModel,
                               {.kind = RuntimeModel::Kind::RoundToWhole,
                                .number = llvm::to_underlying(mode)});
    real = callOnDouble(real, function);
  }
  return fromReal(type, real);
}

static double roundToEven(double x) {
  return std::copysign(std::isinf(x) ? x : x - std::remainder(x, 1), x);
}

static Reg squareRoot(ScalarCode &code) {
  Element type = code.op.result;
  if (type.isWide())
    return {};
  Reg real = toReal(type, code[0]);
  return fromReal(type, convert(Opcode::FloatSqrt, real, real.type()));
}

static Reg reciprocalRoot(ScalarCode &code) {
  Element type = code.op.result;
  if (type.isWide())
    return {};
  Reg real = toDouble(type, code[0]);
  return fromReal(type, binary(Opcode::FloatDiv, code.emit.real(real.type(), 1),
                               convert(Opcode::FloatSqrt, real, real.type())));
}

/// Takes floats whose product a double can hold. An inexact sum is rounded to
/// an odd double, so that to round it again gives what rounding once would.
static double multiplyAddToOdd(double a, double b, double c) {
  double product = a * b;
  double sum = product + c;
  double taken = sum - product;
  double lost = (product - (sum - taken)) + (c - taken);
  if (!std::isfinite(sum) || lost == 0 || std::bit_cast<uint64_t>(sum) % 2 == 1)
    return sum;
  return std::nextafter(sum, lost > 0 ? HUGE_VAL : -HUGE_VAL);
}

static Reg multiplyAdd(ScalarCode &code) {
  Element type = code.op.result;
  if (regTypeOf(type).isFloat())
    return fromReal(type, code.emit.primitive(Opcode::FloatMulAdd,
                                              code.operands, regTypeOf(type)));
  if (type.isWide())
    return mapLanes(
        code.operands, regTypeOf(type), 800, [type](LaneOperands in) {
          APFloat result = type.toFloat(in[0]);
          result.fusedMultiplyAdd(type.toFloat(in[1]), type.toFloat(in[2]),
                                  APFloat::rmNearestTiesToEven);
          return Element::fromFloat(result);
        });
  return fromReal(
      type, mapLanes({toDouble(type, code[0]), toDouble(type, code[1]),
                      toDouble(type, code[2])},
                     RegType::real(64), 15, [](LaneOperands in) {
                       return std::bit_cast<uint64_t>(
                           multiplyAddToOdd(std::bit_cast<double>(in[0]),
                                            std::bit_cast<double>(in[1]),
                                            std::bit_cast<double>(in[2])));
                     }));
}

static Reg floatToIntegerPower(ScalarCode &code) {
  if (code.op.result.isWide())
    return {};
  Element type = code.op.result;
  return fromReal(type,
                  mapLanes({toDouble(type, code[0]), resizeSigned(code[1], 64)},
                           RegType::real(64), 60, [](LaneOperands in) {
                             return std::bit_cast<uint64_t>(
                                 std::pow(std::bit_cast<double>(in[0]),
                                          static_cast<int64_t>(in[1])));
                           }));
}

static Reg integerPower(ScalarCode &code) {
  requireDivisor(code, (code[1] >= 0) | unequal(code[0], 0));
  Element type = code.op.result;
  return mapLanes(code.operands, regTypeOf(type), 200, [type](LaneOperands in) {
    APInt base = type.toInt(in[0]);
    APInt exponent = type.toInt(in[1]);
    APInt result(type.width(), type.width() > 0);
    if (type.width() > 0 && exponent.isNegative())
      return !base.isOne() && !base.isAllOnes()
                 ? 0
                 : bitsOf(exponent[0] ? base : result);
    for (unsigned bit = exponent.getActiveBits(); bit-- > 0;)
      result *= exponent[bit] ? result * base : result;
    return bitsOf(result);
  });
}

static Reg clamp(ScalarCode &code) {
  Element type = code.op.result;
  code.poisonIf(floatLess(type, code[2], code[1]));
  return select(floatLess(type, code[0], code[1]), code[1],
                select(floatLess(type, code[2], code[0]), code[2], code[0]));
}

static Reg copySign(ScalarCode &code) {
  noteIfComputedNaN(code.op.result, code[1]);
  return withSign(code.op.result, code[0], patternOf(code[1]) < 0);
}

template <Opcode opcode>
static Reg countBits(ScalarCode &code) {
  if (code.op.flags.excludesEdge)
    code.poisonIf(equal(code[0], 0));
  return convert(opcode, code[0], code[0].type());
}

static void addLibraryFunctions(OpRegistry &registry) {
  using enum llvm::RoundingMode;
  using namespace math;
  registry.addScalar<AcosOp>({unary<::acos>});
  registry.addScalar<AcoshOp>({unary<::acosh>});
  registry.addScalar<AsinOp>({unary<::asin>});
  registry.addScalar<AsinhOp>({unary<::asinh>});
  registry.addScalar<AtanOp>({unary<::atan>});
  registry.addScalar<AtanhOp>({unary<::atanh>});
  registry.addScalar<CbrtOp>({unary<::cbrt>});
  registry.addScalar<CeilOp>({toWhole<::ceil, TowardPositive>});
  registry.addScalar<CosOp>({unary<::cos>});
  registry.addScalar<CoshOp>({unary<::cosh>});
  registry.addScalar<ErfOp>({unary<::erf>});
  registry.addScalar<ErfcOp>({unary<::erfc>});
  registry.addScalar<ExpOp>({unary<::exp>});
  registry.addScalar<Exp2Op>({unary<::exp2>});
  registry.addScalar<ExpM1Op>({unary<::expm1>});
  registry.addScalar<FloorOp>({toWhole<::floor, TowardNegative>});
  registry.addScalar<LogOp>({unary<::log>});
  registry.addScalar<Log10Op>({unary<::log10>});
  registry.addScalar<Log1pOp>({unary<::log1p>});
  registry.addScalar<Log2Op>({unary<::log2>});
  registry.addScalar<RoundOp>({toWhole<::round, NearestTiesToAway>});
  registry.addScalar<RoundEvenOp>({toWhole<roundToEven, NearestTiesToEven>});
  registry.addScalar<SinOp>({unary<::sin>});
  registry.addScalar<SinhOp>({unary<::sinh>});
  registry.addScalar<TanOp>({unary<::tan>});
  registry.addScalar<TanhOp>({unary<::tanh>});
  registry.addScalar<TruncOp>({toWhole<::trunc, TowardZero>});
  registry.addScalar<SincosOp>({[](ScalarCode &code) {
    return code.op.resultNumber == 0 ? unary<::sin>(code) : unary<::cos>(code);
  }});
  registry.addScalar<Atan2Op>(
      {[](ScalarCode &code) { return callLibrary(code, ::atan2); }});
  registry.addScalar<PowFOp>(
      {[](ScalarCode &code) { return callLibrary(code, ::pow); }});
  registry.addScalar<FPowIOp>({floatToIntegerPower});
}

static void addCalls(OpRegistry &registry) {
  using namespace math;
  registry.addMathFunction<AcosOp>("acos", 1);
  registry.addMathFunction<AcoshOp>("acosh", 1);
  registry.addMathFunction<AsinOp>("asin", 1);
  registry.addMathFunction<AsinhOp>("asinh", 1);
  registry.addMathFunction<AtanOp>("atan", 1);
  registry.addMathFunction<AtanhOp>("atanh", 1);
  registry.addMathFunction<CbrtOp>("cbrt", 1);
  registry.addMathFunction<CeilOp>("ceil", 1);
  registry.addMathFunction<CosOp>("cos", 1);
  registry.addMathFunction<CoshOp>("cosh", 1);
  registry.addMathFunction<ErfOp>("erf", 1);
  registry.addMathFunction<ErfcOp>("erfc", 1);
  registry.addMathFunction<ExpOp>("exp", 1);
  registry.addMathFunction<Exp2Op>("exp2", 1);
  registry.addMathFunction<ExpM1Op>("expm1", 1);
  registry.addMathFunction<AbsFOp>("fabs", 1);
  registry.addMathFunction<FloorOp>("floor", 1);
  registry.addMathFunction<LogOp>("log", 1);
  registry.addMathFunction<Log10Op>("log10", 1);
  registry.addMathFunction<Log1pOp>("log1p", 1);
  registry.addMathFunction<Log2Op>("log2", 1);
  registry.addMathFunction<RoundEvenOp>("nearbyint", 1);
  registry.addMathFunction<RoundEvenOp>("rint", 1);
  registry.addMathFunction<RoundOp>("round", 1);
  registry.addMathFunction<RoundEvenOp>("roundeven", 1);
  registry.addMathFunction<RsqrtOp>("rsqrt", 1);
  registry.addMathFunction<SinOp>("sin", 1);
  registry.addMathFunction<SinhOp>("sinh", 1);
  registry.addMathFunction<SqrtOp>("sqrt", 1);
  registry.addMathFunction<TanOp>("tan", 1);
  registry.addMathFunction<TanhOp>("tanh", 1);
  registry.addMathFunction<TruncOp>("trunc", 1);
  registry.addMathFunction<FPowIOp>("powi", 1);
  registry.addMathFunction<FPowIOp>("pown", 1);
  registry.addMathFunction<Atan2Op>("atan2", 2);
  registry.addMathFunction<CopySignOp>("copysign", 2);
  registry.addMathFunction<PowFOp>("pow", 2);
  registry.addMathFunction<arith::DivFOp>("fdivide", 2);
  registry.addMathFunction<arith::MaxNumFOp>("fmax", 2);
  registry.addMathFunction<arith::MinNumFOp>("fmin", 2);
  registry.addMathFunction<arith::RemFOp>("fmod", 2);
  registry.addMathFunction<FmaOp>("fma", 3);
}

void addMath(OpRegistry &registry) {
  using namespace math;
  addCalls(registry);
  addLibraryFunctions(registry);
  registry.addScalar<SqrtOp>({squareRoot});
  registry.addScalar<RsqrtOp>({reciprocalRoot});
  registry.addScalar<FmaOp, vector::FMAOp>({multiplyAdd});
  registry.addScalar<ClampFOp>({clamp});
  registry.addScalar<CopySignOp>({copySign});
  registry.addScalar<AbsFOp>({[](ScalarCode &code) {
    return withSign(code.op.result, code[0], code.emit.truth(false));
  }});
  registry.addScalar<IsNaNOp>(
      {[](ScalarCode &code) { return isNaN(code.op.operand(), code[0]); }});
  registry.addScalar<IsInfOp>({[](ScalarCode &code) {
    return isInfinite(code.op.operand(), code[0]);
  }});
  registry.addScalar<IsFiniteOp>({[](ScalarCode &code) {
    return !(isNaN(code.op.operand(), code[0]) |
             isInfinite(code.op.operand(), code[0]));
  }});
  registry.addScalar<IsNormalOp>({[](ScalarCode &code) {
    return mapLanes(code[0], RegType::boolean(), 100,
                    [type = code.op.operand()](LaneOperands in) {
                      return type.toFloat(in[0]).isNormal();
                    });
  }});
  registry.addScalar<AbsIOp>({[](ScalarCode &code) {
    if (code.op.flags.excludesEdge)
      code.poisonIf((code[0] < 0) & (-code[0] < 0));
    return select(code[0] < 0, -code[0], code[0]);
  }});
  registry.addScalar<IPowIOp>({integerPower, ScalarRule::Kind::MayFault});
  registry.addScalar<CountLeadingZerosOp>(
      {countBits<Opcode::CountLeadingZeros>});
  registry.addScalar<CountTrailingZerosOp>(
      {countBits<Opcode::CountTrailingZeros>});
  registry.addScalar<CtPopOp>({countBits<Opcode::CountOnes>});
}

} // namespace slicewise::execution
