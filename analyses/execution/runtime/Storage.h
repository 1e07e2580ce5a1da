#pragma once

#include "execution/runtime/Cell.h"
#include "execution/runtime/ZeroedBlock.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"

#include <array>
#include <cstring>
#include <memory>
#include <vector>

namespace slicewise::execution {

struct Shaped;
struct Storage;
using StorageRef = llvm::IntrusiveRefCntPtr<Storage>;

/// Counts bytes against the limit on all live runs. Throws if they would
/// exceed it. Fresh memory takes more steps than what is used again and again.
void reserveMemory(std::int64_t bytes, bool isFresh = true);
void releaseMemory(std::int64_t bytes);
/// Lowers the limit, for a machine that has less than the default.
void limitRunMemory(std::int64_t bytes);

/// Whether new storage of this thread keeps the extra word of each cell.
inline thread_local bool keepsExtras = false;

/// When and where parallel loops last touched a cell. See RaceDetector.
struct CellAccesses {
  std::uint32_t writeTime = 0;
  Site writer = 0;
  std::uint32_t readTime = 0;
  Site reader = 0;
};

/// The part of a storage that compiled code reads. The bits of the cells, their
/// tags and their extra words are three arrays.
struct Planes {
  std::byte *data = nullptr;
  std::uint32_t *tags = nullptr;
  std::uint32_t *extras = nullptr;
  /// A cell's index is masked before it selects a tag or an extra word. The
  /// mask is 0 where there is no such array, and a block of zeros stands in.
  std::uint64_t tagMask = 0;
  std::uint64_t extraMask = 0;
  /// The array holds each tag XORed with this. A new array is then all zeros,
  /// and takes no memory until it is written.
  std::uint32_t baseTag = 0;
  /// How many cells of 1, 2, 4 and 8 bytes may be read or written without
  /// asking Memory. All are 0 for storage that is freed or watched for races.
  std::array<std::uint64_t, 4> readable{};
  std::array<std::uint64_t, 4> writable{};
  /// With these, compiled code can tell `RaceDetector::isRepeated` itself for
  /// the first `tracked` cells.
  std::array<std::uint64_t, 4> tracked{};
  const CellAccesses *lastAccesses = nullptr;
  const std::uint32_t *now = nullptr;
};

/// The cells of a buffer's allocation, or of tensors and vectors, which share
/// them until one is written.
struct Storage : Planes, llvm::RefCountedBase<Storage> {
  enum class Kind : std::uint8_t {
    Value,
    Heap,
    Stack,
    /// An argument, or what an opaque op gave.
    Outside,
    Global,
    /// The memory that the threads of one block of a GPU share.
    Workgroup,
    /// These have no cells. The first is what a null or a wild pointer points
    /// to, and the second what a pointer from external code does.
    Nowhere,
    External,
    Constant,
    /// The buffer of a tensor.
    Materialized,
  };

  /// All bits are 0, and each cell has the tag.
  static StorageRef make(std::int64_t size, unsigned cellBytes,
                         std::uint32_t tag);
  /// The same without an array of tags. Only its maker writes it, through
  /// `data`.
  static StorageRef makeReadOnly(std::int64_t size, unsigned cellBytes,
                                 std::uint32_t tag);
  /// Reads cells that belong to `owner`, or else outlive the storage.
  static StorageRef borrow(llvm::ArrayRef<std::byte> bytes, unsigned cellBytes,
                           std::uint32_t tag, StorageRef owner = nullptr);

  Storage(const Storage &) = delete;
  Storage &operator=(const Storage &) = delete;
  ~Storage();

  std::uint64_t bitsAt(std::int64_t index) const {
    auto read = [&](auto bits) -> std::uint64_t {
      std::memcpy(&bits, data + index * sizeof bits, sizeof bits);
      return bits;
    };
    return cellBytes == 4   ? read(std::uint32_t{})
           : cellBytes == 8 ? read(std::uint64_t{})
           : cellBytes == 1 ? read(std::uint8_t{})
                            : read(std::uint16_t{});
  }
  void setBits(std::int64_t index, std::uint64_t bits) {
    auto write = [&](auto narrow) {
      std::memcpy(data + index * sizeof narrow, &narrow, sizeof narrow);
    };
    cellBytes == 4   ? write(static_cast<std::uint32_t>(bits))
    : cellBytes == 8 ? write(bits)
    : cellBytes == 1 ? write(static_cast<std::uint8_t>(bits))
                     : write(static_cast<std::uint16_t>(bits));
  }
  std::uint32_t tagAt(std::int64_t index) const {
    return tags[index & tagMask] ^ baseTag;
  }
  Cell get(std::int64_t index) const {
    return Cell::join(bitsAt(index), tagAt(index),
                      cellBytes <= 4 ? extras[index & extraMask] : 0);
  }
  void set(std::int64_t index, Cell cell) {
    setBits(index, cell.bits);
    tags[index] = cell.tag ^ baseTag;
    if (extraMask)
      extras[index] = cellBytes <= 4 ? cell.bits >> 32 : 0;
  }
  /// These access up to 8 bytes at any offset, whatever the size of the cells.
  Cell getBytes(std::int64_t offset, unsigned count) const {
    return isOneCell(offset, count) ? get(cellAt(offset))
                                    : gatherBytes(offset, count);
  }
  void setBytes(std::int64_t offset, unsigned count, Cell cell) {
    if (isOneCell(offset, count))
      set(cellAt(offset), cell);
    else
      scatterBytes(offset, count, cell);
  }
  /// Gives the cell that has the byte at an offset.
  std::int64_t cellAt(std::int64_t offset) const {
    return offset >> std::countr_zero(cellBytes);
  }

  std::int64_t byteCount() const { return size * cellBytes; }
  llvm::ArrayRef<std::byte> bytes() const {
    return {data, static_cast<size_t>(size) * cellBytes};
  }
  bool isReadOnly() const { return tagMask == 0; }
  /// Whether some cell was written elsewhere than at the site.
  bool wasWrittenApartFrom(Site site) const;
  /// Whether a write takes more than a check of its bounds.
  bool isGuarded() const { return kind >= Kind::Constant || borrowers > 0; }
  /// Must be called after a change of `kind`, `borrowers` or `watchers`.
  void updateLimits();
  void release(Site site);
  void trackAccesses(const std::uint32_t &time);

  std::int64_t size = 0;
  unsigned cellBytes = 1;
  Kind kind = Kind::Value;
  bool isFreed = false;
  Site madeAt = 0;
  Site freedAt = 0;
  /// A buffer's address is made of this; see AddressSpace.
  std::uint32_t number = 0;
  /// The running parallel loops that may write it.
  unsigned watchers = 0;
  std::vector<CellAccesses> accesses;
  /// The live tensors that were read from this buffer.
  unsigned borrowers = 0;
  /// For such a tensor, these are the buffer and whether the tensor may
  /// overwrite it.
  std::unique_ptr<Shaped> lender;
  bool mayOverwriteLender = false;
  /// How many of its references are those of a KeptTensor, and how often it was
  /// updated in place in spite of them.
  unsigned keptCount = 0;
  std::uint64_t updateCount = 0;
  /// A value of unknown rank is passed as an empty storage that holds it here.
  std::unique_ptr<Shaped> unranked;

private:
  Storage(std::int64_t size, unsigned cellBytes, std::uint32_t tag);
  void allocate(unsigned wordsPerCell);

  /// The tag and the extra word of one byte.
  using ByteState = std::pair<std::uint32_t, std::uint32_t>;
  /// A cell whose bytes are in different states, as when only some are written.
  /// Its own tag is the greatest of theirs. Compiled code overwrites a cell
  /// without removing this, so it counts only while the cell is as `whole`
  /// says.
  struct SplitCell {
    Cell whole;
    std::array<ByteState, 8> bytes;
  };

  bool isOneCell(std::int64_t offset, unsigned count) const {
    return count == cellBytes && (offset & (count - 1)) == 0;
  }
  std::array<ByteState, 8> byteStatesOf(std::int64_t index) const;
  Cell gatherBytes(std::int64_t offset, unsigned count) const;
  void scatterBytes(std::int64_t offset, unsigned count, Cell cell);

  llvm::DenseMap<std::int64_t, SplitCell> splitCells;
  ZeroedBlock block;
  std::int64_t reserved = 0;
  StorageRef owner;
};

/// Registers of the core language hold storage as the address of its planes.
inline std::uint64_t wordOf(const Storage *storage) {
  return std::bit_cast<std::uint64_t>(static_cast<const Planes *>(storage));
}
inline Storage *storageOf(std::uint64_t word) {
  return static_cast<Storage *>(std::bit_cast<Planes *>(word));
}

} // namespace slicewise::execution
