#pragma once

#include "execution/translate/Program.h"

namespace slicewise::execution {

/// Numbers the values of a program, so that two values of any programs have the
/// same number if the same ops compute them from the same arguments.
llvm::DenseMap<mlir::Value, llvm::hash_code>
numberValues(const Program &program);

} // namespace slicewise::execution
