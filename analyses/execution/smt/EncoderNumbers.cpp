// The integer primitives of core/Primitives.cpp, on the signed values of their
// operands.

#include "execution/smt/Encoder.h"

#include "execution/runtime/WideIntegers.h"

#include "llvm/ADT/StringExtras.h"

namespace slicewise::execution {

namespace {

/// The numbers of one integer type.
class NumberType {
public:
  NumberType(z3::context &context, unsigned width)
      : context(context), width(width) {}

  z3::expr power(unsigned exponent) const {
    return context.int_val(
        llvm::toString(llvm::APInt::getOneBitSet(exponent + 1, exponent), 10,
                       /*Signed=*/false)
            .c_str());
  }
  z3::expr holds(const z3::expr &value) const {
    return value >= -power(width - 1) && value < power(width - 1);
  }
  /// Wraps a value that is less than 2^width outside the type.
  z3::expr wrapOnce(const z3::expr &value) const {
    return z3::ite(
        value >= power(width - 1), value - power(width),
        z3::ite(value < -power(width - 1), value + power(width), value));
  }
  z3::expr wrap(const z3::expr &value) const {
    return z3::ite(holds(value), value,
                   z3::mod(value + power(width - 1), power(width)) -
                       power(width - 1));
  }
  z3::expr asUnsigned(const z3::expr &value) const {
    return z3::ite(value < 0, value + power(width), value);
  }

private:
  z3::context &context;
  unsigned width;
};

} // namespace

std::optional<z3::expr> Encoder::encodeOnNumbers(Opcode opcode, Reg term,
                                                 Operands numbers) {
  using enum Opcode;
  Regs operands = terms.operandsOf(term);
  Reg left = operands.front();
  Reg right = operands.back();
  unsigned width = left.type().width;
  NumberType type(context, width);
  auto rangeOf = [&](Reg reg) {
    return reg.type().isNative()
               ? terms.emit.rangeOf(reg)
               : llvm::ConstantRange::getFull(reg.type().width);
  };
  auto unsignedOf = [&](size_t number) {
    return rangeOf(operands[number]).isAllNonNegative() ? numbers[number]
           : numbers[number].is_numeral()
               ? type.asUnsigned(numbers[number]).simplify()
               : type.asUnsigned(numbers[number]);
  };
  if (opcode == ResizeS || opcode == ResizeU) {
    unsigned to = term.type().width;
    if (width == 1)
      return z3::ite(numbers[0], context.int_val(opcode == ResizeS ? -1 : 1),
                     context.int_val(0));
    if (to == 1)
      return z3::mod(numbers[0], 2) == 1;
    if (!isNumber(left.type()) || !isNumber(term.type()))
      return std::nullopt;
    return to < width          ? NumberType(context, to).wrap(numbers[0])
           : opcode == ResizeS ? numbers[0]
                               : unsignedOf(0);
  }
  if (opcode > MulOverflowsU)
    return std::nullopt;

  const z3::expr &a = numbers[0];
  const z3::expr &b = numbers[1];
  std::optional<llvm::APInt> constant;
  if (llvm::ArrayRef<uint64_t> bits = terms.emit.constantLanes(right);
      !bits.empty())
    constant = integerOf(bits[0], width);
  auto product = [&](const z3::expr &exact, bool mayOverflow) {
    if (!mayOverflow)
      return exact;
    if (width < 64)
      return type.wrap(exact);
    // Few proofs need an index that has wrapped, and it would slow down all.
    hasUnknownPrimitive = true;
    z3::expr wrapped =
        context.function(("wrap" + std::to_string(width)).c_str(),
                         context.int_sort(), context.int_sort())(exact);
    lemmas.push_back(type.holds(wrapped));
    return z3::ite(type.holds(exact), exact, wrapped);
  };
  auto unlessZero = [&](const z3::expr &divisor) {
    return constant && !constant->isZero()
               ? divisor
               : z3::ite(divisor == 0, context.int_val(1), divisor);
  };
  auto signedQuotient = [&] {
    bool isPositive = constant
                          ? constant->isStrictlyPositive()
                          : rangeOf(right).getSignedMin().isStrictlyPositive();
    z3::expr divisor =
        isPositive
            ? b
            : unlessZero(constant ? (-b).simplify() : z3::ite(b < 0, -b, b));
    z3::expr quotient = products.divide(
        rangeOf(left).isAllNonNegative() ? a : z3::ite(a < 0, -a, a), divisor);
    return z3::ite((a < 0) == (b < 0), quotient, -quotient);
  };
  auto unsignedProduct = [&] {
    return products.multiply(unsignedOf(0), unsignedOf(1));
  };
  auto isLessUnsigned = [&](const z3::expr &less) {
    return rangeOf(right).isAllNonNegative()
               ? a >= 0 && less
               : z3::ite((a < 0) == (b < 0), less, b < 0);
  };
  constexpr auto never = llvm::ConstantRange::OverflowResult::NeverOverflows;
  unsigned shift =
      constant && constant->ult(width) ? constant->getZExtValue() : 0;
  switch (opcode) {
  case Add:
    return rangeOf(left).signedAddMayOverflow(rangeOf(right)) == never
               ? a + b
               : type.wrapOnce(a + b);
  case Sub:
    return rangeOf(left).signedSubMayOverflow(rangeOf(right)) == never
               ? a - b
               : type.wrapOnce(a - b);
  case Mul:
    if (rangeOf(left).isAllNonNegative() && rangeOf(right).isAllNonNegative() &&
        rangeOf(left).unsignedMulMayOverflow(rangeOf(right)) == never)
      return type.wrapOnce(products.multiply(a, b));
    return product(products.multiply(a, b),
                   rangeOf(left).getMinSignedBits() +
                           rangeOf(right).getMinSignedBits() >
                       width);
  case MulHighS:
    return products.multiply(a, b) / type.power(width);
  case MulHighU:
    return type.wrapOnce(unsignedProduct() / type.power(width));
  case And:
    if (constant && constant->isMask() && !constant->isAllOnes())
      return z3::mod(a, type.power(constant->popcount()));
    if (constant && constant->isNegatedPowerOf2())
      return a - z3::mod(a, type.power(constant->countr_zero()));
    return std::nullopt;
  case Xor:
    return constant && constant->isAllOnes() ? std::optional(-1 - a)
                                             : std::nullopt;
  case MinS:
    return z3::ite(a < b, a, b);
  case MaxS:
    return z3::ite(a < b, b, a);
  case MinU:
    return z3::ite(isLessUnsigned(a < b), a, b);
  case MaxU:
    return z3::ite(isLessUnsigned(a < b), b, a);
  case DivS:
    return type.wrapOnce(signedQuotient());
  case RemS:
    return a - products.multiply(signedQuotient(), unlessZero(b));
  case DivU:
    return type.wrapOnce(
        products.divide(unsignedOf(0), unlessZero(unsignedOf(1))));
  case RemU:
    return type.wrapOnce(
        products.remainder(unsignedOf(0), unlessZero(unsignedOf(1))));
  case Shl:
    return constant ? std::optional(product(a * type.power(shift), true))
                    : std::nullopt;
  case ShrS:
    return constant ? std::optional(a / type.power(shift)) : std::nullopt;
  case ShrU:
    return constant ? std::optional(
                          shift == 0 ? a : unsignedOf(0) / type.power(shift))
                    : std::nullopt;
  case LessS:
    return a < b;
  case LessEqualS:
    return a <= b;
  case LessU:
    return isLessUnsigned(a < b);
  case LessEqualU:
    return isLessUnsigned(a <= b);
  case AddOverflowsS:
    return !type.holds(a + b);
  case SubOverflowsS:
    return !type.holds(a - b);
  case MulOverflowsS:
    return !type.holds(products.multiply(a, b));
  case MulOverflowsU:
    return unsignedProduct() >= type.power(width);
  default:
    return std::nullopt;
  }
}

} // namespace slicewise::execution
