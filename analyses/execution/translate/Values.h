#pragma once

// How the values of MLIR are kept in core registers while a function is
// translated.

#include "execution/core/Emitter.h"
#include "execution/runtime/Layout.h"

#include "llvm/ADT/SmallBitVector.h"

namespace slicewise::execution {

RegType regTypeOf(Element element);

/// A scalar of MLIR, or several side by side in the lanes of its registers. The
/// three parts are those of a Cell.
struct Scalar {
  /// Makes a defined value.
  static Scalar of(Reg bits);
  static Scalar of(Emitter &emit, Element element, Cell cell);
  static Scalar withTag(Reg bits, Reg tag);

  Reg isDefined() const { return lessUnsigned(tag, Cell::unwrittenTag); }
  Regs parts() const { return {bits, tag, extra}; }
  Scalar writtenAt(Site site) const;

  Reg bits;
  Reg tag;
  Reg extra;
};

using Scalars = llvm::SmallVector<Scalar, 3>;

/// Takes the parts of one scalar after another.
Scalars scalarsOf(RegSpan parts);

Scalar select(Reg condition, const Scalar &a, const Scalar &b);

/// A tensor, a vector or a memref: a strided view of some storage, or of
/// elements in registers. The lanes of an element that is a vector are further
/// dimensions.
///
/// Small vectors and splats are in registers. The ops that only move lanes then
/// emit no code, since they change the view.
struct View {
  /// An element in registers is one lane of each part of a scalar.
  using Cells = std::vector<std::array<Emitter::Lane, 3>>;

  static View splat(Element element, const Scalar &value, RegSpan sizes);
  /// Makes room in registers for a vector that is yet to be stored.
  static View inRegisters(Emitter &emit, Element element, IndexSpan sizes);

  Emitter &emitter() const { return offset.emitter(); }
  size_t rank() const { return sizes.size(); }
  bool isInRegisters() const { return cells != nullptr; }
  /// Whether it is in registers, and can be read only at constant indices.
  bool needsConstantIndices() const { return cells && cells->size() > 1; }
  /// Whether the translation can tell that it is in row-major order.
  bool isSurelyRowMajor() const;
  /// Gives whether it is in row-major order, or empty.
  Reg isRowMajor() const;
  Reg isEmpty() const;

  // None of these checks its arguments. The indices are of the leading
  // dimensions.

  Reg addressOf(RegSpan indices) const;
  /// No steps means steps of 1.
  View slice(RegSpan offsets, RegSpan counts, RegSpan steps = {}) const;
  /// Gives what is left when the leading dimensions are fixed.
  View part(RegSpan position) const;
  View without(const llvm::SmallBitVector &dims) const;
  View transposed(IndexSpan permutation) const;
  /// Adds leading dimensions, and stretches those of size 1.
  View broadcast(RegSpan shape) const;
  /// A vector of rank 0 counts as one of one lane.
  View withOneDim() const {
    return rank() > 0 ? *this : broadcast(emitter().index(1));
  }
  /// Gives every `step`-th lane of the last dimension, from `first` on.
  View everyNthLane(std::int64_t first, std::int64_t step) const;
  /// Spreads it over a space, in which its dimensions are `dims`.
  View over(RegSpan space, IndexSpan dims) const;

  Element element;
  Reg offset;
  Regs sizes;
  Regs strides;
  /// One of these two is null. The cells change only while an op fills its
  /// result.
  Reg storage;
  std::shared_ptr<Cells> cells;
  /// In a view of bytes this is where address 0 is, and otherwise -1.
  Reg byteShift;
  bool isBuffer = false;
  /// It then has only `storage`; see `Storage::unranked`.
  bool isUnranked = false;
  /// The holder that keeps a tensor's storage alive; see Frame.
  unsigned holder = noIndex;
  /// The operand that it is a view of, for messages. It may be null.
  mlir::Value source;
};

using Views = llvm::SmallVector<View, 2>;

/// Whether values of the type are vectors that are kept in registers.
bool isSmallVector(mlir::Type type);
/// Gives the values, if they are all constants.
std::optional<Indices> constantsOf(RegSpan regs);
/// The sizes must not be negative. The product stops growing at INT64_MAX.
Reg productOf(Emitter &emit, RegSpan sizes);
Regs rowMajorStrides(RegSpan sizes);

/// The least and the greatest of some indices.
struct Reach {
  Reg least;
  Reg greatest;
};
/// Takes a start, and adds up to `count - 1` of each step. No count may be 0.
/// After an overflow, it reaches everywhere.
Reach reachOf(Reg start, RegSpan counts, RegSpan steps);

} // namespace slicewise::execution
