// The integer primitives of core/Primitives.cpp, on bit vectors.

#include "execution/smt/Encoder.h"

namespace slicewise::execution {

static z3::expr resized(const z3::expr &bits, unsigned width, bool isSigned) {
  unsigned own = bits.get_sort().bv_size();
  return width <= own ? bits.extract(width - 1, 0)
         : isSigned   ? z3::sext(bits, width - own)
                      : z3::zext(bits, width - own);
}

static z3::expr countBits(Opcode opcode, const z3::expr &a) {
  z3::context &context = a.ctx();
  unsigned width = a.get_sort().bv_size();
  z3::expr count =
      context.bv_val(opcode == Opcode::CountOnes ? 0U : width, width);
  for (unsigned step = 0; step < width; ++step) {
    // The bit that decides comes last.
    unsigned bit =
        opcode == Opcode::CountTrailingZeros ? width - 1 - step : step;
    count = opcode == Opcode::CountOnes
                ? count + resized(a.extract(bit, bit), width, false)
                : z3::ite(a.extract(bit, bit) == 1,
                          context.bv_val(width - 1 - step, width), count);
  }
  return count;
}

static std::optional<z3::expr> computeOnBits(Opcode opcode, const z3::expr &a,
                                             const z3::expr &b,
                                             unsigned resultWidth) {
  z3::context &context = a.ctx();
  unsigned width = a.get_sort().bv_size();
  z3::expr zero = context.bv_val(0, width);
  auto longer = [&](const z3::expr &bits, unsigned added, bool isSigned) {
    return resized(bits, width + added, isSigned);
  };
  auto product = [&](bool isSigned) {
    return longer(a, width, isSigned) * longer(b, width, isSigned);
  };
  auto overflows = [&](const z3::expr &exact, bool isSigned) {
    return exact != resized(exact.extract(width - 1, 0),
                            exact.get_sort().bv_size(), isSigned);
  };
  // The signed quotient that overflows is the dividend, as the core wants.
  auto divisor = [&] {
    return z3::ite(b == zero, context.bv_val(1, width), b);
  };
  auto amount = [&] {
    return z3::ite(z3::ult(b, context.bv_val(width, width)), b, zero);
  };
  using enum Opcode;
  switch (opcode) {
  case Add:
    return a + b;
  case Sub:
    return a - b;
  case Mul:
    return a * b;
  case MulHighS:
  case MulHighU:
    return product(opcode == MulHighS).extract(2 * width - 1, width);
  case And:
    return a & b;
  case Or:
    return a | b;
  case Xor:
    return a ^ b;
  case MinS:
    return z3::ite(a < b, a, b);
  case MaxS:
    return z3::ite(a < b, b, a);
  case MinU:
    return z3::ite(z3::ult(a, b), a, b);
  case MaxU:
    return z3::ite(z3::ult(a, b), b, a);
  case DivS:
    return a / divisor();
  case DivU:
    return z3::udiv(a, divisor());
  case RemS:
    return z3::srem(a, divisor());
  case RemU:
    return z3::urem(a, divisor());
  case Shl:
    return z3::shl(a, amount());
  case ShrS:
    return z3::ashr(a, amount());
  case ShrU:
    return z3::lshr(a, amount());
  case LessS:
    return a < b;
  case LessU:
    return z3::ult(a, b);
  case LessEqualS:
    return a <= b;
  case LessEqualU:
    return z3::ule(a, b);
  case AddOverflowsS:
    return overflows(longer(a, 1, true) + longer(b, 1, true), true);
  case SubOverflowsS:
    return overflows(longer(a, 1, true) - longer(b, 1, true), true);
  case MulOverflowsS:
  case MulOverflowsU:
    return overflows(product(opcode == MulOverflowsS), opcode == MulOverflowsS);
  case CountLeadingZeros:
  case CountTrailingZeros:
  case CountOnes:
    return countBits(opcode, a);
  case ResizeS:
  case ResizeU:
    return resized(a, resultWidth, opcode == ResizeS);
  default:
    return std::nullopt;
  }
}

std::optional<z3::expr> Encoder::encodeOnBits(Opcode opcode, Reg term,
                                              Operands bits) {
  if (bits[0].is_bool() && opcode == Opcode::And)
    return bits[0] && bits[1];
  if (bits[0].is_bool() && opcode == Opcode::Or)
    return bits[0] || bits[1];
  if (bits[0].is_bool() && opcode == Opcode::Xor)
    return bits[1].is_true() ? !bits[0] : bits[0] != bits[1];
  std::optional<z3::expr> result = computeOnBits(
      opcode, asBits(bits.front()), asBits(bits.back()), term.type().width);
  if (result && result->is_bv() && term.type().width == 1)
    return *result == 1;
  return result;
}

} // namespace slicewise::execution
