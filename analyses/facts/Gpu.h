#pragma once

#include "mlir/IR/Operation.h"

namespace slicewise {

// These go by names, since the GPU dialects' headers are not worth compiling
// for them.

/// The three sizes of the grid and the three of a block, if the op is a
/// gpu.launch; otherwise none.
llvm::SmallVector<mlir::Value> launchSizesOf(mlir::Operation *op);

/// Whether the memory space is the one that the threads of a block share.
bool isSharedMemory(mlir::Attribute memorySpace);

} // namespace slicewise
