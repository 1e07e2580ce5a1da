#pragma once

#include "execution/debug/Expression.h"

namespace slicewise::execution {

llvm::Expected<std::vector<std::vector<Expression::Comparison>>>
parseComparisons(llvm::StringRef text, mlir::Operation *place,
                 const Program &program);

} // namespace slicewise::execution
