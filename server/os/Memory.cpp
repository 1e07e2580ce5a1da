#include "os/Memory.h"

#include "llvm/Support/Compiler.h"
#include "llvm/Support/Error.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <system_error>
#include <unistd.h>

// Only slicewise's own programs link mimalloc, and not those that embed it.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::weak]] void mi_collect(bool force);

namespace slicewise::os {

size_t dataSize() {
  // The sixth number is the pages of data and stack.
  std::array<size_t, 6> pages{};
  std::ifstream sizes("/proc/self/statm");
  for (size_t &count : pages)
    sizes >> count;
  return pages.back() * sysconf(_SC_PAGESIZE);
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

void releaseFreeMemory() {
  if (mi_collect)
    mi_collect(/*force=*/true);
  else
    malloc_trim(0);
}

SharedMemory::SharedMemory(size_t size)
    : start(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                 MAP_SHARED | MAP_ANONYMOUS, -1, 0)),
      size(size) {
  if (start == MAP_FAILED)
    throw std::system_error(llvm::errnoAsErrorCode());
}

SharedMemory::~SharedMemory() { munmap(start, size); }

} // namespace slicewise::os
