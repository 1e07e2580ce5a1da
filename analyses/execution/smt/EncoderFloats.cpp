// The float primitives of core/Primitives.cpp, bit for bit.

#include "execution/smt/Encoder.h"

namespace slicewise::execution {

static const llvm::fltSemantics &formatOf(unsigned width) {
  return width == 16   ? llvm::APFloat::IEEEhalf()
         : width == 32 ? llvm::APFloat::IEEEsingle()
                       : llvm::APFloat::IEEEdouble();
}

static z3::sort floatSortOf(z3::context &context, unsigned width) {
  unsigned digits = llvm::APFloat::semanticsPrecision(formatOf(width));
  return context.fpa_sort(width - digits, digits);
}

/// Calls a function of Z3's C interface, for what the C++ one lacks.
template <typename Make, typename... Rest>
static z3::expr made(Make make, const z3::expr &first, const Rest &...rest) {
  z3::context &context = first.ctx();
  Z3_ast result = make(context, first, rest...);
  context.check_error();
  return {context, result};
}

static z3::expr roundingOf(z3::context &context, llvm::RoundingMode mode) {
  using enum llvm::RoundingMode;
  return {context, (mode == TowardZero          ? Z3_mk_fpa_rtz
                    : mode == TowardPositive    ? Z3_mk_fpa_rtp
                    : mode == TowardNegative    ? Z3_mk_fpa_rtn
                    : mode == NearestTiesToAway ? Z3_mk_fpa_rna
                                                : Z3_mk_fpa_rne)(context)};
}

z3::expr Encoder::floatOf(Reg term) {
  auto known = floats.find(term.id());
  return known != floats.end() ? known->second
                               : made(Z3_mk_fpa_to_fp_bv, encoded.at(term.id()),
                                      floatSortOf(context, term.type().width));
}

z3::expr Encoder::defineFloat(Reg term, const z3::expr &value) {
  floats.emplace(term.id(), value);
  return z3::ite(
      made(Z3_mk_fpa_is_nan, value),
      constantOf(
          llvm::APFloat::getQNaN(formatOf(term.type().width)).bitcastToAPInt(),
          term.type()),
      made(Z3_mk_fpa_to_ieee_bv, value));
}

/// Rounds toward 0 and saturates, and makes 0 of NaN.
static z3::expr floatToBits(const z3::expr &real, unsigned width,
                            bool isSigned) {
  z3::context &context = real.ctx();
  z3::expr mode = roundingOf(context, llvm::RoundingMode::TowardZero);
  z3::expr whole = made(Z3_mk_fpa_round_to_integral, mode, real);
  // This format holds each double, and each power of 2 below.
  z3::sort roomy = context.fpa_sort(30, 53);
  z3::expr exact = made(Z3_mk_fpa_to_fp_float, mode, whole, roomy);
  auto bound = [&](const z3::expr &bits) {
    return made(Z3_mk_fpa_to_fp_signed, mode, bits, roomy);
  };
  z3::expr end = z3::shl(context.bv_val(1, width + 2),
                         static_cast<int>(isSigned ? width - 1 : width));
  z3::expr least = isSigned ? -end : context.bv_val(0, width + 2);
  return z3::ite(
      made(Z3_mk_fpa_is_nan, real), context.bv_val(0, width),
      z3::ite(made(Z3_mk_fpa_lt, exact, bound(least)),
              least.extract(width - 1, 0),
              z3::ite(made(Z3_mk_fpa_geq, exact, bound(end)),
                      (end - 1).extract(width - 1, 0),
                      made(isSigned ? Z3_mk_fpa_to_sbv : Z3_mk_fpa_to_ubv, mode,
                           real, width))));
}

std::optional<z3::expr> Encoder::encodeOnFloats(Opcode opcode, Reg term,
                                                const Operands &bits) {
  Regs operands = terms.operandsOf(term);
  auto at = [&](size_t number) { return floatOf(operands[number]); };
  z3::expr nearest = roundingOf(context, llvm::RoundingMode::NearestTiesToEven);
  unsigned width = term.type().width;
  using enum Opcode;
  switch (opcode) {
  case FloatAdd:
    return defineFloat(term, made(Z3_mk_fpa_add, nearest, at(0), at(1)));
  case FloatSub:
    return defineFloat(term, made(Z3_mk_fpa_sub, nearest, at(0), at(1)));
  case FloatMul:
    return defineFloat(term, made(Z3_mk_fpa_mul, nearest, at(0), at(1)));
  case FloatDiv:
    return defineFloat(term, made(Z3_mk_fpa_div, nearest, at(0), at(1)));
  case FloatSqrt:
    return defineFloat(term, made(Z3_mk_fpa_sqrt, nearest, at(0)));
  case FloatResize:
  case FromHalf:
  case ToHalf:
    return defineFloat(term, made(Z3_mk_fpa_to_fp_float, nearest, at(0),
                                  floatSortOf(context, width)));
  case QuietNaN:
    return defineFloat(term, at(0));
  case FloatEqual:
    return made(Z3_mk_fpa_eq, at(0), at(1));
  case FloatLess:
    return made(Z3_mk_fpa_lt, at(0), at(1));
  case IntToFloatS:
  case IntToFloatU:
    // With a bit more, each is a signed number that Z3 can negate.
    return defineFloat(term, made(Z3_mk_fpa_to_fp_signed, nearest,
                                  (opcode == IntToFloatS ? z3::sext : z3::zext)(
                                      asBits(bits[0]), 1),
                                  floatSortOf(context, width)));
  case FloatToIntS:
  case FloatToIntU: {
    z3::expr whole = floatToBits(at(0), width, opcode == FloatToIntS);
    return width == 1 ? whole == 1 : whole;
  }
  case Runtime:
    return defineFloat(
        term, made(Z3_mk_fpa_round_to_integral,
                   roundingOf(context, static_cast<llvm::RoundingMode>(
                                           terms.symbolOf(term)->number)),
                   at(0)));
  default:
    // A fused multiply-add stays unknown. Z3 4.8 rounds some of them wrongly.
    return std::nullopt;
  }
}

} // namespace slicewise::execution
