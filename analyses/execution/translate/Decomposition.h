#pragma once

#include "execution/translate/Program.h"

namespace slicewise::execution {

/// A copy of the function in which MLIR has lowered TOSA, `linalg.softmax` and
/// the Winograd transforms as far as it can, or null if it has none of these.
/// Adds a remark for each lowering.
mlir::OwningOpRef<mlir::func::FuncOp> decompose(mlir::func::FuncOp function,
                                                Program &program);

/// The op of `function` that an op of its copy goes back to.
mlir::Operation *sourceOfDecomposed(mlir::Operation *op,
                                    mlir::func::FuncOp function);

} // namespace slicewise::execution
