#pragma once

#include "execution/runtime/Machine.h"
#include "execution/runtime/SeededData.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/Support/Error.h"

namespace slicewise::execution {

/// All that a run depends on.
struct Input {
  /// Each is a value, or a `TypeAttr` to fill from the seed. Null where a
  /// search may choose.
  llvm::SmallVector<mlir::Attribute> arguments;
  std::uint64_t seed = 0;
  /// What the seeded arguments should contain.
  Numbers numbers;
  /// Maps a buffer argument to an earlier one that is the same buffer.
  std::map<size_t, size_t> aliases;
  /// The globals keep their values from one call to the next.
  unsigned callCount = 1;

  bool operator==(const Input &) const = default;
};

/// An attribute, a type to fill, or a bare number. It must suit the parameter,
/// though a tensor will do for a memref.
llvm::Expected<mlir::Attribute> parseArgument(llvm::StringRef text,
                                              mlir::Type parameter);
/// The same of the content of a NumPy file, which must outlive every run.
llvm::Expected<mlir::Attribute> parseNpyArgument(llvm::StringRef content,
                                                 mlir::Type parameter);
/// These give the type that an argument states, or null.
mlir::Type typeOfArgument(llvm::StringRef text, mlir::MLIRContext &context);
mlir::Type typeOfNpyArgument(llvm::StringRef content, mlir::Type element);
/// As `parseArgument` takes it.
std::string spellArgument(mlir::Attribute argument);
/// Says why it does not suit the parameter.
llvm::Error checkArgument(mlir::Attribute argument, mlir::Type parameter);

/// No two buffers overlap, unless the input says that they are the same. A
/// buffer that `isOnlyRead` may share the bytes of its value.
std::vector<Shaped> makeArguments(const Input &input,
                                  mlir::TypeRange parameters,
                                  const llvm::SmallBitVector &isOnlyRead,
                                  Memory &memory);

} // namespace slicewise::execution
