#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace slicewise::execution {

/// The attributes of a scalar op, which each dialect spells in its own way.
struct ScalarFlags {
  /// The op may be null.
  static ScalarFlags of(mlir::Operation *op);

  mlir::arith::FastMathFlags fastMath = {};
  // If the operands break one of these promises, the result is poison.
  bool hasNoSignedWrap = false;
  bool hasNoUnsignedWrap = false;
  bool isExact = false;
  bool isDisjoint = false;
  bool isNonNegative = false;
  /// This is 0 for a count of zeros, and the least integer for `abs`.
  bool excludesEdge = false;
  mlir::arith::CmpIPredicate integerPredicate = {};
  mlir::arith::CmpFPredicate floatPredicate = {};
  std::optional<llvm::RoundingMode> rounding;
};

/// Leaves out the flags that make a result poison, and keeps those that allow
/// another.
inline mlir::arith::FastMathFlags
withoutPromises(mlir::arith::FastMathFlags flags) {
  using enum mlir::arith::FastMathFlags;
  return bitEnumClear(flags, nnan | ninf);
}

} // namespace slicewise::execution
