#include "execution/translate/ScalarFlags.h"

#include "execution/translate/Symbols.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace slicewise::execution {

static llvm::RoundingMode roundingOf(arith::RoundingMode mode) {
  switch (mode) {
  case arith::RoundingMode::downward:
    return llvm::RoundingMode::TowardNegative;
  case arith::RoundingMode::upward:
    return llvm::RoundingMode::TowardPositive;
  case arith::RoundingMode::toward_zero:
    return llvm::RoundingMode::TowardZero;
  case arith::RoundingMode::to_nearest_away:
    return llvm::RoundingMode::NearestTiesToAway;
  default:
    return llvm::RoundingMode::NearestTiesToEven;
  }
}

/// Converts between two enums whose cases have the same names.
template <typename To, typename From>
static To byName(From value) {
  return *arith::symbolizeEnum<To>(stringifyEnum(value));
}

static void readArith(Operation *op, ScalarFlags &flags) {
  if (auto fast = dyn_cast<arith::ArithFastMathInterface>(op);
      fast && fast.getFastMathFlagsAttr())
    flags.fastMath = fast.getFastMathFlagsAttr().getValue();
  if (auto wraps = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op)) {
    flags.hasNoSignedWrap = wraps.hasNoSignedWrap();
    flags.hasNoUnsignedWrap = wraps.hasNoUnsignedWrap();
  }
  if (auto rounds = dyn_cast<arith::ArithRoundingModeInterface>(op);
      rounds && rounds.getRoundingModeAttr())
    flags.rounding = roundingOf(rounds.getRoundingModeAttr().getValue());
  TypeSwitch<Operation *>(op)
      .Case([&](arith::CmpIOp compare) {
        flags.integerPredicate = compare.getPredicate();
      })
      .Case([&](index::CmpOp compare) {
        flags.integerPredicate =
            byName<arith::CmpIPredicate>(compare.getPred());
      })
      .Case([&](arith::CmpFOp compare) {
        flags.floatPredicate = compare.getPredicate();
      });
}

static void readLlvm(Operation *op, ScalarFlags &flags) {
  using namespace LLVM;
  if (auto fast = dyn_cast<FastmathFlagsInterface>(op);
      fast && fast.getFastmathAttr())
    flags.fastMath =
        byName<arith::FastMathFlags>(fast.getFastmathAttr().getValue());
  if (auto wraps = dyn_cast<IntegerOverflowFlagsInterface>(op)) {
    flags.hasNoSignedWrap = wraps.hasNoSignedWrap();
    flags.hasNoUnsignedWrap = wraps.hasNoUnsignedWrap();
  }
  TypeSwitch<Operation *>(op)
      .Case([&](OrOp either) { flags.isDisjoint = either.getIsDisjoint(); })
      .Case<ZExtOp, UIToFPOp>(
          [&](auto convert) { flags.isNonNegative = convert.getNonNeg(); })
      .Case<CountLeadingZerosOp, CountTrailingZerosOp>(
          [&](auto count) { flags.excludesEdge = count.getIsZeroPoison(); })
      .Case([&](AbsOp size) { flags.excludesEdge = size.getIsIntMinPoison(); })
      .Case([&](FMulAddOp) {
        flags.fastMath = flags.fastMath | arith::FastMathFlags::contract;
      })
      .Case([&](ICmpOp compare) {
        flags.integerPredicate =
            byName<arith::CmpIPredicate>(compare.getPredicate());
      })
      .Case([&](FCmpOp compare) {
        flags.floatPredicate = *arith::symbolizeCmpFPredicate(
            stringifyEnum(compare.getPredicate()).ltrim('_'));
      })
      .Case([&](ConstrainedFPTruncIntr narrow) {
        // The dynamic mode is the default one, since no op here changes it.
        if (narrow.getRoundingmode() < RoundingMode::Dynamic)
          flags.rounding =
              static_cast<llvm::RoundingMode>(narrow.getRoundingmode());
      });
}

ScalarFlags ScalarFlags::of(Operation *op) {
  ScalarFlags flags;
  if (!op)
    return flags;
  (isa_and_present<LLVM::LLVMDialect>(op->getDialect()) ? readLlvm
                                                        : readArith)(op, flags);
  flags.isExact = op->hasAttr("isExact");
  if (calleeNameOf(op).starts_with("__nv_fast_"))
    flags.fastMath = flags.fastMath | arith::FastMathFlags::afn;
  return flags;
}

} // namespace slicewise::execution
