#pragma once

// The gpu dialect, and what NVVM and ROCDL have in its place. GpuLaunch runs
// the threads.

#include "execution/dialects/Dialects.h"
#include "execution/runtime/GpuLaunch.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace slicewise::execution {

void addGpuCollectives(OpRegistry &registry);
void addGpuLaunches(OpRegistry &registry);
void addGpuMemory(OpRegistry &registry);
void addNvvm(OpRegistry &registry);
void addRocdl(OpRegistry &registry);

/// Adds ops that have a meaning only in a thread. Elsewhere they are foreign,
/// since the function may be a kernel whose launch is not in the file.
template <typename... Ops>
void addThreadOps(OpRegistry &registry) {
  (registry.add<Ops>([](mlir::Operation *op, Translator &in) {
    if (in.isInKernel)
      translate(llvm::cast<Ops>(op), in);
    else
      translateOpaque(op, in);
  }),
   ...);
}

/// Defines the token of an asynchronous op, if it gives one. All work is done
/// at once and in the order of the text, so a token holds nothing.
void defineToken(mlir::Operation *op, Translator &in);

/// What a thread can ask about its place in the launch.
enum class ThreadFact : std::uint8_t {
  // These have a dimension.
  ThreadId,
  BlockId,
  BlockSize,
  GridSize,
  // These do not.
  LaneId,
  SubgroupId,
  SubgroupSize,
  SubgroupCount,
};
/// Gives it as an index.
Reg askThread(Translator &in, ThreadFact fact, unsigned dimension = 0);
/// Defines the result of an op of NVVM or ROCDL, which is poison outside its
/// `range` attribute.
void defineThreadFact(mlir::Operation *op, ThreadFact fact, unsigned dimension,
                      Translator &in);

template <ThreadFact fact, unsigned dimension = 0>
void translateThreadFact(mlir::Operation *op, Translator &in) {
  if (in.isInKernel)
    defineThreadFact(op, fact, dimension, in);
  else
    translateOpaque(op, in);
}
template <ThreadFact fact, typename X, typename Y, typename Z>
void addThreadFact(OpRegistry &registry) {
  registry.add<X>(translateThreadFact<fact, 0>);
  registry.add<Y>(translateThreadFact<fact, 1>);
  registry.add<Z>(translateThreadFact<fact, 2>);
}

/// Emits a meeting without values. A subgroup expects the `lanes`, which may be
/// null for all.
void meet(Translator &in, Meeting::Kind kind, Reg lanes = {});

/// The parts of an `Exchange`.
struct Exchanged {
  /// Gives poison for an index that is outside.
  Scalar at(Translator &in, Reg index) const;

  View values;
  Reg present;
  Reg position;
};
Exchanged exchange(Translator &in, Meeting::Kind kind, Element element,
                   const Scalar &value, Reg lanes = {});

/// Gives what the lane `source` has as `value`, for a scalar or a vector. Where
/// `isValid` is false, the result is poison.
View readLane(Translator &in, mlir::Value value, Reg source, Reg isValid,
              Reg lanes);
/// Gives the mask of the lanes that are there and whose condition is true.
Reg ballot(Translator &in, mlir::Value condition, Reg lanes,
           Reg *present = nullptr);
/// Gives the first lane that has come.
Reg firstActiveLane(Translator &in);
/// Combines the values of the lanes that are there and among `chosen`.
Scalar reduceLanes(Translator &in, const Combiner &combine,
                   const Exchanged &all, Reg chosen);

} // namespace slicewise::execution
