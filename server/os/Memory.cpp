#include "os/Memory.h"

#include "llvm/Support/Compiler.h"
#include "llvm/Support/Error.h"

#include <algorithm>
#include <malloc.h>
#include <memory>
#include <sys/mman.h>
#include <sys/resource.h>
#include <system_error>
#include <unistd.h>
#include <vector>

namespace slicewise::os {

size_t heapSize() {
  struct mallinfo2 heap = mallinfo2();
  return heap.arena + heap.hblkhd;
}

size_t physicalMemorySize() {
  return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

void limitMemory(std::optional<size_t> bytes) {
  rlimit limit{};
  // AddressSanitizer reserves terabytes, so no limit can be set under it.
  if (LLVM_ADDRESS_SANITIZER_BUILD || getrlimit(RLIMIT_DATA, &limit) != 0)
    return;
  limit.rlim_cur =
      std::min<rlim_t>(bytes.value_or(RLIM_INFINITY), limit.rlim_max);
  setrlimit(RLIMIT_DATA, &limit);
}

void raiseMemoryLimit(size_t bytes) {
  rlimit limit{};
  if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    limitMemory(limit.rlim_cur + bytes);
}

void prepareHeapFor(size_t bytes) {
  constexpr size_t hugePage = size_t{2} << 20;
  // This is the most that glibc will take from its heap at once.
  constexpr size_t largestPiece = size_t{32} << 20;
  constexpr size_t mostBytes = 4 * largestPiece;
  if (bytes < 4 * hugePage)
    return;
  // The memory must stay in the heap once it is freed below.
  mallopt(M_MMAP_THRESHOLD, largestPiece);
  mallopt(M_TRIM_THRESHOLD, 2 * mostBytes);
  std::vector<std::unique_ptr<char[]>> pieces(std::min(bytes, mostBytes) /
                                              (4 * hugePage));
  for (std::unique_ptr<char[]> &piece : pieces) {
    size_t size = 4 * hugePage;
    piece = std::make_unique_for_overwrite<char[]>(size);
    size_t misalignment =
        reinterpret_cast<std::uintptr_t>(piece.get()) % sysconf(_SC_PAGESIZE);
    madvise(piece.get() - misalignment, size + misalignment, MADV_HUGEPAGE);
  }
}

void releaseFreeMemory() { malloc_trim(0); }

SharedMemory::SharedMemory(size_t size)
    : start(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                 MAP_SHARED | MAP_ANONYMOUS, -1, 0)),
      size(size) {
  if (start == MAP_FAILED)
    throw std::system_error(llvm::errnoAsErrorCode());
}

SharedMemory::~SharedMemory() { munmap(start, size); }

} // namespace slicewise::os
