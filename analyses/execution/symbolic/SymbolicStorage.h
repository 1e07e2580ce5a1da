#pragma once

#include "execution/smt/Contents.h"
#include "execution/symbolic/Word.h"

namespace slicewise::execution {

/// A `Storage` while a function is executed on terms. Its cells are found by an
/// index in its own shape, and not by an address.
struct SymbolicStorage {
  /// `layout` has the offset and the strides, and is empty for row-major order.
  SymbolicStorage(unsigned number, Storage::Kind kind, RegSpan sizes,
                  RegSpan layout, Reg guard);

  /// Gives the offset, the sizes and the strides.
  Words words() const;
  Regs indexOf(const Word &address) const;
  /// Gives how far a stride of a view moves the index.
  Regs stepOf(const Word &stride) const;
  bool isBuffer() const { return kind != Storage::Kind::Value; }

  unsigned number;
  Storage::Kind kind;
  size_t rank;
  /// These have a last dimension more than the rank, of the size 1, unless the
  /// last stride is 1 already.
  Regs shape;
  Regs strides;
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

private:
  Regs split(const Word &distance, bool mayDivide) const;
};

} // namespace slicewise::execution
