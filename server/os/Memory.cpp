#include "os/Memory.h"

#include "llvm/Support/Compiler.h"
#include "llvm/Support/Error.h"

#include <algorithm>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <system_error>
#include <unistd.h>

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
