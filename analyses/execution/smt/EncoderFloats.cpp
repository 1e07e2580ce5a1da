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

/// An integer is converted as a signed one with so many more bits, since Z3
/// fails on very narrow ones.
static constexpr unsigned spareBits = 8;

/// Rounds toward 0 and saturates, and makes 0 of NaN.
static z3::expr floatToBits(const z3::expr &real, unsigned width,
                            bool isSigned) {
  z3::context &context = real.ctx();
  z3::sort sort = real.get_sort();
  unsigned realWidth = sort.fpa_ebits() + sort.fpa_sbits();
  // A power of 2 that is too large becomes infinity, which serves as well.
  auto power = [&](unsigned exponent) {
    llvm::APFloat value =
        scalbn(llvm::APFloat::getOne(formatOf(realWidth)),
               static_cast<int>(exponent), llvm::APFloat::rmNearestTiesToEven);
    return made(
        Z3_mk_fpa_to_fp_bv,
        context.bv_val(value.bitcastToAPInt().getZExtValue(), realWidth), sort);
  };
  z3::expr zero = context.bv_val(0, width);
  z3::expr least =
      isSigned ? z3::shl(context.bv_val(1, width), static_cast<int>(width - 1))
               : zero;
  z3::expr end = power(isSigned ? width - 1 : width);
  z3::expr isTooLow = isSigned ? made(Z3_mk_fpa_leq, real, -end)
                               : made(Z3_mk_fpa_is_negative, real);
  z3::expr whole = made(Z3_mk_fpa_to_sbv,
                        roundingOf(context, llvm::RoundingMode::TowardZero),
                        real, width + spareBits);
  return z3::ite(made(Z3_mk_fpa_is_nan, real), zero,
                 z3::ite(isTooLow, least,
                         z3::ite(made(Z3_mk_fpa_geq, real, end), ~least,
                                 whole.extract(width - 1, 0))));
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
    return defineFloat(term, made(Z3_mk_fpa_to_fp_signed, nearest,
                                  (opcode == IntToFloatS ? z3::sext : z3::zext)(
                                      asBits(bits[0]), spareBits),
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
    // A fused multiply-add stays unknown, since Z3's circuit for it rounds some
    // ties wrongly (https://github.com/Z3Prover/z3/issues/10608).
    return std::nullopt;
  }
}

} // namespace slicewise::execution
