// The ops that compute one element from others. Most mean what an op of arith
// or math does; ScalarFlags reads their flags.

#include "execution/core/LaneFunctions.h"
#include "execution/dialects/llvm/Llvm.h"
#include "execution/translate/Bitcasts.h"
#include "execution/translate/BufferUses.h"
#include "execution/translate/Floats.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/FloatingPointMode.h"

using namespace mlir;

namespace slicewise::execution {

namespace {
enum class Overflow : uint8_t {
  AddS,
  AddU,
  SubS,
  SubU,
  MulS,
  MulU,
  ShlS,
  ShlU
};
} // namespace

/// Gives the result that wraps around, and whether it does.
static std::pair<Reg, Reg> wrapping(Overflow kind, Reg a, Reg b) {
  auto losesBits = [&](Opcode back) {
    return unequal(binary(back, a << b, b), a);
  };
  switch (kind) {
  case Overflow::AddS:
    return {a + b, addOverflows(a, b)};
  case Overflow::AddU:
    return {a + b, lessUnsigned(a + b, a)};
  case Overflow::SubS:
    return {a - b, binary(Opcode::SubOverflowsS, a, b)};
  case Overflow::SubU:
    return {a - b, lessUnsigned(a, b)};
  case Overflow::MulS:
    return {a * b, mulOverflows(a, b)};
  case Overflow::MulU:
    return {a * b, binary(Opcode::MulOverflowsU, a, b)};
  case Overflow::ShlS:
    return {a << b, losesBits(Opcode::ShrS)};
  case Overflow::ShlU:
    return {a << b, losesBits(Opcode::ShrU)};
  }
  llvm_unreachable("there is no other kind");
}

template <Overflow kind>
static Reg withOverflow(ScalarCode &code) {
  auto [result, wraps] = wrapping(kind, code[0], code[1]);
  return code.op.resultNumber == 0 ? result : wraps;
}

template <Overflow kind>
static Reg saturating(ScalarCode &code) {
  Reg a = code[0];
  unsigned width = a.type().width;
  if (kind == Overflow::ShlS || kind == Overflow::ShlU)
    code.poisonIf(!binary(Opcode::LessEqualU, code[1], width - 1));
  auto [result, wraps] = wrapping(kind, a, code[1]);
  Reg least = a.like(1) << (width - 1);
  // A signed result can only leave the range on the side of the first operand.
  Reg limit = kind == Overflow::SubU ? a.like(0)
              : kind == Overflow::AddU || kind == Overflow::ShlU
                  ? a.like(-1)
                  : select(a < 0, least, !least);
  return select(wraps, limit, result);
}

template <bool isLeft>
static Reg funnelShift(ScalarCode &code) {
  Reg width = code[2].like(code[2].type().width);
  Reg amount = binary(Opcode::RemU, code[2], width);
  Reg left = isLeft ? amount : width - amount;
  return select(equal(amount, 0), code[isLeft ? 0 : 1],
                code[0] << left | code[1] >> (width - left));
}

template <APInt (APInt::*reverse)() const>
static Reg reversed(ScalarCode &code) {
  Element type = code.op.result;
  if (reverse == &APInt::byteSwap && type.width() % 16 != 0)
    return {};
  return mapLanes(code[0], regTypeOf(type), 40, [type](LaneOperands in) {
    return bitsOf((type.toInt(in[0]).*reverse)());
  });
}

template <Opcode less>
static Reg threeWay(ScalarCode &code) {
  auto holds = [&](Reg a, Reg b) {
    return resizeUnsigned(binary(less, a, b), code.op.result.width());
  };
  return holds(code[1], code[0]) - holds(code[0], code[1]);
}

static Reg isOfFloatClass(ScalarCode &code) {
  auto classes = static_cast<llvm::FPClassTest>(
      cast<LLVM::IsFPClass>(code.op.op).getBit() & llvm::fcAllFlags);
  code.emit.laneModel.name += " " + std::to_string(classes);
  return mapLanes(code[0], RegType::boolean(), 100,
                  [classes, type = code.op.operand()](LaneOperands in) {
                    return (type.toFloat(in[0]).classify() & classes) != 0;
                  });
}

static void translate(LLVM::BitcastOp op, Translator &in) {
  Type source = op.getArg().getType();
  if (holdsPointer(source) && isShaped(source) == isShaped(op.getType()))
    return translateAsFirstOperand(op, in);
  if (isShaped(source) == isShaped(op.getType()) &&
      Element(source).width() == Element(op.getType()).width())
    return translateElementwise(op, in);
  View result = allocate(in, op.getType(), in.sizes(op.getType()));
  bitcastLanes(in, in.view(op.getArg()), result);
  in.define(op, result);
}

/// MLIR computes a size as an address behind a null pointer.
static bool isSize(Value pointer) {
  while (auto moved = pointer.getDefiningOp<LLVM::GEPOp>())
    pointer = moved.getBase();
  return pointer.getDefiningOp<LLVM::ZeroOp>();
}

static void translate(LLVM::PtrToIntOp op, Translator &in) {
  if (!isSize(op.getArg()) && isUsedAsNumber(op))
    in.program.doubt = "computes with the address of a buffer";
  translateElementwise(op, in);
}

static void translate(LLVM::IntToPtrOp op, Translator &in) {
  if (Element(op.getArg().getType()).width() < 64 &&
      !matchPattern(op.getArg(), m_Constant()))
    return in.lack("of fewer than 64 bits");
  translateElementwise(op, in);
}

static void addArithAliases(OpRegistry &registry) {
  using namespace LLVM;
  registry.addAliases<arith::AddIOp, AddOp>();
  registry.addAliases<arith::SubIOp, SubOp>();
  registry.addAliases<arith::MulIOp, MulOp>();
  registry.addAliases<arith::DivSIOp, SDivOp>();
  registry.addAliases<arith::DivUIOp, UDivOp>();
  registry.addAliases<arith::RemSIOp, SRemOp>();
  registry.addAliases<arith::RemUIOp, URemOp>();
  registry.addAliases<arith::ShLIOp, ShlOp>();
  registry.addAliases<arith::ShRSIOp, AShrOp>();
  registry.addAliases<arith::ShRUIOp, LShrOp>();
  registry.addAliases<arith::AndIOp, AndOp>();
  registry.addAliases<arith::OrIOp, OrOp>();
  registry.addAliases<arith::XOrIOp, XOrOp>();
  registry.addAliases<arith::MaxSIOp, SMaxOp>();
  registry.addAliases<arith::MaxUIOp, UMaxOp>();
  registry.addAliases<arith::MinSIOp, SMinOp>();
  registry.addAliases<arith::MinUIOp, UMinOp>();
  registry.addAliases<arith::CmpIOp, ICmpOp>();
  registry.addAliases<arith::SelectOp, SelectOp>();
  registry.addAliases<arith::AddFOp, FAddOp>();
  registry.addAliases<arith::SubFOp, FSubOp>();
  registry.addAliases<arith::MulFOp, FMulOp>();
  registry.addAliases<arith::DivFOp, FDivOp>();
  registry.addAliases<arith::RemFOp, FRemOp>();
  registry.addAliases<arith::NegFOp, FNegOp>();
  registry.addAliases<arith::MaximumFOp, MaximumOp>();
  registry.addAliases<arith::MinimumFOp, MinimumOp>();
  registry.addAliases<arith::MaxNumFOp, MaxNumOp>();
  registry.addAliases<arith::MinNumFOp, MinNumOp>();
  registry.addAliases<arith::CmpFOp, FCmpOp>();
  registry.addAliases<arith::ExtSIOp, SExtOp>();
  registry.addAliases<arith::ExtUIOp, ZExtOp>();
  registry.addAliases<arith::TruncIOp, TruncOp>();
  registry.addAliases<arith::BitcastOp, BitcastOp>();
  registry.addAliases<arith::SIToFPOp, SIToFPOp>();
  registry.addAliases<arith::UIToFPOp, UIToFPOp>();
  registry.addAliases<arith::FPToSIOp, FPToSIOp>();
  registry.addAliases<arith::FPToUIOp, FPToUIOp>();
  registry.addAliases<arith::ExtFOp, FPExtOp, ConstrainedFPExtIntr>();
  registry.addAliases<arith::TruncFOp, FPTruncOp, ConstrainedFPTruncIntr>();
  registry.addAliases<arith::IndexCastUIOp, PtrToIntOp, IntToPtrOp>();
}

static void addMathAliases(OpRegistry &registry) {
  using namespace LLVM;
  registry.addAliases<math::AbsFOp, FAbsOp>();
  registry.addAliases<math::AbsIOp, AbsOp>();
  registry.addAliases<math::AcosOp, ACosOp>();
  registry.addAliases<math::AsinOp, ASinOp>();
  registry.addAliases<math::AtanOp, ATanOp>();
  registry.addAliases<math::Atan2Op, ATan2Op>();
  registry.addAliases<math::CeilOp, FCeilOp>();
  registry.addAliases<math::CopySignOp, CopySignOp>();
  registry.addAliases<math::CosOp, CosOp>();
  registry.addAliases<math::CoshOp, CoshOp>();
  registry.addAliases<math::CountLeadingZerosOp, CountLeadingZerosOp>();
  registry.addAliases<math::CountTrailingZerosOp, CountTrailingZerosOp>();
  registry.addAliases<math::CtPopOp, CtPopOp>();
  registry.addAliases<math::ExpOp, ExpOp>();
  registry.addAliases<math::Exp2Op, Exp2Op>();
  registry.addAliases<math::FloorOp, FFloorOp>();
  registry.addAliases<math::FmaOp, FMAOp, FMulAddOp>();
  registry.addAliases<math::FPowIOp, PowIOp>();
  registry.addAliases<math::LogOp, LogOp>();
  registry.addAliases<math::Log10Op, Log10Op>();
  registry.addAliases<math::Log2Op, Log2Op>();
  registry.addAliases<math::PowFOp, PowOp>();
  registry.addAliases<math::RoundOp, RoundOp>();
  registry.addAliases<math::RoundEvenOp, RoundEvenOp, RintOp, NearbyintOp>();
  registry.addAliases<math::SinOp, SinOp>();
  registry.addAliases<math::SincosOp, SincosOp>();
  registry.addAliases<math::SinhOp, SinhOp>();
  registry.addAliases<math::SqrtOp, SqrtOp>();
  registry.addAliases<math::TanOp, TanOp>();
  registry.addAliases<math::TanhOp, TanhOp>();
  registry.addAliases<math::TruncOp, FTruncOp>();
}

void addLlvmArithmetic(OpRegistry &registry) {
  using namespace LLVM;
  using enum Overflow;
  addArithAliases(registry);
  addMathAliases(registry);
  registry.add<BitcastOp, PtrToIntOp, IntToPtrOp>();
  registry.add<SelectOp>(translateSelect);
  registry.addScalar<SAddWithOverflowOp>({withOverflow<AddS>});
  registry.addScalar<UAddWithOverflowOp>({withOverflow<AddU>});
  registry.addScalar<SSubWithOverflowOp>({withOverflow<SubS>});
  registry.addScalar<USubWithOverflowOp>({withOverflow<SubU>});
  registry.addScalar<SMulWithOverflowOp>({withOverflow<MulS>});
  registry.addScalar<UMulWithOverflowOp>({withOverflow<MulU>});
  registry.addScalar<SAddSat>({saturating<AddS>});
  registry.addScalar<UAddSat>({saturating<AddU>});
  registry.addScalar<SSubSat>({saturating<SubS>});
  registry.addScalar<USubSat>({saturating<SubU>});
  registry.addScalar<SSHLSat>({saturating<ShlS>});
  registry.addScalar<USHLSat>({saturating<ShlU>});
  registry.addScalar<FshlOp>({funnelShift<true>});
  registry.addScalar<FshrOp>({funnelShift<false>});
  registry.addScalar<ByteSwapOp>({reversed<&APInt::byteSwap>});
  registry.addScalar<BitReverseOp>({reversed<&APInt::reverseBits>});
  registry.addScalar<SCmpOp>({threeWay<Opcode::LessS>});
  registry.addScalar<UCmpOp>({threeWay<Opcode::LessU>});
  registry.addScalar<IsFPClass>({isOfFloatClass, ScalarRule::Kind::Conversion});
}

} // namespace slicewise::execution
