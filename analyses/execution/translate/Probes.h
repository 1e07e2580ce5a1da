#pragma once

// A program that is translated for an Observer has a probe before each
// statement, and one after each definition of values. This table says what each
// probe stands for, and in which registers the values are. Its ops and values
// are always the author's, also where a function is decomposed.

#include "execution/core/Emitter.h"

namespace slicewise::execution {

/// Where a value is, or one field of a struct.
struct FieldPlace {
  mlir::Type type;
  /// A scalar or a small vector has these, and anything else has `storage`.
  std::vector<std::array<Emitter::Lane, 3>> cells;
  RegId storage = noIndex;
  RegId byteShift = noIndex;
  /// A scalar has none of these three.
  RegId offset = noIndex;
  llvm::SmallVector<RegId, 2> sizes;
  llvm::SmallVector<RegId, 2> strides;
  /// A tensor's storage is that of this entry of `Frame::kept`.
  unsigned kept = noIndex;
};

using ValuePlace = llvm::SmallVector<FieldPlace, 1>;

struct Probe {
  enum class Kind : std::uint8_t {
    /// `op` is about to run.
    Statement,
    /// `op` has run. The values are its results, and then the buffers that it
    /// has written as a whole.
    Results,
    /// A block of `op` is entered, and the values are its arguments.
    Arguments,
  };

  Kind kind;
  mlir::Operation *op;
  llvm::SmallVector<mlir::Value, 1> values;
};

struct ProbeTable {
  /// Gives null if the function's code does not have the value.
  const ValuePlace *placeOf(const Function &function, mlir::Value value) const {
    auto place = places.find({&function, value});
    return place == places.end() ? nullptr : &place->second;
  }

  std::vector<Probe> probes;
  llvm::DenseMap<std::pair<const Function *, mlir::Value>, ValuePlace> places;
  /// The indices of the loops of each linalg op.
  llvm::DenseMap<std::pair<const Function *, mlir::Operation *>,
                 llvm::SmallVector<RegId>>
      loopIndices;
  /// What the markers of the decomposed functions stand for.
  std::vector<Probe> markers;
};

/// Gives 1 for a statement of a function's or a launch's own body, and one more
/// for each region around it.
unsigned levelOf(mlir::Operation *op);
/// The values of a probe of the kind `Results`.
llvm::SmallVector<mlir::Value, 1> observedValuesOf(mlir::Operation *op);

} // namespace slicewise::execution
