#pragma once

#include <memory>

namespace slicewise::execution {

struct ZeroedBlockDeleter {
  void operator()(void *block) const;

  /// It is 0 for a block on the heap.
  size_t mappedSize;
};
using ZeroedBlock = std::unique_ptr<void, ZeroedBlockDeleter>;

/// Returns null if the system has no memory left. The pages of a large block
/// cost nothing until they are written, which not every `calloc` ensures.
ZeroedBlock allocateZeroed(size_t bytes);

} // namespace slicewise::execution
