#pragma once

// Proves that one version of a function refines another, for all inputs and all
// sizes. Both are translated for a proof (translate/ForProof.h), and executed
// on the same unknown arguments (Executor.h). The solver must then show that
// the version after has no fault, and that each result and each buffer is the
// same at one arbitrary index, wherever the version before is defined.
//
// For example, `%t[%i] [8] [1]` sliced again by `[2] [4] [1]` has the element
// `t[i + (2 + p)]` at `p`, with the fact `i + 7 < size`. One slice `[%i + 2]
// [4] [1]` has `t[(i + 2) + p]`, with the goal `i + 5 < size`.

#include "execution/translate/Program.h"

namespace slicewise::execution {

struct ProofOptions {
  /// It is called often, and may throw to end the proof.
  std::function<void()> pulse = [] {};
  /// The versions are a part of a function, and not all of one. Their arguments
  /// may then be undefined or overlap, and other code sees the layouts of their
  /// results.
  bool isFragment = false;
  /// Maps a buffer argument to an earlier one that is the same buffer.
  std::map<size_t, size_t> aliases;
  /// See InputHints.
  std::set<size_t> sizeParameters;
  /// Gets arguments on which the versions may differ. Those that the solver
  /// says nothing of are null. It may throw to end the proof.
  std::function<void(llvm::ArrayRef<mlir::Attribute>)> replay;
};

/// The programs must be able to run, and have compatible signatures.
/// `solverSteps` goes down by the steps that Z3 takes.
ProofStatus proveRefinement(const Program &before, const Program &after,
                            const ProofOptions &options,
                            std::int64_t &solverSteps);

} // namespace slicewise::execution
