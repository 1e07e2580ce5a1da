#pragma once

#include "proof/control/Predicates.h"
#include "proof/symbolic/Model.h"

namespace slicewise::proof {

/// A loop-carried value: an argument of the block at which each iteration
/// starts.
struct Recurrence {
  /// Recognizes a carried value of scf.for, affine.for, scf.while, or a CFG
  /// cycle with one entering edge and one back edge. Returns nullopt for
  /// anything else.
  static std::optional<Recurrence> of(mlir::BlockArgument argument,
                                      Model &model);

  /// Returns the constant that each iteration adds, or nullopt if there is
  /// none.
  std::optional<Integer> step(Model &model) const;
  /// Returns its values in the first `count` iterations, as far as they follow
  /// from constants alone.
  llvm::SmallVector<Integer> values(size_t count, Model &model) const;

  mlir::BlockArgument argument;
  mlir::Value initial;
  mlir::Value next;
};

/// An scf.while, or a cycle of branches, that only one comparison of a counter
/// with a fixed bound can end. The counter either moves by a constant, or takes
/// a few values that follow from constants.
struct CountedLoop {
  /// Returns the counted loop whose iterations start at `header`, if there is
  /// one.
  static std::optional<CountedLoop> at(mlir::Block *header, Model &model);

  Recurrence counter;
  Integer step;
  /// The scf.while, or the branch that leaves the cycle.
  mlir::Operation *op;
  /// The flag that decides whether the loop continues, which it does while
  /// `counter + offset` and `bound` satisfy `comparison`.
  mlir::Value test;
  Integer offset;
  mlir::arith::CmpIPredicate comparison;
  mlir::Value bound;
  const mlir::CFGLoop *cycle;
  /// If the counter does not move by a constant, these are its values at each
  /// test, of which the last fails. `step` is then 1, and `bound` is null.
  llvm::SmallVector<Integer> values{};
};

/// Returns the only value that is passed as this argument, if its block has one
/// predecessor or is the "after" region of an scf.while. Otherwise it returns
/// null.
mlir::Value forwardedTo(mlir::BlockArgument argument, Model &model);
/// Returns the value that `from` passes as this argument of its successor, or
/// null if that cannot be told.
mlir::Value passedBy(mlir::Block *from, mlir::BlockArgument argument,
                     const Model &model);

} // namespace slicewise::proof
