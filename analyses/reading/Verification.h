#pragma once

#include "reading/ParsedUnit.h"

namespace slicewise {

/// What MLIR's verifiers say against each op of a unit. MLIR itself stops at
/// the first failure in a function.
using Rejections = llvm::DenseMap<mlir::Operation *, Problem>;

/// Overwrites the ops' locations if one fails.
Rejections verifyEachOp(const ParsedUnit &unit);

} // namespace slicewise
