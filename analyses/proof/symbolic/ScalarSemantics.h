// States what the arith, index and affine ops compute on integers, for both
// proofs. See Domain.h.

#pragma once

#include "proof/control/Predicates.h"
#include "proof/symbolic/Domain.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace slicewise::proof {

/// Returns the exact value of an integer or index result, or nullopt if the op
/// is not modelled. The caller must check `mayWrap` and `mayCreatePoison`.
std::optional<Linear> integerResultOf(mlir::OpResult result, Domain &domain);
/// Whether the op's exact result may be too large for its type. Affine
/// expressions are checked step by step instead, by `Domain::affineStep`.
bool mayWrap(mlir::Operation *op);
/// Whether the op is defined to wrap around if its result is too large, rather
/// than to give poison.
bool wrapsOnOverflow(mlir::Operation *op);
/// Whether the op widens an integer by filling it with zeros.
bool isZeroExtension(mlir::Operation *op);
/// Whether the op is a cast or a binary op of arith or index on integers or
/// indices, and `integerResultOf` knows it.
bool isIntegerArithmetic(mlir::Operation *op);
/// Whether the op may give poison where `integerResultOf` gives a number, for a
/// reason other than signed overflow.
bool mayCreatePoison(mlir::Operation *op);

std::optional<Linear> affineValueOf(mlir::AffineExpr expr, unsigned dimCount,
                                    mlir::ValueRange operands, Domain &domain);

/// Returns the condition under which the op's i1 result is true. It is nullopt
/// if the op is not modelled or the formula is too large.
std::optional<Formula> booleanResultOf(mlir::Operation *op, Domain &domain);

/// The properties of a predicate other than `eq` and `ne`.
struct Ordering {
  /// Returns nullopt for `eq` and `ne`.
  static std::optional<Ordering> of(mlir::arith::CmpIPredicate predicate);

  bool isLess;
  bool isStrict;
  bool isUnsigned;
};

/// Returns the number of bits of an integer or index type.
unsigned integerWidthOf(mlir::Type type);

} // namespace slicewise::proof
