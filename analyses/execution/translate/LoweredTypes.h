#pragma once

// How a value of one of MLIR's own types looks after MLIR has converted it to
// the LLVM dialect. Casts, calls and launches cross between the two forms. The
// lowered value is a list of fields, so it is the same whether a descriptor is
// one struct or several parameters.

#include "execution/translate/Translator.h"

namespace slicewise::execution {

enum class MemRefForm : std::uint8_t {
  Descriptor,
  /// A pointer to the first element.
  BarePointer,
  /// A pointer to the descriptor, as in a function's C interface.
  DescriptorPointer,
};

/// Gives how many of the first `parts` hold a value of the type, or 0 if they
/// cannot.
size_t countLoweredParts(mlir::Type type, llvm::ArrayRef<mlir::Type> parts,
                         MemRefForm form = MemRefForm::Descriptor);
/// Gives the struct that MLIR makes of values of these types by default.
mlir::Type loweredStructOf(mlir::TypeRange types, mlir::MLIRContext *context);
/// Gives the rank of the memref that a struct describes, if it is such a one.
std::optional<int64_t> rankOfDescriptor(mlir::Type type);

/// Both take exactly the parts that `countLoweredParts` has counted.
Fields lower(Translator &in, const Field &value,
             llvm::ArrayRef<mlir::Type> parts,
             MemRefForm form = MemRefForm::Descriptor);
/// It checks that a descriptor agrees with the type. A bare pointer for a
/// memref of dynamic size gives all the elements up to the end of its
/// allocation.
Field raise(Translator &in, mlir::Type type, llvm::ArrayRef<Field> parts,
            MemRefForm form = MemRefForm::Descriptor);

} // namespace slicewise::execution
