#pragma once

#include "mlir/IR/OpDefinition.h"

namespace slicewise::proof {

// These functions keep the GPU dialect's large header out of other folders.

bool isGpuLaunch(mlir::Operation *op);
/// Whether the op returns a token of the GPU dialect, and so may finish later.
bool isAsyncGpuOp(mlir::Operation *op);

/// Returns the dynamic sizes of a readable gpu.alloc, or nullopt for any other
/// op.
std::optional<mlir::ValueRange> sizesOfGpuAlloc(mlir::Operation *op);

/// Returns the three grid sizes and the three block sizes of a gpu.launch. The
/// result is empty for any other op.
llvm::SmallVector<mlir::Value> launchSizesOf(mlir::Operation *op);

/// Dimensions 0 to 2 are x, y and z of the grid, and 3 to 5 are those of a
/// block.
inline constexpr unsigned firstThreadDim = 3;

/// Returns the six sizes of a launch or a kernel function. An unknown size is
/// null.
llvm::SmallVector<mlir::OpFoldResult> gridOf(mlir::Operation *kernel);
/// Returns a value of the kernel for each of the six ids, or null for an id
/// that has none.
llvm::SmallVector<mlir::Value> threadIdsIn(mlir::Operation *kernel);

/// Whether the op is a function that gpu.launch_func may launch.
bool isKernelFunction(mlir::Operation *op);

/// The operands of a gpu.launch_func.
struct KernelLaunch {
  /// Returns nullopt for any other op. The op must be readable.
  static std::optional<KernelLaunch> of(mlir::Operation *op);

  mlir::SymbolRefAttr kernel;
  mlir::ValueRange arguments;
  /// The three sizes of the grid, and then those of a block.
  llvm::SmallVector<mlir::Value> sizes;
};
bool isKernelLaunch(mlir::Operation *op);

bool isGpuBarrier(mlir::Operation *op);
/// Whether the op makes threads of one block wait for each other at this very
/// op, and synchronizes nothing else.
bool isBarrierOfBlock(mlir::Operation *op);

/// Describes what an op such as gpu.thread_id asks for.
struct GridQuery {
  enum class Kind : std::uint8_t { Id, Size, GlobalId };

  static std::optional<GridQuery> of(mlir::Operation *op);

  Kind kind;
  unsigned dim;
};

/// Says whether a kernel declares a buffer for each block, for each thread, or
/// not at all.
enum class Attribution : std::uint8_t { None, Workgroup, Private };
/// Classifies the buffer by its position among the kernel's arguments, not by
/// its memory space.
Attribution attributionOf(mlir::Value buffer);

/// Whether the memory space is the one that the threads of a block share.
bool isSharedMemory(mlir::Attribute memorySpace);
/// Whether a kernel's memory space is the one that all its blocks share.
bool isGlobalMemory(mlir::Attribute memorySpace);
/// Whether the buffer is the shared memory whose size the launch gives.
bool isDynamicSharedBuffer(mlir::Value buffer);

} // namespace slicewise::proof
