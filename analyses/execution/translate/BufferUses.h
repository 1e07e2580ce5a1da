#pragma once

#include "execution/translate/Symbols.h"

namespace slicewise::execution {

/// What the code does with the memory behind a memref or a pointer, as far as
/// the uses of the value show. They are followed through views, descriptors,
/// branches and calls.
struct BufferUses {
  /// `field` selects a pointer in a struct. With a region, only the uses in it
  /// count.
  static BufferUses of(mlir::Value value, size_t field, const Symbols &symbols,
                       mlir::Region *within = nullptr);

  /// The smallest scalar that is accessed there, or null.
  mlir::Type element;
  bool isLoaded = false;
  bool isStored = false;
  /// This is false only if nothing writes or frees the memory.
  bool mayBeWritten = false;
  /// A value with pointers that is loaded from there or stored there, or null.
  mlir::Value withPointers;
};

/// The same for all memrefs and pointers in a value.
bool mayBeWritten(mlir::Value value, const Symbols &symbols,
                  mlir::Region *within = nullptr);

/// Follows a pointer in a value back to where its allocation comes from, and
/// gives the uses from there on.
BufferUses usesOfAllocation(mlir::Value value, size_t field,
                            const Symbols &symbols);

/// Whether a number that is made of an address may be used for more than to
/// make a pointer or to be compared.
bool isUsedAsNumber(mlir::Value address);

/// Returns true only if two memrefs are views of different allocations.
bool areSurelyDistinct(mlir::Value a, mlir::Value b);

} // namespace slicewise::execution
