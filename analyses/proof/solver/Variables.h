#pragma once

#include "proof/solver/Formula.h"
#include "proof/solver/SolverBudget.h"

#include "llvm/ADT/SetVector.h"

namespace slicewise::proof {

/// A range of integers. Both ends are inclusive, and a missing end is infinite.
struct Interval {
  std::optional<Integer> low;
  std::optional<Integer> high;
};

/// The solver variables of one unit. An unknown is a value that the analysis
/// does not control, such as an argument. A choice is a value that a proof may
/// pick, such as the iteration (trip) of a loop. A derived variable is a
/// function of earlier ones, such as a minimum or a quotient.
class Variables {
public:
  enum class Kind : std::uint8_t { Unknown, Choice, Derived };
  /// States that `scale` times the variable is at most `limit` if `isUpper`,
  /// and otherwise at least `limit`.
  struct Bound {
    Integer scale;
    Linear limit;
    bool isUpper;
  };
  struct Entry {
    Kind kind;
    Interval range;
    Formula definition;
    std::vector<Bound> bounds;
    bool varies = false;
    /// An assumed bound on the absolute value, which is used to rule out
    /// overflow.
    Integer magnitude;
  };

  Variables() = default;
  explicit Variables(std::vector<Entry> entries)
      : entries(std::move(entries)) {}
  const std::vector<Entry> &all() const { return entries; }

  /// Adds an unknown. `varies` says whether its value may differ between two
  /// executions of an op in one call of the function.
  Linear addUnknown(Interval range, bool varies);
  /// Records that the unknown may use all 64 bits, as a hash does.
  void markLarge(Variable unknown);
  /// Adds a choice that counts from zero while `step` times the count is below
  /// `distance`. That range is not part of the variable's definition, because
  /// it holds only inside the loop; a query must state it.
  Variable addChoice(const Linear &distance, const Integer &step);

  Linear minOf(llvm::ArrayRef<Linear> sums);
  Linear maxOf(llvm::ArrayRef<Linear> sums);
  /// The divisor must be positive.
  Linear floorDiv(const Linear &dividend, const Integer &divisor);
  Linear ceilDiv(const Linear &dividend, const Integer &divisor) {
    return floorDiv(dividend + Linear(divisor - 1), divisor);
  }
  Linear mod(const Linear &dividend, const Integer &divisor) {
    return dividend - scaled(floorDiv(dividend, divisor), divisor);
  }
  Linear select(const Formula &condition, const Linear &ifTrue,
                const Linear &ifFalse);
  /// Returns `values[key]`, or the nearest value if the key is out of range.
  Linear lookUp(Variable key, llvm::ArrayRef<Linear> values);
  /// Divides by `divisors[key]`. The dividend must not be negative, and the
  /// divisors must be positive.
  Linear floorDivByCases(const Linear &dividend, Variable key,
                         llvm::ArrayRef<Integer> divisors);

  // These two use cheap bounds instead of the solver, and assume that each
  // choice is in its range. If `surely` returns false, the formula may still
  // always hold.
  Interval rangeOf(const Linear &sum) const;
  bool surely(const Formula &formula) const;
  /// Whether the sum fits in 64 bits, on the assumption that an unbounded
  /// unknown is at most 2^40, like a count of elements, unless it is marked as
  /// large.
  bool isSmall(const Linear &sum) const;
  /// Assigns a value to each variable of the sum that the point lacks. A choice
  /// gets its last value if `isLast` and otherwise zero, and an unknown gets a
  /// large value. Returns false if some value cannot be found without the
  /// solver.
  bool extend(Point &point, const Linear &sum, bool isLast) const;

  Kind kindOf(Variable variable) const { return entries[variable].kind; }
  /// Returns the constraint that defines the variable. It is satisfiable for
  /// any values of the earlier variables.
  const Formula &definitionOf(Variable variable) const {
    return entries[variable].definition;
  }
  bool varies(const Linear &sum) const;
  /// Adds to `found` the variables that the formula depends on, transitively.
  /// Returns false if there are more than `most`.
  bool collect(const Formula &formula, llvm::SetVector<Variable> &found,
               size_t most) const;
  bool dependsOn(const Linear &sum, Variable choice) const;
  /// Whether the choices alone determine the sum.
  bool isFreeOfUnknowns(const Linear &sum) const;

  /// All queries about these variables share this budget.
  mutable SolverBudget budget;

private:
  friend class Substitution;

  Linear next() const { return Linear::of(entries.size()); }
  Linear addDerived(Interval range, Formula definition,
                    std::vector<Bound> bounds, const Integer &magnitude);
  Integer magnitudeOf(const Linear &sum) const;
  std::optional<Integer> upperBound(const Linear &sum, int &budget) const;

  std::vector<Entry> entries;
};

} // namespace slicewise::proof
