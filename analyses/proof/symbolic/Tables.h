// A tree reduction halves its stride in each iteration, and a scan doubles it.
// No linear sum of the trip gives such a value, but the loop is short, so the
// value can be listed for each trip. The list becomes one variable that is
// defined by cases, such as (trip = 0 and s = 4) or (trip = 1 and s = 2). A
// product or a quotient with it is linear in each case.

#pragma once

#include "proof/solver/Variables.h"

#include "mlir/IR/Value.h"

namespace slicewise::proof {

class Model;

/// Keeps the numbers that are listed for each trip of one short loop.
class Tables {
public:
  explicit Tables(Model &model) : model(model) {}

  /// Returns the number of values that the trip may have, or nullopt if there
  /// are too many for a table.
  std::optional<size_t> lengthFor(Variable trip) const;
  /// Returns the number that is `values[trip]`.
  Linear add(Variable trip, llvm::ArrayRef<Integer> values);

  /// Whether the op is arithmetic on an operand that comes from a table.
  bool feedsInto(mlir::Operation *op);
  /// Lists the result of an integer op. It is nullopt unless all operands are
  /// determined by the trip of one short loop.
  std::optional<Linear> resultOf(mlir::OpResult result);
  /// Returns nullopt unless a factor comes from a table.
  std::optional<Linear> product(const Linear &a, const Linear &b);
  /// Rounds down. It is nullopt unless the divisor comes from a table and is
  /// never negative.
  std::optional<Linear> quotient(const Linear &dividend, const Linear &divisor);

private:
  struct Table {
    Variable trip;
    llvm::SmallVector<Integer> values;
  };

  bool isMentionedIn(const Linear &sum) const;
  /// Returns nullopt for a constant, and for a sum that depends on anything but
  /// the trip of one short loop.
  std::optional<Table> tableOf(const Linear &sum) const;

  Model &model;
  llvm::DenseMap<Variable, Table> tables;
};

/// Returns what an integer op computes from these operands, with -1 for true.
/// It is nullopt if the op is not modelled or overflows.
std::optional<Integer> constantResultOf(mlir::OpResult result,
                                        llvm::ArrayRef<Integer> operands,
                                        Model &model);

} // namespace slicewise::proof
