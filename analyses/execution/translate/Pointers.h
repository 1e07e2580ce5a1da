#pragma once

// A pointer's bits are an address; see AddressSpace. These functions access the
// memory behind one. Each access is checked against the pointer's allocation.

#include "execution/translate/Translator.h"

namespace slicewise::execution {

/// Looks up the allocation of an address. That costs nothing if it is unused.
Pointer locate(Translator &in, Reg address);
/// Gives a pointer of the type to the start of some storage.
Field pointerTo(Translator &in, mlir::Type type, Reg storage);
/// Gives a pointer that is so many bytes further, with the same tag.
Field movedBy(const Field &pointer, Reg bytes);
/// Gives the pointer, after a check that it is defined.
Pointer definedPointer(Translator &in, mlir::Value pointer);

/// Gives the address of new memory, which is unwritten. `element` is what it is
/// likely to hold, and may be null.
Reg allocateBytes(Translator &in, Reg count, mlir::Type element,
                  Storage::Kind kind);

struct PointerOptions {
  /// If it is null, all lanes are accessed.
  Reg mask;
  bool isAtomic = false;
};
/// The offset may have evenly spaced lanes.
Scalar loadThrough(Translator &in, Pointer pointer, Element element,
                   PointerOptions options = {});
void storeThrough(Translator &in, Pointer pointer, Element element,
                  const Scalar &value, PointerOptions options = {});

/// These access a value of any type of the LLVM dialect.
Fields loadFields(Translator &in, Pointer pointer, mlir::Type type);
void storeFields(Translator &in, Pointer pointer, mlir::Type type,
                 llvm::ArrayRef<Field> fields, bool isAtomic = false);

} // namespace slicewise::execution
