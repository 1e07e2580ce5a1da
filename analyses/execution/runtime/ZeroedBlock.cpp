#include "execution/runtime/ZeroedBlock.h"

#include "llvm/Support/Memory.h"

#include <cstdlib>
#include <tuple>

namespace slicewise::execution {

/// Clearing a smaller block that the heap already has is faster than new pages.
static constexpr size_t minMappedBytes = size_t{16} << 20;

ZeroedBlock allocateZeroed(size_t bytes) {
  if (bytes < minMappedBytes)
    return {std::calloc(bytes, 1), {0}};
  std::error_code error;
  llvm::sys::MemoryBlock pages = llvm::sys::Memory::allocateMappedMemory(
      bytes, nullptr, llvm::sys::Memory::MF_READ | llvm::sys::Memory::MF_WRITE,
      error);
  return {pages.base(), {pages.allocatedSize()}};
}

void ZeroedBlockDeleter::operator()(void *block) const {
  if (mappedSize == 0)
    return std::free(block);
  llvm::sys::MemoryBlock pages(block, mappedSize);
  std::ignore = llvm::sys::Memory::releaseMappedMemory(pages);
}

} // namespace slicewise::execution
