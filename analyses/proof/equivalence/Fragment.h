#pragma once

#include "proof/symbolic/Slice.h"

namespace slicewise::proof {

/// States that `size` equals the extent of dimension `dim` of `shaped`.
struct ExtentFact {
  mlir::Value size;
  mlir::Value shaped;
  unsigned dim;
};

/// A piece of IR, given by the values that flow into and out of it.
struct Fragment {
  llvm::SmallVector<mlir::Value> inputs;
  llvm::SmallVector<mlir::Value> outputs;
  llvm::SmallVector<ExtentFact, 0> knownExtents;
  /// The ops that touch memory, in order.
  llvm::SmallVector<mlir::Operation *> effects;
  /// The function that has all of its ops.
  mlir::Operation *function = nullptr;
};

/// The name of the op whose operands stand for the uses outside a fragment.
inline constexpr llvm::StringLiteral outputsOpName = "window.outputs";

/// Whether the op counts among a fragment's effects.
bool hasEffects(mlir::Operation *op);

/// A fragment wraps a parallel_insert_slice in an scf.forall of its own. If
/// `op` is such a loop, this returns the insert, and otherwise nothing.
std::optional<Slice> parallelInsertOf(mlir::Operation *op);

} // namespace slicewise::proof
