#pragma once

#include "execution/compare/Trial.h"

namespace slicewise::execution {

struct RunComparison {
  Agreement agreement = Agreement::Undecided;
  /// Says what differs, on how many inputs the versions agree, or why neither
  /// is known.
  std::string message;
  size_t inputCount = 0;
  /// If the versions differ, this is the input that shows it.
  Input input;
  std::vector<FaultNote> before;
  std::vector<FaultNote> after;
  RunTally tally;
  std::vector<std::string> remarks;
  /// If the versions agree, this says whether they do so on all inputs.
  ProofStatus proof;
  /// See Difference.
  std::shared_ptr<const Output> output;
};

enum class InputRange : std::uint8_t {
  /// Only small numbers and sizes are tried, and no two buffers are the same.
  Plain,
  /// All values of each type may be tried. A difference that needs one buffer
  /// for two arguments is only a remark.
  Whole,
  WholeWithAliases,
};

/// Runs both versions on the same inputs. The version after may be more defined
/// than the one before. Runs can only refute a rewrite, so if they all agree
/// and the effort has steps for the solver, it then tries a proof.
RunComparison compareByRunning(VersionPair versions, const Input &given,
                               Effort effort, InputRange range);

/// Returns whether some values suit the arguments and the results of both.
bool areCompatible(mlir::FunctionType before, mlir::FunctionType after);
/// Returns whether both versions can be run, and have compatible signatures.
bool canBeCompared(const Program &before, const Program &after);

} // namespace slicewise::execution
