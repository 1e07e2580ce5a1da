#pragma once

#include "facts/Prover.h"
#include "facts/Slice.h"

namespace slicewise {

/// What an op touches of one dimension.
struct DimAccess {
  /// Missing for all the elements of an allocation.
  std::optional<unsigned> dim;
  Linear first;
  /// The last element, or the first if that cannot be told.
  Linear last;
  Linear size;
  Extent extent;
  /// The values that `first` is computed from, and those that only `last` is.
  llvm::SmallVector<mlir::Value, 2> start;
  llvm::SmallVector<mlir::Value, 2> length{};
  Linear stride = 1;
  bool isLastKnown = true;

  Formula isOutside() const;
};

/// The elements of a value that an op touches.
struct Footprint {
  static Footprint of(const Slice &slice, Model &model);
  /// Of a load, a store, an extract, an insert or a transfer that claims to be
  /// in bounds.
  static std::optional<Footprint> ofAccess(mlir::Operation *op, Model &model);
  /// Of a memref.reinterpret_cast, in the allocation behind it.
  static std::optional<Footprint> ofReinterpretation(mlir::Operation *op,
                                                     Model &model);

  /// With the first access that is outside, if one is.
  std::pair<Proof, const DimAccess *> prove(Model &model) const;
  Proof prove(const DimAccess &access, Model &model) const;
  ProofGoal accuse(const DimAccess &access, const Variables &variables) const;

  mlir::Operation *op;
  mlir::Value base;
  bool writes = false;
  llvm::SmallVector<DimAccess, 2> accesses;
  /// It touches nothing if one of these is zero.
  llvm::SmallVector<Linear> sizes;
};

} // namespace slicewise
