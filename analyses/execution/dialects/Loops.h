#pragma once

// What the loops of scf and affine share.

#include "execution/dialects/Dialects.h"

namespace slicewise::execution {

/// The values of an induction variable.
class LoopRange {
public:
  /// Takes indices, and emits the check that the step is positive.
  LoopRange(Translator &in, Reg lower, Reg upper, Reg step,
            bool isUnsigned = false);

  /// Gives the value in the iteration of this number, for use in the body.
  Reg at(Reg number) const;

  Reg count;

private:
  Reg lower;
  Reg upper;
  Reg step;
  bool isUnsigned;
};

/// The memory that the iterations of a parallel loop, or the threads of a
/// launch, share and may write.
class SharedWrites {
public:
  SharedWrites() = default;
  /// Takes the values from outside that the body uses.
  SharedWrites(Translator &in, mlir::ValueRange shared, mlir::Region &body);

  /// Adds what a memref or a pointer refers to.
  void add(const Field &field);
  /// Adds the globals, and the buffers that the body may find in memory.
  void addWhatBodyReaches(mlir::Region &body);
  bool isEmpty() const {
    return storages.empty() && !reachesGlobals && !reachesAnyAddress;
  }
  /// Begins a loop of the race detector, which watches all this.
  void beginWatching(Translator &in, bool allowsEqualWrites) const;

private:
  Regs storages;
  bool reachesGlobals = false;
  bool reachesAnyAddress = false;
};

/// Translates the current op, which is an `scf.for` or an `affine.for`.
void translateCountedLoop(Translator &in, const LoopRange &range,
                          mlir::ValueRange initial);

/// Translates the body of the current op, whose iterations run one after
/// another in search of races. `prepare` defines the body's other arguments.
/// `finish` gets its terminator and the carried values, and gives the next.
Regs translateParallelLoop(
    Translator &in, llvm::ArrayRef<LoopRange> ranges, RegSpan initial,
    llvm::function_ref<void()> prepare,
    llvm::function_ref<Regs(mlir::Operation *, RegSpan)> finish);

/// Translates the current op, which runs the first region whose condition
/// holds, or else the last.
void translateChoiceOfRegion(Translator &in, RegSpan conditions,
                             llvm::ArrayRef<mlir::Region *> regions);

} // namespace slicewise::execution
