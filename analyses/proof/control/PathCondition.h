#pragma once

#include "proof/memory/Dependences.h"
#include "proof/solver/Formula.h"

namespace mlir {
class CFGLoop;
} // namespace mlir

namespace slicewise::proof {

/// One dimension of iteration, such as an induction variable, a dimension of a
/// linalg op, or a GPU thread id. An iteration is called a trip.
struct Loop {
  bool contains(mlir::Block *block) const;
  bool contains(mlir::Operation *inner) const {
    return contains(inner->getBlock());
  }
  /// Returns the condition that the loop runs at least once.
  Formula runs() const { return atMost(1, distance); }

  /// The loop op or, for a CFG loop, the branch that leaves it.
  mlir::Operation *op = nullptr;
  /// The block at which each trip starts. It is null for a loop in a callee.
  mlir::Block *body = nullptr;
  /// The induction variable, or null if no SSA value holds it.
  mlir::Value variable;
  /// Counts the trips from zero.
  Variable trip = 0;
  Linear value;
  Linear step;
  /// The distance from the first value to the bound, in the direction of the
  /// step.
  Linear distance;
  /// The number of the last trip, or nullopt if the step is unknown. In that
  /// case `value` is exact only when `trip` is zero.
  std::optional<Linear> lastTrip;
  /// The index of the loop's guard in `PathCondition::conditions`.
  size_t guard = 0;
  bool isParallel = false;
  /// For the blocks or the threads of a kernel, this is the dimension as
  /// `gridOf` numbers it. Each kernel has all six such loops, in that order.
  std::optional<unsigned> gridDim;
  /// The blocks of a CFG loop, or null for any other loop.
  const mlir::CFGLoop *cycle = nullptr;
  /// The name of the induction variable, if the loop is in a callee.
  std::string name;
};

struct Guard {
  Formula holds;
  /// What the guard depends on. It is null if the other guards already cover
  /// that.
  Cause cause;
  /// Whether it bounds the trips of a loop.
  bool isOfLoop = false;
};

/// The loops around an op, and the conditions under which it runs.
struct PathCondition {
  /// Returns the conjunction of the conditions and the assumptions.
  Formula holds() const;
  /// Appends the loops and conditions of a path inside a callee.
  void append(const PathCondition &inner);

  /// The enclosing loops, outermost first.
  std::vector<Loop> loops;
  /// The guards of the loops, branches and assertions. Code that cannot be read
  /// contributes an unknown flag, which may be false.
  std::vector<Guard> conditions;
  /// Facts that a proof may assume: invariant assertions in the function's
  /// entry block, and the final trip of each CFG loop that has ended.
  std::vector<Guard> assumptions;
  /// The cf.assert ops that the conditions and the assumptions include.
  llvm::SmallVector<mlir::Operation *, 0> assertions;
  bool hasUnreadableCondition = false;
};

} // namespace slicewise::proof
