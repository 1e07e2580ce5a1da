// All threads of a block run the same barriers in the same order, so two
// accesses of one block are ordered exactly if a barrier runs between their
// places in the kernel. In the loops that contain both accesses and a barrier,
// they can meet in two ways: in the same iteration, or across one back edge.
//
// For example, take the loop `for k { A; barrier; B }`. In one iteration, the
// barrier runs between A and B. But none runs after B in iteration k or before
// A in iteration k + 1, so those two meet.

#pragma once

#include "proof/calls/Calls.h"

namespace slicewise::proof {

/// The ops inside a kernel, a loop or a function that may order its threads.
struct Synchronizers {
  /// The ops that may be a barrier of a block.
  std::vector<mlir::Operation *> barriers;
  bool hasUnknown = false;
  bool hasAtomic = false;
  /// Whether a loop has a mapping to blocks or threads.
  bool hasMappedLoop = false;
};

/// Finds where the threads of a unit's kernels wait for each other.
class Barriers {
public:
  Barriers(Model &model, const parse::SourceMap &map, Calls &calls)
      : model(model), map(map), calls(calls) {}

  const Synchronizers &in(mlir::Operation *owner);
  /// Returns what a call of the function may do to the threads that make it.
  Synchronization ofCallsTo(mlir::Operation *function);
  /// Whether the op is a gpu.barrier, or a call that always runs one.
  bool isSureBarrier(mlir::Operation *op);
  /// Whether the loop, which is in the kernel, may run a barrier.
  bool isAnyIn(const Loop &loop, mlir::Operation *kernel);

  /// Returns conditions, each of which ensures that no barrier runs between
  /// `op` in one thread and `other` in another thread of the block. `inOther`
  /// maps the variables of `other` to those of its thread.
  std::vector<Formula> waysToMeet(mlir::Operation *kernel, mlir::Operation *op,
                                  mlir::Operation *other,
                                  Substitution &inOther);

private:
  enum class Side : std::uint8_t { Before, After };

  Synchronization kindOf(mlir::Operation *op);
  Formula mayRun(mlir::Operation *barrier, size_t fixedLoops);
  bool shareUncountedLoop(mlir::Operation *barrier, mlir::Operation *access);
  Formula mayRunOn(Side side, mlir::Operation *barrier, mlir::Operation *access,
                   size_t fixedLoops);

  Model &model;
  const parse::SourceMap &map;
  Calls &calls;
  std::unordered_map<mlir::Operation *, Synchronizers> known;
};

} // namespace slicewise::proof
