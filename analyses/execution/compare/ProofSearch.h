#pragma once

#include "execution/inputs/InputHints.h"
#include "execution/inputs/Sampler.h"
#include "execution/symbolic/Proof.h"

namespace slicewise::execution {

/// Tries to prove that two versions agree. Each counterexample of the solver is
/// completed from `sample` and given to `differs`. It returns nothing if the
/// last one that differed refutes the agreement.
///
/// `mayBeOneBuffer` says which two arguments may be the same buffer, and there
/// is a proof for each way in which they can be.
std::optional<ProofStatus>
searchForProof(const Program &before, const Program &after,
               const Effort &effort, const Input &sample,
               const InputHints &hints,
               llvm::function_ref<bool(unsigned, unsigned)> mayBeOneBuffer,
               llvm::function_ref<bool(const Input &)> differs);

} // namespace slicewise::execution
