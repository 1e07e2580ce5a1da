#pragma once

#include "diagnostics/Agreement.h"
#include "execution/runtime/KeptTensor.h"
#include "execution/runtime/Memory.h"
#include "execution/runtime/OpaqueState.h"
#include "execution/runtime/Transcript.h"

namespace slicewise::execution {

struct CallState;
class GpuLaunch;
class Observer;
class Program;

/// Something that happened in a run, and that is no fault.
enum class RunNote : std::uint8_t {
  /// An op gave poison for operands that break a promise such as `nsw`.
  BrokePromise,
  /// The run let pass what a stricter reading of MLIR calls a fault, such as a
  /// vector load that leaves its row. A pass may rely on that reading.
  WasLenient,
  /// A wide run branched on, or indexed with, a value that rounding could have
  /// changed.
  DependsOnRounding,
  /// An op looked at the sign or the payload of a computed NaN, which are not
  /// the same on all processors.
  ReadBitsOfNaN,
};

/// The state of one run.
struct Machine {
  bool has(RunNote note) const {
    return (notes >> llvm::to_underlying(note) & 1) != 0 ||
           (note == RunNote::WasLenient && memory.allowedEqualWrites);
  }

  const Program &program;
  Memory memory;
  Transcript transcript;
  /// The seed of the data that opaque ops give.
  std::uint64_t seed = 0;
  Backend backend = Backend::Automatic;
  /// The globals that the run has used, by their names.
  std::map<std::string, Shaped> globals;
  OpaqueState opaque;
  /// The launch whose thread is running, or null.
  GpuLaunch *launch = nullptr;
  unsigned callDepth = 0;
  /// The innermost call of the running thread, or null.
  const CallState *call = nullptr;
  /// It is null unless the program has probes.
  Observer *observer = nullptr;
  /// One bit for each RunNote.
  std::uint64_t notes = 0;
  /// The storage of the arguments or results that are on their way between a
  /// caller and its callee.
  llvm::SmallVector<StorageRef> passed;
};

/// The state of one call that is not in registers.
struct Frame {
  Machine &machine;
  /// A register only points to storage. Each live tensor and each allocation
  /// has a holder here, which counts as a reference.
  llvm::SmallVector<StorageRef, 8> holders;
  /// In an observed run, this has the latest value of each tensor.
  std::vector<KeptTensor> kept;
};

} // namespace slicewise::execution
