#pragma once

// A run takes and gives only values of MLIR's own types. A function of the LLVM
// dialect is therefore run through a caller that has such a type.

#include "execution/translate/Symbols.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/Support/Error.h"

namespace slicewise::execution {

/// Whether a run cannot call the function as it is.
bool needsCaller(mlir::FunctionOpInterface function);

/// Gives the type of the argument of this number that the user has chosen, or
/// null. It gets the element type that the function seems to expect.
using GivenType = llvm::function_ref<mlir::Type(size_t, mlir::Type)>;

/// Gives a type through which the function can be called, when no earlier
/// version tells one. A pointer becomes a buffer of what is accessed through
/// it. A tensor or a memref among the `givenCount` first arguments may take all
/// the parameters of a descriptor.
llvm::Expected<mlir::FunctionType>
inferSignature(mlir::FunctionOpInterface function, const Symbols &symbols,
               size_t givenCount = 0, GivenType givenType = nullptr);

/// Marks the parameters that an external function promises not to write.
llvm::SmallBitVector readOnlyParametersOf(mlir::FunctionOpInterface function);

/// Makes a function of the type that only calls `function`.
mlir::OwningOpRef<mlir::func::FuncOp>
makeCaller(mlir::FunctionOpInterface function, mlir::FunctionType type);

} // namespace slicewise::execution
