// The integer ops of arith and index.

#include "execution/dialects/Dialects.h"

using namespace mlir;

namespace slicewise::execution {

template <Opcode opcode>
static Reg total(ScalarCode &code) {
  return binary(opcode, code[0], code[1]);
}

/// Each function gives whether the op wraps, and is called only if the op
/// promises that it does not.
static void heedOverflowFlags(ScalarCode &code, function_ref<Reg()> wrapsSigned,
                              function_ref<Reg()> wrapsUnsigned) {
  if (code.op.flags.hasNoSignedWrap)
    code.poisonIf(wrapsSigned());
  if (code.op.flags.hasNoUnsignedWrap)
    code.poisonIf(wrapsUnsigned());
}

static Reg addIntegers(ScalarCode &code) {
  Reg sum = code[0] + code[1];
  heedOverflowFlags(
      code, [&] { return addOverflows(code[0], code[1]); },
      [&] { return lessUnsigned(sum, code[0]); });
  return sum;
}

static Reg subtractIntegers(ScalarCode &code) {
  heedOverflowFlags(
      code, [&] { return total<Opcode::SubOverflowsS>(code); },
      [&] { return lessUnsigned(code[0], code[1]); });
  return code[0] - code[1];
}

static Reg multiplyIntegers(ScalarCode &code) {
  heedOverflowFlags(
      code, [&] { return mulOverflows(code[0], code[1]); },
      [&] { return total<Opcode::MulOverflowsU>(code); });
  return code[0] * code[1];
}

void requireDivisor(const ScalarCode &code, Reg isUsable) {
  code.require(isUsable, [] {
    fail(FaultKind::DivisionByZero, "the divisor is 0", Demand{0, 1, true});
  });
}

template <Reg (*divide)(Reg, Reg)>
static Reg signedQuotient(ScalarCode &code) {
  Reg a = code[0];
  Reg b = code[1];
  requireDivisor(code, unequal(b, 0));
  Reg isLeast = equal(a, -a) & unequal(a, 0);
  code.require(!(equal(b, -1) & isLeast), [] {
    fail(FaultKind::InvalidOperand,
         "the minimum signed integer is divided by -1, which overflows");
  });
  if (code.op.flags.isExact)
    code.poisonIf(unequal(a % b, 0));
  return divide(a, b);
}

static Reg truncatedQuotient(Reg a, Reg b) { return a / b; }

template <bool roundsUp>
static Reg unsignedQuotient(ScalarCode &code) {
  requireDivisor(code, unequal(code[1], 0));
  Reg quotient = total<Opcode::DivU>(code);
  Reg hasRest = unequal(total<Opcode::RemU>(code), 0);
  if (code.op.flags.isExact)
    code.poisonIf(hasRest);
  return roundsUp ? select(hasRest, quotient + 1, quotient) : quotient;
}

template <Opcode opcode>
static Reg remainder(ScalarCode &code) {
  requireDivisor(code, unequal(code[1], 0));
  return total<opcode>(code);
}

static Reg isShiftTooFar(const ScalarCode &code) {
  unsigned width = code[1].type().width;
  return width == 0 ? code.emit.truth(true) : !lessUnsigned(code[1], width);
}

template <Opcode opcode>
static Reg shift(ScalarCode &code) {
  Reg result = total<opcode>(code);
  auto losesBits = [&](Opcode back) {
    return unequal(binary(back, result, code[1]), code[0]);
  };
  code.poisonIf(isShiftTooFar(code));
  heedOverflowFlags(
      code, [&] { return losesBits(Opcode::ShrS); },
      [&] { return losesBits(Opcode::ShrU); });
  if (code.op.flags.isExact)
    code.poisonIf(losesBits(Opcode::Shl));
  return result;
}

template <Opcode opcode>
static Reg knownAfterShift(const ScalarCode &code, RegSpan known) {
  // The bits that a signed shift brings in count as unknown.
  Reg moved = opcode == Opcode::ShrS ? known[0] >> code[1]
                                     : !binary(opcode, !known[0], code[1]);
  return select(equal(known[1], -1) & !isShiftTooFar(code), moved, 0);
}

static Reg compareIntegers(ScalarCode &code) {
  Reg a = code[0];
  Reg b = code[1];
  using enum arith::CmpIPredicate;
  switch (code.op.flags.integerPredicate) {
  case eq:
    return equal(a, b);
  case ne:
    return unequal(a, b);
  case slt:
    return a < b;
  case sle:
    return a <= b;
  case sgt:
    return a > b;
  case sge:
    return a >= b;
  case ult:
    return binary(Opcode::LessU, a, b);
  case ule:
    return binary(Opcode::LessEqualU, a, b);
  case ugt:
    return binary(Opcode::LessU, b, a);
  case uge:
    return binary(Opcode::LessEqualU, b, a);
  }
  llvm_unreachable("there is no other predicate");
}

static Reg addWithCarry(ScalarCode &code) {
  Reg sum = code[0] + code[1];
  return code.op.resultNumber == 0 ? sum : lessUnsigned(sum, code[0]);
}

template <Opcode high>
static Reg extendedProduct(ScalarCode &code) {
  return code.op.resultNumber == 0 ? code[0] * code[1] : total<high>(code);
}

static View selectLanes(Type type, const Scalar &condition, const View &a,
                        const View &b, Translator &in) {
  View result = allocate(in, type, a.sizes);
  mapOver(in, {a.sizes, {a, b}, {result}}, [&](const Point &point) {
    return Scalars{selectByCondition(in, a.element, condition, point.inputs[0],
                                     point.inputs[1])};
  });
  return result;
}

void translateSelect(Operation *op, Translator &in) {
  Value test = op->getOperand(0);
  Value result = op->getResult(0);
  Type type = result.getType();
  if (isShaped(test.getType()) || (!isShaped(type) && !hasFields(type)))
    return translateElementwise(op, in);
  Scalar condition = in.scalar(test);
  if (!isa<TensorType, BaseMemRefType>(type)) {
    Views chosen;
    for (auto [a, b] :
         llvm::zip(in.fields(op->getOperand(1)), in.fields(op->getOperand(2))))
      chosen.push_back(selectLanes(a.type, condition, a.view(), b.view(), in));
    return in.defineFields(result, chosen);
  }
  View a = in.view(op->getOperand(1));
  View b = in.view(op->getOperand(2));
  Carried chosen(in, type);
  auto choose = [&] {
    return in.emit.ifElse(
        in.defined(test, "the condition"), chosen.regTypes(),
        [&] { return chosen.pass(a); }, [&] { return chosen.pass(b); });
  };
  auto undefined = [&] {
    Reg zero = Scalar::of(in.emit, a.element, {}).bits;
    return chosen.pass(
        View::splat(a.element, Scalar::withTag(zero, condition.tag), a.sizes));
  };
  chosen.receive(a.isBuffer || a.isUnranked
                     ? choose()
                     : in.emit.ifElse(condition.isDefined(), chosen.regTypes(),
                                      choose, undefined),
                 result);
}

void addIntegerArithmetic(OpRegistry &registry) {
  using namespace arith;
  constexpr auto plain = ScalarRule::Kind::Plain;
  constexpr auto division = ScalarRule::Kind::Division;
  registry.addScalar<AddIOp, index::AddOp>({addIntegers});
  registry.addScalar<SubIOp, index::SubOp>({subtractIntegers});
  registry.addScalar<MulIOp, index::MulOp>({multiplyIntegers});
  registry.addScalar<DivSIOp, index::DivSOp>(
      {signedQuotient<truncatedQuotient>, division});
  registry.addScalar<CeilDivSIOp, index::CeilDivSOp>(
      {signedQuotient<ceilDiv>, division});
  registry.addScalar<FloorDivSIOp, index::FloorDivSOp>(
      {signedQuotient<floorDiv>, division});
  registry.addScalar<DivUIOp, index::DivUOp>(
      {unsignedQuotient<false>, division});
  registry.addScalar<CeilDivUIOp, index::CeilDivUOp>(
      {unsignedQuotient<true>, division});
  registry.addScalar<RemSIOp, index::RemSOp>(
      {remainder<Opcode::RemS>, division});
  registry.addScalar<RemUIOp, index::RemUOp>(
      {remainder<Opcode::RemU>, division});
  registry.addScalar<ShLIOp, index::ShlOp>(
      {shift<Opcode::Shl>, plain, knownAfterShift<Opcode::Shl>});
  registry.addScalar<ShRSIOp, index::ShrSOp>(
      {shift<Opcode::ShrS>, plain, knownAfterShift<Opcode::ShrS>});
  registry.addScalar<ShRUIOp, index::ShrUOp>(
      {shift<Opcode::ShrU>, plain, knownAfterShift<Opcode::ShrU>});
  registry.addScalar<AndIOp, index::AndOp>(
      {total<Opcode::And>, plain, [](const ScalarCode &code, RegSpan known) {
         return (known[0] & known[1]) | (known[0] & !code[0]) |
                (known[1] & !code[1]);
       }});
  registry.addScalar<OrIOp, index::OrOp>(
      {total<Opcode::Or>, plain, [](const ScalarCode &code, RegSpan known) {
         return (known[0] & known[1]) | (known[0] & code[0]) |
                (known[1] & code[1]);
       }});
  registry.addScalar<XOrIOp, index::XOrOp>({total<Opcode::Xor>});
  registry.addScalar<MaxSIOp, index::MaxSOp>({total<Opcode::MaxS>});
  registry.addScalar<MaxUIOp, index::MaxUOp>({total<Opcode::MaxU>});
  registry.addScalar<MinSIOp, index::MinSOp>({total<Opcode::MinS>});
  registry.addScalar<MinUIOp, index::MinUOp>({total<Opcode::MinU>});
  registry.addScalar<CmpIOp, index::CmpOp>({compareIntegers});
  registry.addScalar<AddUIExtendedOp>({addWithCarry});
  registry.addScalar<MulSIExtendedOp>({extendedProduct<Opcode::MulHighS>});
  registry.addScalar<MulUIExtendedOp>({extendedProduct<Opcode::MulHighU>});
  registry.addScalar<SelectOp>({nullptr});
  registry.add<SelectOp>(translateSelect);
}

} // namespace slicewise::execution
