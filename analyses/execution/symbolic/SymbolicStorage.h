#pragma once

#include "execution/smt/Contents.h"
#include "execution/symbolic/Word.h"

namespace slicewise::execution {

/// A `Storage` while a function is executed on terms. Its cells are found by an
/// index in its own shape, and not by an address.
struct SymbolicStorage {
  /// `layout` has the offset and the strides, and is empty for row-major order.
  /// With `prefersFlat`, a buffer of static sizes has one dimension.
  SymbolicStorage(unsigned number, Storage::Kind kind, RegSpan sizes,
                  RegSpan layout, Reg guard, bool prefersFlat);

  /// Gives the offset, the sizes and the strides.
  Words words() const;
  size_t rank() const { return sizes.size(); }
  Regs indexOf(const Word &address) const;
  /// Gives how far a stride of a view moves the index.
  Regs stepOf(const Word &stride) const;
  bool isBuffer() const { return kind != Storage::Kind::Value; }

  unsigned number;
  Storage::Kind kind;
  Regs sizes;
  /// Unless it is flat, these are its sizes and strides. They then have one
  /// more dimension, of the size 1, if the last stride is not 1 already.
  Regs shape;
  Regs strides;
  bool isFlat;
  Reg offset;
  bool isRowMajor;
  /// It exists only where this is true.
  Reg guard;

  ContentsId contents = 0;
  Reg isFreed;
  /// See `RuntimeModel::Kind::Seal`.
  bool isSealed = false;
  /// Whether code outside the function knows it.
  bool isShared = false;
};

} // namespace slicewise::execution
