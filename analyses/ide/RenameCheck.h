#pragma once

#include "reading/ParsedUnit.h"

namespace slicewise {

/// Fails, with the reason, unless MLIR reads the unit after the sorted edits as
/// the same program.
llvm::Error checkRename(mlir::MLIRContext &context, const ParsedUnit &before,
                        const std::vector<Edit> &edits);

} // namespace slicewise
