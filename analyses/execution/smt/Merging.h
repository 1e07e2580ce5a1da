#pragma once

#include "execution/smt/Terms.h"

namespace slicewise::execution {

/// Gives an equal term, in which parts that are proved equal are one part.
/// After a small change in a long computation, the rest of both versions is
/// then the same term, and never reaches the solver.
///
/// Two parts are candidates if they agree on some seeded values. `isImpossible`
/// gets the condition that they differ, with all that both use left unknown.
Reg mergeEqualParts(Terms &terms, Reg term,
                    llvm::function_ref<bool(Reg)> isImpossible);

} // namespace slicewise::execution
