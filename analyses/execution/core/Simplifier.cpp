#include "execution/core/Simplifier.h"

#include "execution/core/Primitives.h"
#include "support/Invariant.h"

#include "llvm/IR/InstrTypes.h"

namespace slicewise::execution {

using llvm::ArrayRef;
using llvm::ConstantRange;

static bool isCommutative(Opcode opcode) {
  using enum Opcode;
  return (opcode <= MaxU && opcode != Sub) ||
         llvm::is_contained(
             {Equal, NotEqual, AddOverflowsS, MulOverflowsS, MulOverflowsU},
             opcode);
}

/// Whether the result is the same for all NaNs.
static bool ignoresWhichNaN(Opcode opcode) {
  return opcode >= Opcode::FloatAdd && opcode <= Opcode::FloatToIntU &&
         opcode != Opcode::ToHalf;
}

Reg Simplifier::operandOf(Reg reg, Opcode opcode, size_t number) {
  const Instruction *source = emitter.definitionOf(reg);
  return source && source->opcode == opcode
             ? emitter.unsplat({emitter, source->operands[number]})
             : Reg();
}

Reg Simplifier::emit(Opcode opcode, RegSpan given, RegType type) {
  Regs operands;
  unsigned lanes = 1;
  for (Reg operand : given) {
    operand = emitter.unsplat(operand);
    if (Reg raw = operandOf(operand, Opcode::QuietNaN);
        !raw.isNull() && ignoresWhichNaN(opcode))
      operand = raw;
    lanes = std::max(lanes, operands.emplace_back(operand).lanes());
  }
  type = type.withLanes(lanes);
  SLICEWISE_INVARIANT(operands.size() == 1 ||
                          operands.end()[-1].type().withLanes(1) ==
                              operands.end()[-2].type().withLanes(1),
                      "the operands of a primitive have one type");
  if (isCommutative(opcode) && operands[0].constant())
    std::swap(operands[0], operands[1]);
  // A proof needs no solver if both versions have the very same term.
  if (emitter.function.isForProof &&
      (isCommutative(opcode) ||
       llvm::is_contained({Opcode::FloatAdd, Opcode::FloatMul,
                           Opcode::FloatMulAdd, Opcode::FloatEqual},
                          opcode)) &&
      std::pair(operands[0].constant().has_value(), operands[0].id()) >
          std::pair(operands[1].constant().has_value(), operands[1].id()))
    std::swap(operands[0], operands[1]);

  // This comes first, since no primitive converts a float to its own type.
  Reg simpler =
      operands.size() == 1 ? simplifyUnary(opcode, operands[0], type) : Reg();
  if (simpler.isNull())
    simpler = foldConstants(opcode, operands, type);
  if (simpler.isNull() && opcode == Opcode::Select)
    simpler = simplifySelect(operands[0], operands[1], operands[2]);
  if (simpler.isNull() && opcode <= Opcode::MulOverflowsU &&
      operands[0].type().isNative())
    for (auto simplify :
         {&Simplifier::simplifyBinary, &Simplifier::simplifyByRanges,
          &Simplifier::simplifyRamps})
      if (simpler.isNull())
        simpler = (this->*simplify)(opcode, operands[0], operands[1]);
  if (!simpler.isNull())
    return simpler;

  std::optional<ConstantRange> range = rangeOf(opcode, operands, type);
  if (range && range->isSingleElement())
    return emitter.constant(type, range->getLower().getZExtValue());
  for (Reg &operand : operands)
    operand = emitter.splat(operand, lanes);
  size_t known = emitter.facts.size();
  Reg result = emitter.appendPure(opcode, operands, type);
  if (range && !range->isEmptySet() && result.id() >= known)
    emitter.facts[result.id()].range = *range;
  return result;
}

Reg Simplifier::foldConstants(Opcode opcode, RegSpan operands, RegType type) {
  PrimitiveSlots slots{.lanes = type.lanes,
                       .width = operands.back().type().width,
                       .resultWidth = type.width};
  if (llvm::any_of(operands,
                   [&](Reg reg) { return emitter.constantLanes(reg).empty(); }))
    return {};
  llvm::SmallVector<uint64_t> words(type.lanes);
  for (auto [slot, operand] : llvm::zip(slots.operands, operands)) {
    slot = words.size();
    ArrayRef<uint64_t> known = emitter.constantLanes(operand);
    for (size_t lane = 0; lane < type.lanes; ++lane)
      words.push_back(known[lane % known.size()]);
  }
  primitiveOf(opcode, operands.back().type(), type)(slots, words.data());
  return emitter.unsplat(
      emitter.constant(type, ArrayRef(words).take_front(type.lanes)));
}

Reg Simplifier::simplifyUnary(Opcode opcode, Reg a, RegType type) {
  using enum Opcode;
  if (!llvm::is_contained({ResizeS, ResizeU, Bitcast, FloatResize}, opcode))
    return {};
  if (a.type() == type)
    return a;
  Reg source = operandOf(a, opcode);
  bool wasLossless = !source.isNull() && source.type().width <= a.type().width;
  return wasLossless && source.type() == type ? source : Reg();
}

Reg Simplifier::simplifyBinary(Opcode opcode, Reg a, Reg b) {
  using enum Opcode;
  auto isAny = [&](std::initializer_list<Opcode> some) {
    return llvm::is_contained(some, opcode);
  };
  if (a == b) {
    if (isAny({And, Or, MinS, MaxS, MinU, MaxU}))
      return a;
    if (isAny({Sub, Xor}))
      return a.like(0);
    if (opcode >= Equal && opcode <= LessEqualU)
      return emitter.truth(isAny({Equal, LessEqualS, LessEqualU}));
  }
  if ((b.is(0) && isAny({Add, Sub, Or, Xor, Shl, ShrS, ShrU})) ||
      (b.is(1) && isAny({Mul, DivS, DivU})) || (b.is(-1) && opcode == And))
    return a;
  if ((b.is(0) && isAny({Mul, And})) || (b.is(-1) && opcode == Or))
    return b;
  if (opcode == Sub && b.constant())
    return a + -b;
  if (opcode == Sub && operandOf(a, Add) == b)
    return operandOf(a, Add, 1);
  if (Reg inner = operandOf(a, opcode, /*number=*/1);
      isAny({Add, Mul, Xor}) && b.constant() && !inner.isNull() &&
      inner.constant())
    return binary(opcode, operandOf(a, opcode), binary(opcode, inner, b));
  return {};
}

Reg Simplifier::simplifyByRanges(Opcode opcode, Reg a, Reg b) {
  using Predicate = llvm::CmpInst::Predicate;
  ConstantRange left = emitter.rangeOf(a);
  ConstantRange right = emitter.rangeOf(b);
  auto decide = [&](Predicate predicate, Reg ifTrue, Reg ifFalse) {
    return left.icmp(predicate, right) ? ifTrue
           : left.icmp(llvm::CmpInst::getInversePredicate(predicate), right)
               ? ifFalse
               : Reg();
  };
  auto compare = [&](Predicate predicate) {
    return decide(predicate, emitter.truth(true), emitter.truth(false));
  };
  auto pick = [&](Predicate predicate) {
    return left.icmp(predicate, right)   ? a
           : right.icmp(predicate, left) ? b
                                         : Reg();
  };
  auto overflowsIf = [&](bool mayOverflow) {
    return mayOverflow ? Reg() : emitter.truth(false);
  };
  constexpr auto never = ConstantRange::OverflowResult::NeverOverflows;
  switch (opcode) {
  case Opcode::Equal:
    return compare(Predicate::ICMP_EQ);
  case Opcode::NotEqual:
    return compare(Predicate::ICMP_NE);
  case Opcode::LessS:
    return compare(Predicate::ICMP_SLT);
  case Opcode::LessU:
    return compare(Predicate::ICMP_ULT);
  case Opcode::LessEqualS:
    return compare(Predicate::ICMP_SLE);
  case Opcode::LessEqualU:
    return compare(Predicate::ICMP_ULE);
  case Opcode::MinS:
    return pick(Predicate::ICMP_SLE);
  case Opcode::MaxS:
    return pick(Predicate::ICMP_SGE);
  case Opcode::MinU:
    return pick(Predicate::ICMP_ULE);
  case Opcode::MaxU:
    return pick(Predicate::ICMP_UGE);
  case Opcode::AddOverflowsS:
    return overflowsIf(left.signedAddMayOverflow(right) != never);
  case Opcode::SubOverflowsS:
    return overflowsIf(left.signedSubMayOverflow(right) != never);
  case Opcode::MulOverflowsU:
    return overflowsIf(left.unsignedMulMayOverflow(right) != never);
  case Opcode::MulOverflowsS:
    return overflowsIf(!b.is(0) && (!b.is(1) || left.getBitWidth() == 1) &&
                       left.getMinSignedBits() + right.getMinSignedBits() >
                           left.getBitWidth());
  default:
    return {};
  }
}

Reg Simplifier::simplifyRamps(Opcode opcode, Reg a, Reg b) {
  unsigned lanes = std::max(a.lanes(), b.lanes());
  if (lanes == 1 || opcode > Opcode::Mul ||
      a.type().withLanes(1) != RegType::index())
    return {};
  auto rampOf = [&](Reg reg) {
    return reg.lanes() == 1 ? Emitter::Ramp{reg, emitter.index(0)}
                            : emitter.rampOf(reg);
  };
  std::optional<Emitter::Ramp> left = rampOf(a);
  std::optional<Emitter::Ramp> right = rampOf(b);
  if (!left || !right || (opcode == Opcode::Mul && a.lanes() == b.lanes()))
    return {};
  Reg first = binary(opcode, left->first, right->first);
  return emitter.ramp(first,
                      opcode != Opcode::Mul
                          ? binary(opcode, left->stride, right->stride)
                      : a.lanes() == 1 ? right->stride * a
                                       : left->stride * b,
                      lanes);
}

Reg Simplifier::simplifySelect(Reg condition, Reg a, Reg b) {
  if (condition.constant())
    return condition.is(true) ? a : b;
  if (a == b)
    return a;
  if (a.type().withLanes(1) == RegType::boolean() && b.is(false))
    return condition & a;
  return {};
}

std::optional<ConstantRange>
Simplifier::rangeOf(Opcode opcode, RegSpan operands, RegType type) const {
  if (!type.isNative() || type.isFloat() || type.width == 1 ||
      !operands.back().type().isNative())
    return std::nullopt;
  const ConstantRange &a = emitter.rangeOf(operands.front());
  const ConstantRange &b = emitter.rangeOf(operands.back());
  bool isUsableDivisor = b.getSignedMin().isStrictlyPositive();
  bool isUsableShift = b.getUnsignedMax().ult(type.width);
  auto onlyIf = [](bool holds, ConstantRange range) {
    return holds ? std::optional(std::move(range)) : std::nullopt;
  };
  switch (opcode) {
  case Opcode::Add:
    return a.add(b);
  case Opcode::Sub:
    return a.sub(b);
  case Opcode::Mul:
    return a.smul_fast(b);
  case Opcode::And:
    return a.binaryAnd(b);
  case Opcode::MinS:
    return a.smin(b);
  case Opcode::MaxS:
    return a.smax(b);
  case Opcode::MinU:
    return a.umin(b);
  case Opcode::MaxU:
    return a.umax(b);
  case Opcode::DivS:
    return onlyIf(isUsableDivisor, a.sdiv(b));
  case Opcode::DivU:
    return onlyIf(isUsableDivisor, a.udiv(b));
  case Opcode::RemS:
    return onlyIf(isUsableDivisor, a.srem(b));
  case Opcode::RemU:
    return onlyIf(isUsableDivisor, a.urem(b));
  case Opcode::ShrU:
    return onlyIf(isUsableShift, a.lshr(b));
  case Opcode::ResizeS:
    return a.sextOrTrunc(type.width);
  case Opcode::ResizeU:
    return a.zextOrTrunc(type.width);
  case Opcode::Select:
    return emitter.rangeOf(operands[1]).unionWith(b);
  default:
    return std::nullopt;
  }
}

Reg Simplifier::pack(ArrayRef<Emitter::Lane> given) {
  llvm::SmallVector<Emitter::Lane, 16> lanes;
  llvm::SmallVector<uint64_t> words;
  for (Emitter::Lane lane : given) {
    Reg source = emitter.unsplat({emitter, lane.reg});
    lane = {source.id(), source.lanes() == 1 ? 0 : lane.lane};
    if (const Instruction *packed = emitter.definitionOf(source);
        packed && packed->opcode == Opcode::Pack)
      lane = {packed->operands[lane.lane], packed->details[lane.lane]};
    if (ArrayRef<uint64_t> known = emitter.constantLanes({emitter, lane.reg});
        !known.empty())
      words.push_back(known[lane.lane]);
    lanes.push_back(lane);
  }
  Reg first(emitter, lanes[0].reg);
  if (words.size() == lanes.size())
    return emitter.unsplat(emitter.constant(first.type(), words));
  if (llvm::all_equal(lanes))
    lanes.truncate(1);
  Regs sources;
  llvm::SmallVector<uint32_t, 16> numbers;
  bool isWhole = lanes.size() == first.lanes();
  for (auto [number, lane] : llvm::enumerate(lanes)) {
    sources.emplace_back(emitter, lane.reg);
    numbers.push_back(lane.lane);
    isWhole &= lane == Emitter::Lane{first.id(), static_cast<unsigned>(number)};
  }
  if (isWhole)
    return first;
  // The NaNs are replaced after the move, where arithmetic can leave that out.
  if (llvm::none_of(sources, [&](Reg source) {
        return operandOf(source, Opcode::QuietNaN).isNull();
      })) {
    for (Emitter::Lane &lane : lanes)
      lane.reg = operandOf({emitter, lane.reg}, Opcode::QuietNaN).id();
    return convert(Opcode::QuietNaN, pack(lanes), first.type());
  }
  return emitter.appendPure(Opcode::Pack, sources,
                            first.type().withLanes(lanes.size()), numbers);
}

} // namespace slicewise::execution
