#pragma once

#include "interpreter/Execution.h"

namespace slicewise {

/// The first thing in which a later run is not what an earlier one allows.
struct Difference {
  /// "result 0 differs at [2]: 4 before, 5 after"
  std::string message;
  /// Where each side wrote or showed it.
  std::vector<interpreter::FaultNote> before;
  std::vector<interpreter::FaultNote> after;
  /// A pass that knows the foreign ops may be right to make this difference.
  bool isInconclusive = false;
};

/// The runs of one program on one input, which all ended well. The first rounds
/// to the nearest, and any others up and down.
using Runs = llvm::ArrayRef<const interpreter::Execution *>;

/// Floats differ only by much more than the rounding moves them. Each side's
/// runs must have one form.
std::optional<Difference> findDifference(Runs before, Runs after);

/// Whether they took one course, whatever their numbers are.
bool haveOneForm(Runs runs);

} // namespace slicewise
