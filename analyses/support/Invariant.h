#pragma once

#include "llvm/Support/ErrorHandling.h"

/// An assertion of our own invariants, which is on in every build. `assert`
/// would bring MLIR's too, and those do not hold of the broken IR that we read.
#define SLICEWISE_INVARIANT(condition, meaning)                                \
  ((condition) ? void()                                                        \
               : llvm::reportFatalInternalError("slicewise broke an "          \
                                                "invariant: " meaning))
