#pragma once

#include "execution/runtime/AddressSpace.h"
#include "execution/runtime/RaceDetector.h"
#include "execution/runtime/Sites.h"

#include <map>

namespace slicewise::execution {

/// The buffers of one run, and the checks of accesses to them. Running code
/// asks it only about an access that the limits in `Planes` do not allow.
class Memory {
public:
  explicit Memory(const Sites &sites) : sites(sites) {}

  /// Makes a buffer of a view's storage. If the view has none, it gets storage
  /// that is unwritten since `site`.
  Shaped allocate(Shaped view, unsigned cellBytes, Storage::Kind kind,
                  Site site);
  void free(const Shaped &buffer, Site site);
  /// The heap buffers that are not freed, by their numbers.
  const std::map<std::uint32_t, Site> &heap() const { return liveOnHeap; }

  /// A scope begins by noting this, and passes it to `endScope`.
  size_t stackHeight() const { return stack.size(); }
  /// Frees the stack buffers of a scope. Throws if a value that leaves the
  /// scope is one of them.
  void endScope(size_t height, Site end, llvm::ArrayRef<Shaped> leaving);

  /// Each thread of a GPU has its own stack, which is the run's in its turns.
  void swapStack(std::vector<StorageRef> &other) { stack.swap(other); }
  /// Ends the life of a buffer that is not on the heap.
  void release(Storage &storage, Site site);

  /// An atomic update races with plain stores only, just as a load does.
  enum class Access : std::uint8_t { Read, Write, AtomicUpdate };
  /// Checks an access to an element of `count` bytes, at an offset in bytes.
  void check(Storage &storage, std::int64_t offset, unsigned count,
             Access access, Site site);
  /// Checks a read or a write of all of a view.
  void willRead(const Shaped &view, Site site) { check(view, false, site); }
  void willWrite(const Shaped &view, Site site) { check(view, true, site); }
  /// Throws if a write that another iteration has made too has changed the
  /// element. A write is checked before it is made, so this has to come later.
  void checkRepeatedWrites();
  /// Throws unless all of the view is in a live allocation.
  void checkAllocation(const Shaped &view, bool isWrite = false);
  /// Checks both sides, which must have one shape.
  void copy(const Shaped &source, const Shaped &target, Site site);
  /// Returns whether a tensor or a vector that is about to be updated can be
  /// written in place. That needs the op to own its reference, and nothing else
  /// to have the storage.
  static bool prepareUpdate(Storage &storage, bool isOwned);

  /// Throws, with notes on where the buffer was made and freed.
  [[noreturn]] void failAt(const Storage &storage, FaultKind kind,
                           std::string message,
                           std::optional<Demand> demand = {}) const;

  const Sites &sites;
  RaceDetector races;
  AddressSpace addresses;
  /// For the site of each workgroup memory, the first read of an element that
  /// was unwritten. That is a fault only if the value is used.
  std::map<Site, Fault> unwrittenSharedReads;
  /// Why MLIR leaves open what the run should have computed, or nothing.
  std::string_view ambiguity;
  /// Whether two parallel iterations have written the same value to one place.
  bool allowedEqualWrites = false;

private:
  void check(const Shaped &view, bool isWrite, Site site);
  void checkIsAlive(const Storage &storage) const;
  /// `size` is that of the allocation, in the units of the two addresses.
  void checkAllocation(const Storage &storage, std::int64_t size,
                       std::int64_t least, std::int64_t greatest, bool isWrite);
  void checkRace(Storage &storage, std::int64_t offset, unsigned count,
                 bool isWrite, Site site);
  void checkRaceAtCell(Storage &storage, std::int64_t offset, unsigned count,
                       bool isWrite, Site site);
  void noteIfUnwritten(const Storage &shared, std::int64_t offset,
                       unsigned count, Site site);
  [[noreturn]] void failRace(const Storage &storage, std::int64_t element,
                             bool isWrite, Site site,
                             RaceDetector::Conflict conflict) const;
  void checkDisjoint(const Shaped &source, const Shaped &target) const;

  struct RepeatedWrite {
    StorageRef storage;
    std::int64_t offset;
    unsigned count;
    Cell earlier;
    Site site;
    RaceDetector::Conflict conflict;
  };

  std::vector<RepeatedWrite> repeatedWrites;
  std::uint32_t allocationCount = 0;
  std::map<std::uint32_t, Site> liveOnHeap;
  std::vector<StorageRef> stack;
};

} // namespace slicewise::execution
