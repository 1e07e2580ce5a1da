#pragma once

#include "execution/backends/Observer.h"

#include "llvm/ADT/MapVector.h"

namespace llvm {
class Module;
} // namespace llvm

namespace slicewise::execution {

/// Performs the instruction at an offset into the kernel's range: a call, the
/// full check of an access, the check of the budget at a label, or a primitive
/// that the processor lacks. Returns the fuel that is left, or `failed`.
using KernelCallback = std::int64_t (*)(void *context, std::uint32_t offset,
                                        const std::uint64_t *operands,
                                        std::uint64_t *results,
                                        std::int64_t fuel);
/// Returns the offset of the instruction at which it stopped.
using KernelEntry = std::uint32_t (*)(std::uint64_t *ports, void *context,
                                      KernelCallback callBack);

/// How a kernel and the stepper exchange registers. The ports are an array of
/// words, and each register that crosses has one for each lane.
struct KernelInterface {
  static constexpr std::uint32_t fuelPort = 0;
  static constexpr std::uint32_t notesPort = 1;
  static constexpr std::int64_t failed = INT64_MIN;

  llvm::MapVector<RegId, std::uint32_t> ports;
  std::uint32_t portCount = 2;
  /// The kernel is right only while these registers are 1.
  llvm::SmallVector<RegId> unitStrides;
  /// It changes nothing but the elements that it stores.
  bool isThreadSafe = true;
  bool hasGuards = false;
};

/// Adds a `KernelEntry` for the range to an empty module. `isOne` says which
/// strides it may assume to be 1. The observer is null unless the range has
/// probes.
KernelInterface generateKernel(const Function &function, const CoreLoop &range,
                               llvm::function_ref<bool(RegId)> isOne,
                               bool hasFloatExtensions, Observer *observer,
                               llvm::Module &module);

} // namespace slicewise::execution
