#pragma once

#include "interpreter/Frame.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/Error.h"

namespace slicewise::interpreter {

/// All that a run depends on.
struct Input {
  /// Each is a value, or a `TypeAttr` to fill from the seed. Null where a
  /// search may choose.
  llvm::SmallVector<mlir::Attribute> arguments;
  std::uint64_t seed = 0;
};

/// An attribute, a type to fill, or a bare number. It must suit the parameter,
/// though a tensor will do for a memref.
llvm::Expected<mlir::Attribute> parseArgument(llvm::StringRef text,
                                              mlir::Type parameter);
/// The same of the content of a NumPy file.
llvm::Expected<mlir::Attribute> parseNpyArgument(llvm::StringRef content,
                                                 mlir::Type parameter);
/// As `parseArgument` takes it.
std::string spellArgument(mlir::Attribute argument);
/// Says why it does not suit the parameter.
llvm::Error checkArgument(mlir::Attribute argument, mlir::Type parameter);

/// No two buffers overlap.
std::vector<Shaped> makeArguments(const Input &input,
                                  mlir::TypeRange parameters, Memory &memory);

} // namespace slicewise::interpreter
