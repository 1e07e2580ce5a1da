#pragma once

// A pass may change the type of a function without changing what it does. A
// convention says how a caller that knows the old type reaches the new one.

#include "execution/translate/LoweredTypes.h"

namespace slicewise::execution {

struct Convention {
  /// Gives nothing unless the types fit. Where they fit in several ways, the
  /// callee's body decides, or else its name.
  static std::optional<Convention> match(mlir::FunctionType type,
                                         mlir::FunctionOpInterface callee,
                                         const Symbols &symbols);

  /// How one argument or result is passed.
  struct Passing {
    /// The types of its fields in the callee.
    llvm::SmallVector<mlir::Type, 1> parts;
    MemRefForm form = MemRefForm::Descriptor;
    /// The caller allocates this result, and passes it after the arguments.
    bool isOutParameter = false;
  };

  /// This is the type that was matched, with a memref for each tensor that the
  /// callee has as a buffer.
  mlir::FunctionType type;
  llvm::SmallVector<Passing> arguments;
  llvm::SmallVector<Passing> results;
  /// If the callee stores its results through its first parameter, this is
  /// their struct.
  mlir::Type storedResults;
};

/// Gives the type of a memref that stands for a pointer, and so is passed only
/// as a bare one.
mlir::MemRefType bufferBehindPointer(llvm::ArrayRef<int64_t> shape,
                                     mlir::Type element);

/// Emits a call in a convention. `call` gets the callee's arguments, and gives
/// its results.
Fields callThrough(Translator &in, const Convention &convention,
                   llvm::ArrayRef<Field> arguments,
                   llvm::function_ref<Fields(llvm::ArrayRef<Field>)> call);
/// The opposite: it takes the callee's arguments and gives its results, and
/// `call` gets and gives those of the convention's type.
Fields answerThrough(Translator &in, const Convention &convention,
                     llvm::ArrayRef<Field> arguments,
                     llvm::function_ref<Fields(llvm::ArrayRef<Field>)> call);

/// The prefix of the name of a function's C interface.
inline constexpr llvm::StringLiteral cInterfacePrefix = "_mlir_ciface_";

} // namespace slicewise::execution
