#pragma once

#include "proof/memory/Footprint.h"
#include "proof/solver/Substitution.h"

namespace slicewise::proof {

/// Returns the elements of `operand` that the op touches, or nullopt if they
/// are not known.
std::optional<Footprint> footprintOn(mlir::Operation *op, mlir::Value operand,
                                     bool writes, Model &model);

/// An arbitrary element of a footprint, expressed as an element of the buffer
/// behind its views.
struct TouchedElement {
  /// Returns nullopt if an index is not linear. `inTrip`, if not null, maps the
  /// op's sums to another execution of the op.
  static std::optional<TouchedElement>
  of(const Footprint &footprint, Model &model, Substitution *inTrip = nullptr);

  /// Returns the condition under which both are the same element, or nullopt if
  /// they cannot be compared.
  std::optional<Formula> isSameAs(const TouchedElement &other,
                                  Model &model) const;

  mlir::Value base;
  std::vector<Linear> indices;
  /// Whether `indices` holds a single offset from the start of the allocation.
  bool isAddress = false;
  /// The element's position within the footprint, in each dimension.
  std::vector<Linear> steps;
  /// The variables among `steps`.
  llvm::SmallVector<Variable> choices;
  /// The condition under which the element lies in the footprint.
  Formula exists;
};

/// Describes other executions of an op, in which the loops from some depth
/// inwards have new trip variables.
struct OtherRun {
  /// The loop at index `firstLoop` runs iteration `trip`, and each loop inside
  /// it gets a new choice.
  OtherRun(const PathCondition &path, size_t firstLoop, const Linear &trip,
           Variables &variables);

  Substitution substitute;
  llvm::SmallVector<Variable> choices;
  /// The conditions of the path from `firstLoop` inwards, for the new trips.
  Formula runs;
};

/// Makes the final trip of each ended CFG loop of the path an unknown in the
/// other execution, which may have left that loop at another time.
void forgetEndedLoops(const PathCondition &path, Substitution &substitute,
                      Variables &variables);

/// Adds a choice that may be any non-negative number.
Variable addFreeChoice(Variables &variables);

} // namespace slicewise::proof
