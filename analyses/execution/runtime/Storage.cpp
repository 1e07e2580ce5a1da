#include "execution/runtime/Storage.h"

#include "execution/runtime/Shaped.h"
#include "support/Limits.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/FormatVariadic.h"

namespace slicewise::execution {

static int64_t runMemoryLimit = limits::maxRunBytes;
static int64_t reservedBytes = 0;
static int64_t storageCount = 0;

void limitRunMemory(int64_t bytes) {
  runMemoryLimit = std::min(bytes, limits::maxRunBytes);
}

void releaseMemory(int64_t bytes) { reservedBytes -= bytes; }

void reserveMemory(int64_t bytes, bool isFresh) {
  if (bytes > runMemoryLimit - reservedBytes)
    fail(FaultKind::OverLimit,
         llvm::formatv("it needs more than the limit of {0} MiB of memory",
                       runMemoryLimit >> 20));
  Budget::spend(bytes / (isFresh ? 2 : 16));
  reservedBytes += bytes;
}

/// The longest access has this many tags: 8 bytes in each lane.
static std::array<uint32_t, size_t{8} * limits::maxLanes> blockOfZeros;

Storage::Storage(int64_t size, unsigned cellBytes, uint32_t tag)
    : size(size), cellBytes(cellBytes) {
  if (storageCount == limits::maxLiveStorages)
    fail(FaultKind::OverLimit,
         llvm::formatv("it has more than the limit of {0:N} buffers and "
                       "tensors at once",
                       limits::maxLiveStorages));
  Budget::spend(200);
  ++storageCount;
  tags = extras = blockOfZeros.data();
  baseTag = tag;
}

void Storage::allocate(unsigned wordsPerCell) {
  int64_t dataBytes = productOf({size, cellBytes});
  int64_t bytes = productOf({size, cellBytes + 4 * wordsPerCell});
  reserveMemory(bytes);
  reserved = bytes;
  // A small block is not worth aligning to the lines of the cache.
  size_t alignment = bytes < 1024 ? 4 : 64;
  block = allocateZeroed(bytes + 2 * alignment);
  if (!block)
    fail(FaultKind::OverLimit, "the system has no more memory for it");
  auto alignedAfter = [&](void *start) {
    return static_cast<std::byte *>(start) +
           llvm::offsetToAlignedAddr(start, llvm::Align(alignment));
  };
  data = alignedAfter(block.get());
  if (wordsPerCell > 0) {
    tags = reinterpret_cast<uint32_t *>(alignedAfter(data + dataBytes));
    tagMask = UINT64_MAX;
  }
  if (wordsPerCell > 1) {
    extras = tags + size;
    extraMask = UINT64_MAX;
  }
  updateLimits();
}

StorageRef Storage::make(int64_t size, unsigned cellBytes, uint32_t tag) {
  StorageRef storage = new Storage(size, cellBytes, tag);
  storage->allocate(keepsExtras ? 2 : 1);
  return storage;
}

StorageRef Storage::makeReadOnly(int64_t size, unsigned cellBytes,
                                 uint32_t tag) {
  StorageRef storage = new Storage(size, cellBytes, tag);
  storage->allocate(0);
  return storage;
}

StorageRef Storage::borrow(llvm::ArrayRef<std::byte> bytes, unsigned cellBytes,
                           uint32_t tag, StorageRef owner) {
  StorageRef storage =
      new Storage(std::ssize(bytes) / cellBytes, cellBytes, tag);
  storage->data = const_cast<std::byte *>(bytes.data());
  storage->owner = std::move(owner);
  storage->updateLimits();
  return storage;
}

Storage::~Storage() {
  release(0);
  --storageCount;
  if (lender) {
    --lender->storage->borrowers;
    lender->storage->updateLimits();
  }
}

void Storage::updateLimits() {
  unsigned entry = std::countr_zero(cellBytes);
  readable[entry] = watchers > 0 ? 0 : size;
  writable[entry] = isGuarded() || isReadOnly() ? 0 : readable[entry];
  tracked[entry] =
      isGuarded() || isReadOnly() || watchers == 0 ? 0 : accesses.size();
}

std::array<Storage::ByteState, 8> Storage::byteStatesOf(int64_t index) const {
  Cell cell = get(index);
  if (auto split = splitCells.find(index);
      split != splitCells.end() && split->second.whole.bits == cell.bits &&
      split->second.whole.tag == cell.tag)
    return split->second.bytes;
  std::array<ByteState, 8> states;
  // The extra word of a cell says nothing about a part of it.
  states.fill({cell.tag, cellBytes == 1 ? cell.bits >> 32 : 0});
  return states;
}

Cell Storage::gatherBytes(int64_t offset, unsigned count) const {
  uint64_t bits = 0;
  std::memcpy(&bits, data + offset, count);
  ByteState state = byteStatesOf(cellAt(offset))[offset % cellBytes];
  for (int64_t byte = offset + 1; byte < offset + count; ++byte)
    state.first = std::max(
        state.first, splitCells.empty()
                         ? tagAt(cellAt(byte))
                         : byteStatesOf(cellAt(byte))[byte % cellBytes].first);
  return Cell::join(bits, state.first, count <= 4 ? state.second : 0);
}

void Storage::scatterBytes(int64_t offset, unsigned count, Cell cell) {
  auto [bits, tag, extra] = cell.split(8 * count);
  for (int64_t byte = offset; byte < offset + count;) {
    int64_t index = cellAt(byte);
    int64_t end = std::min(offset + count, (index + 1) * cellBytes);
    uint64_t part = bits >> 8 * (byte - offset);
    if (end - byte == cellBytes) {
      set(index,
          Cell::join(part & llvm::maskTrailingOnes<uint64_t>(8 * cellBytes),
                     tag, extra));
      byte = end;
      continue;
    }
    std::array<ByteState, 8> states = byteStatesOf(index);
    std::memcpy(data + byte, &part, end - byte);
    for (; byte < end; ++byte)
      states[byte % cellBytes] = {tag, extra};
    llvm::ArrayRef<ByteState> used(states.data(), cellBytes);
    set(index, {bitsAt(index), llvm::max_element(used)->first});
    Cell whole = get(index);
    if (whole.isCertain() &&
        llvm::none_of(used, [](ByteState state) { return state.second != 0; }))
      splitCells.erase(index);
    else
      splitCells[index] = {whole, states};
  }
}

bool Storage::wasWrittenApartFrom(Site site) const {
  return llvm::any_of(
      llvm::seq(isReadOnly() ? std::min<int64_t>(size, 1) : size),
      [&](int64_t index) { return Cell{0, tagAt(index)}.site() != site; });
}

void Storage::release(Site site) {
  releaseMemory(std::exchange(reserved, 0));
  block.reset();
  accesses = std::vector<CellAccesses>();
  splitCells.shrink_and_clear();
  size = 0;
  isFreed = true;
  freedAt = site;
  updateLimits();
}

void Storage::trackAccesses(const uint32_t &time) {
  int64_t bytes = size * static_cast<int64_t>(sizeof(CellAccesses));
  reserveMemory(bytes);
  reserved += bytes;
  accesses.resize(size);
  lastAccesses = accesses.data();
  now = &time;
  updateLimits();
}

} // namespace slicewise::execution
