// The proof of a fault and the proof of a rewrite share one statement of what
// each op computes, in ScalarSemantics.h and ShapeSemantics.h. It is written
// over exact integers, against the interface in this file.
//
// For example, the size of `tensor.pad %t low[%a] high[%b]` is stated once, as
// extentOf(%t) + numberOf(%a) + numberOf(%b). The proof of a fault looks these
// up in its model of the whole function. The proof of a rewrite evaluates them
// on the symbolic inputs that the old and the new code share.

#pragma once

#include "proof/symbolic/Layout.h"

#include "mlir/IR/AffineExpr.h"
#include "mlir/IR/OpDefinition.h"

namespace slicewise::proof {

/// What a proof supplies to the shared semantics: the values of operands, the
/// arithmetic that is not linear, and its own treatment of overflow.
class Domain {
public:
  virtual ~Domain() = default;

  /// Returns an integer or index. It may be off by a multiple of 2^64, which
  /// does not matter to a sum or a product.
  virtual Linear numberOf(mlir::OpFoldResult entry) = 0;
  /// Returns an integer or index as a signed comparison or division reads it.
  virtual Linear signedNumberOf(mlir::Value value) = 0;
  virtual Formula conditionOf(mlir::Value flag) = 0;
  virtual Linear extentOf(mlir::Value shaped, unsigned dim) = 0;
  virtual Layout layoutOf(mlir::Value buffer) = 0;

  /// Returns nullopt if the domain cannot represent the product.
  virtual std::optional<Linear> product(const Linear &a, const Linear &b) = 0;
  /// The divisor must be positive.
  virtual Linear floorDiv(const Linear &dividend, const Integer &divisor) = 0;
  /// Divides a number that is not negative by one that is not a constant.
  /// Returns nullopt if the domain cannot represent the quotient.
  virtual std::optional<Linear> quotient(const Linear &, const Linear &) {
    return std::nullopt;
  }
  virtual Linear minOf(llvm::ArrayRef<Linear> sums) = 0;
  virtual Linear select(const Formula &condition, const Linear &ifTrue,
                        const Linear &ifFalse) = 0;
  /// If this returns false, the formula may still always hold.
  virtual bool surely(const Formula &formula) const = 0;

  /// Returns the value of `result`, given that it is `number` where `condition`
  /// holds and that nothing is known about it elsewhere.
  virtual std::optional<Linear>
  knownOnlyIf(const Formula &condition, Linear number, mlir::Value result) = 0;
  /// Returns the value of one binary step of an affine expression. `exact` is
  /// its result without overflow, or nullopt if that cannot be represented.
  virtual std::optional<Linear> affineStep(mlir::AffineExpr step,
                                           std::optional<Linear> exact,
                                           const Linear &left,
                                           const Linear &right) = 0;
};

} // namespace slicewise::proof
