#pragma once

// Reading and writing the elements of views, and making new values. No function
// here checks an index against the sizes of its view; see Checks.h.

#include "execution/translate/Translator.h"

namespace slicewise::execution {

/// The address may have several lanes. A null mask enables all.
Scalar loadAt(Translator &in, const View &view, Reg address, Reg mask = {});
struct StoreOptions {
  Reg mask;
  /// Without this, the elements count as written by the current op.
  bool keepsTags = false;
  bool isAtomic = false;
};
/// If the view is in registers, the address must be a constant.
void storeAt(Translator &in, const View &view, Reg address, const Scalar &value,
             StoreOptions options = {});

/// Drops the extra word, unless the program keeps them.
Scalar withKeptExtra(Translator &in, const Scalar &value);
/// Replaces the sizes, strides and offset that the type states with constants.
View withStatedLayout(View view, mlir::Type type);

/// Makes a tensor or a vector in row-major order, for the op to fill.
View allocate(Translator &in, Element element, RegSpan sizes);
/// The same for a value of the type, which may be a vector in registers.
View allocate(Translator &in, mlir::Type type, RegSpan sizes);

/// Copies between views of one shape that do not overlap.
void copy(Translator &in, const View &source, const View &target,
          bool keepsTags = false);
/// Gives the same elements in new registers or new storage, in row-major order.
View copyOf(Translator &in, const View &view, bool inRegisters);
/// Gives a view that can be read at any index.
View inStorage(Translator &in, const View &view);
/// Gives a tensor or a vector in storage and in row-major order, and copies it
/// only if needed.
View inRowMajorStorage(Translator &in, const View &view);
/// Gives the elements of a tensor or a vector in another shape.
View reshaped(Translator &in, const View &view, RegSpan shape);

struct UpdateOptions {
  /// The op writes all elements, so the old ones need not be copied.
  bool overwritesAll = false;
  /// The op writes at indices that are not constants.
  bool needsStorage = false;
};
/// Gives what an op may write: a memref itself, or else a value that nothing
/// else has, in row-major order.
View destinationOf(Translator &in, mlir::Value value,
                   UpdateOptions options = {});
/// The same for a tensor that the op has from `Translator::take` or `view`.
View ownCopyOf(Translator &in, const View &view, bool overwritesAll = false);

/// Takes a tensor whose holder the op has. If it was read from a buffer, this
/// gives a copy, so that the buffer is no longer shared.
View withoutLender(Translator &in, const View &view);

/// These stand for a value whose op cannot be run.
View placeholderOf(Translator &in, mlir::Type type);
void definePlaceholder(Translator &in, mlir::Value value);

} // namespace slicewise::execution
