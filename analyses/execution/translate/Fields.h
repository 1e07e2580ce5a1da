#pragma once

// A struct or an array of the LLVM dialect is kept as the list of its fields,
// however deeply they are nested, so `llvm.insertvalue` and `llvm.extractvalue`
// emit no code. An array that is kept as a vector counts as one field; see
// `isVectorLike`. Any other value is its own only field.

#include "execution/translate/Values.h"

namespace slicewise::execution {

bool hasFields(mlir::Type type);
bool isPointer(mlir::Type type);
/// Whether it is a pointer, or has one in a field or in its lanes.
bool holdsPointer(mlir::Type type);

/// Stops counting after `limits::maxAggregateFields`.
size_t fieldCountOf(mlir::Type type);
llvm::SmallVector<mlir::Type> fieldTypesOf(mlir::TypeRange types);

/// What the position of an `llvm.extractvalue` selects.
struct FieldRange {
  FieldRange(mlir::Type type, IndexSpan position);

  bool contains(size_t field) const {
    return field >= first && field < first + count;
  }

  size_t first = 0;
  size_t count = 0;
  /// What is left of the position where it leads into a field.
  IndexSpan rest;
};

/// The allocation that a pointer is based on, and its offset there in bytes. An
/// access uses these and not the address, so that a loop need not look it up.
struct Pointer {
  Reg storage;
  Reg offset;
};

struct Field {
  /// A scalar is a view of rank 0.
  View view() const {
    return shaped ? *shaped : View::splat(Element(type), scalar, {});
  }

  mlir::Type type;
  /// It has one of these two.
  Scalar scalar;
  std::shared_ptr<const View> shaped;
  /// A pointer has this too.
  Pointer pointer;
};

using Fields = llvm::SmallVector<Field, 1>;

llvm::SmallVector<mlir::Type> typesOf(llvm::ArrayRef<Field> fields);

} // namespace slicewise::execution
