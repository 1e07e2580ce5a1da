#pragma once

#include "execution/inputs/Sampler.h"
#include "execution/symbolic/Proof.h"

namespace slicewise::execution {

/// Tries to prove that two versions agree. Each counterexample of the solver is
/// completed from `sample` and given to `differs`, which ends the search if it
/// returns true.
///
/// `mayBeOneBuffer` says which two arguments may be the same buffer, and there
/// is a proof for each way in which they can be.
ProofStatus
searchForProof(const Program &before, const Program &after,
               const Effort &effort, const Input &sample,
               llvm::function_ref<bool(unsigned, unsigned)> mayBeOneBuffer,
               llvm::function_ref<bool(const Input &)> differs);

} // namespace slicewise::execution
