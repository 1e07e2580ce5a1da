#pragma once

#include <cstddef>
#include <optional>

namespace slicewise::os {

/// Returns the bytes of this process that `limitMemory` counts.
size_t dataSize();
size_t physicalMemorySize();
/// Limits this process's data to `bytes`, or lifts the limit.
void limitMemory(std::optional<size_t> bytes);
void raiseMemoryLimit(size_t bytes);
/// Gives the allocator's free memory back to the system.
void releaseFreeMemory();

/// Memory that stays shared with the processes that are forked later.
class SharedMemory {
public:
  /// Throws std::system_error if the memory cannot be mapped.
  explicit SharedMemory(size_t size);
  SharedMemory(const SharedMemory &) = delete;
  SharedMemory &operator=(const SharedMemory &) = delete;
  ~SharedMemory();

  void *data() const { return start; }

private:
  void *start;
  size_t size;
};

} // namespace slicewise::os
