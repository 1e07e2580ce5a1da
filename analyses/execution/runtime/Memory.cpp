#include "execution/runtime/Memory.h"

#include "execution/runtime/Copying.h"
#include "execution/runtime/KeptTensor.h"
#include "support/Invariant.h"
#include "support/Limits.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace slicewise::execution {

using Kind = Storage::Kind;

void Memory::endScope(size_t height, Site end, llvm::ArrayRef<Shaped> leaving) {
  for (const Shaped &value : leaving) {
    checkIsAlive(*value.storage);
    if (value.storage->kind == Kind::Stack && stack.size() > height &&
        value.storage->number >= stack[height]->number)
      failAt(*value.storage, FaultKind::UseAfterFree,
             "a stack buffer outlives its scope");
  }
  for (; stack.size() > height; stack.pop_back())
    release(*stack.back(), end);
}

void Memory::release(Storage &storage, Site site) {
  storage.release(site);
  addresses.retire(storage);
}

Shaped Memory::allocate(Shaped view, unsigned cellBytes, Kind kind, Site site) {
  int64_t size = 0;
  if (view.count() > 0) {
    auto [least, greatest] = view.addressRange();
    if (least < 0 && greatest < INT64_MAX)
      fail(FaultKind::Unsupported,
           "the layout reaches below the start of the buffer");
    size = std::min(greatest, INT64_MAX - 1) + 1;
  }
  // A leaked buffer has no storage any more, but is still listed.
  if (std::ssize(liveOnHeap) == limits::maxLiveStorages)
    fail(FaultKind::OverLimit,
         llvm::formatv("it has more than the limit of {0:N} buffers that are "
                       "not freed",
                       limits::maxLiveStorages));
  if (allocationCount == limits::maxAllocations)
    fail(FaultKind::OverLimit,
         llvm::formatv("it makes more than the limit of {0:N} buffers",
                       limits::maxAllocations));
  if (!view.storage)
    view.storage = Storage::make(size, cellBytes, Cell::unwritten(site).tag);
  view.storage->kind = kind;
  view.storage->madeAt = site;
  view.storage->number = ++allocationCount;
  view.storage->updateLimits();
  if (kind == Kind::Heap)
    liveOnHeap.emplace(allocationCount, site);
  if (kind == Kind::Stack)
    stack.push_back(view.storage);
  if (kind == Kind::Global && races.isActive())
    races.watch(view.storage, /*untilOutermostEnds=*/true);
  if (kind == Kind::Workgroup) {
    ++view.storage->watchers;
    view.storage->updateLimits();
  }
  return view;
}

static constexpr std::string_view changesTensorsBuffer =
    "it changes a buffer that a tensor may share";

void Memory::free(const Shaped &buffer, Site site) {
  Storage &storage = *buffer.storage;
  if (storage.isFreed)
    failAt(storage, FaultKind::InvalidFree,
           "the buffer is freed a second time");
  if (storage.kind == Kind::Stack)
    failAt(storage, FaultKind::InvalidFree, "a stack buffer is freed");
  if (storage.kind == Kind::Global || storage.kind == Kind::Constant)
    failAt(storage, FaultKind::InvalidFree, "a global is freed");
  if (storage.kind == Kind::Workgroup)
    failAt(storage, FaultKind::InvalidFree, "workgroup memory is freed");
  if (storage.kind == Kind::Nowhere)
    failAt(storage, FaultKind::InvalidFree,
           "a pointer is freed that points to no allocation");
  if (storage.kind == Kind::External)
    return;
  if (storage.isGuarded())
    ambiguity = changesTensorsBuffer;
  // To free is to write each element, and the first one will do.
  if (storage.watchers > 0 && storage.size > 0) {
    checkRepeatedWrites();
    if (auto conflict = races.access(storage, 0, /*isWrite=*/true, site))
      failRace(storage, 0, /*isWrite=*/true, site, *conflict);
  }
  liveOnHeap.erase(storage.number);
  release(storage, site);
}

void Memory::failAt(const Storage &storage, FaultKind kind, std::string message,
                    std::optional<Demand> demand) const {
  Fault fault{kind, std::move(message), demand};
  if (storage.madeAt)
    fault.notes.push_back(
        {sites.opAt(storage.madeAt), "the buffer was made here"});
  if (storage.isFreed)
    fault.notes.push_back({sites.opAt(storage.freedAt),
                           storage.kind == Kind::Stack
                               ? "it was released at the end of this scope"
                               : "it was freed here",
                           /*onlyPoints=*/storage.kind != Kind::Stack});
  throw std::move(fault);
}

void Memory::checkIsAlive(const Storage &storage) const {
  if (storage.isFreed)
    failAt(storage, FaultKind::UseAfterFree,
           storage.kind == Kind::Stack
               ? "a stack buffer is used after its scope"
               : "the buffer is used after it was freed");
}

void Memory::checkAllocation(const Storage &storage, int64_t size,
                             int64_t least, int64_t greatest, bool isWrite) {
  checkIsAlive(storage);
  if (storage.kind == Kind::Nowhere)
    fail(FaultKind::AccessOutOfBounds,
         "the pointer is null, or points to no allocation");
  if (storage.kind == Kind::External)
    fail(FaultKind::Unsupported,
         "it accesses memory through a pointer that external code gave");
  if (least < 0 || greatest >= size)
    failAt(
        storage, FaultKind::AccessOutOfBounds,
        llvm::formatv("the access reaches element {0} of an allocation of {1}",
                      least < 0 ? least : greatest, size),
        Demand{size, std::min(greatest, INT64_MAX - 1) + 1, true, true});
  if (!isWrite)
    return;
  if (storage.kind == Kind::Constant)
    failAt(storage, FaultKind::WriteToConstant, "a constant is written");
  SLICEWISE_INVARIANT(!storage.isReadOnly(),
                      "storage is borrowed only if nothing writes it");
  if (storage.isGuarded())
    ambiguity = changesTensorsBuffer;
}

void Memory::failRace(const Storage &storage, int64_t element, bool isWrite,
                      Site site, RaceDetector::Conflict conflict) const {
  auto verbOf = [&](bool writes, Site place) {
    if (sites.isAtomic(place))
      return "atomically updates";
    return writes ? "writes" : "reads";
  };
  auto [other, remark] = races.describe(conflict);
  try {
    failAt(
        storage, FaultKind::DataRace,
        llvm::formatv("this {0} element {1} of a buffer, which {2} {3}{4}{5}",
                      verbOf(isWrite, site), element, other,
                      verbOf(conflict.isWrite, conflict.site),
                      isWrite && conflict.isWrite ? " too" : "", remark));
  } catch (Fault &fault) {
    fault.op = sites.opAt(site);
    fault.notes.push_back(
        {sites.opAt(conflict.site), "the other access to the element is here"});
    throw;
  }
}

void Memory::noteIfUnwritten(const Storage &shared, int64_t offset,
                             unsigned count, Site site) {
  if (shared.getBytes(offset, count).tag !=
          Cell::unwritten(shared.madeAt).tag ||
      unwrittenSharedReads.contains(shared.madeAt))
    return;
  unwrittenSharedReads[shared.madeAt] = {
      .kind = FaultKind::UninitializedRead,
      .message = llvm::formatv("{0} reads element {1} of workgroup memory, "
                               "which no thread of its block has written",
                               races.describeThread(), offset / count),
      .notes = {{sites.opAt(shared.madeAt), "the memory is declared here"}},
      .op = sites.opAt(site)};
}

void Memory::checkRace(Storage &storage, int64_t offset, unsigned count,
                       bool isWrite, Site site) {
  // Neighbours in one cell would seem to race, so only whole cells are checked.
  for (int64_t start = llvm::alignToPowerOf2(offset, storage.cellBytes);
       start + storage.cellBytes <= offset + count; start += storage.cellBytes)
    checkRaceAtCell(storage, start, count, isWrite, site);
  if (storage.kind == Kind::Workgroup && !isWrite)
    noteIfUnwritten(storage, offset, count, site);
}

void Memory::checkRaceAtCell(Storage &storage, int64_t offset, unsigned count,
                             bool isWrite, Site site) {
  int64_t cell = storage.cellAt(offset);
  if (races.isRepeated(storage, cell, isWrite, site))
    return;
  Budget::spend(16);
  if (!repeatedWrites.empty() && repeatedWrites.back().site != site)
    checkRepeatedWrites();
  std::optional<RaceDetector::Conflict> conflict =
      races.access(storage, cell, isWrite, site);
  if (!conflict)
    return;
  if (!conflict->mayBeEqual)
    failRace(storage, offset / count, isWrite, site, *conflict);
  allowedEqualWrites = true;
  repeatedWrites.push_back(
      {&storage, offset, count, storage.get(cell), site, *conflict});
}

void Memory::checkRepeatedWrites() {
  for (const auto &[storage, offset, count, earlier, site, conflict] :
       std::exchange(repeatedWrites, {})) {
    Cell later =
        storage->isFreed ? earlier : storage->get(storage->cellAt(offset));
    if (later.bits != earlier.bits || later.isDefined() != earlier.isDefined())
      failRace(*storage, offset / count, /*isWrite=*/true, site, conflict);
  }
}

void Memory::check(Storage &storage, int64_t offset, unsigned count,
                   Access access, Site site) {
  int64_t size = storage.byteCount();
  if (offset < 0 || offset > size - count)
    checkAllocation(storage, size / count,
                    llvm::divideFloorSigned(offset, int64_t{count}),
                    std::max(offset, size) / count, /*isWrite=*/false);
  if (access != Access::Read)
    checkAllocation(storage, size, offset, offset, /*isWrite=*/true);
  if (storage.watchers > 0)
    checkRace(storage, offset, count, access == Access::Write, site);
}

void Memory::checkAllocation(const Shaped &view, bool isWrite) {
  const Storage &storage = *view.storage;
  checkIsAlive(storage);
  if (view.count() == 0)
    return;
  auto [least, greatest] = view.addressRange();
  checkAllocation(storage,
                  (storage.byteCount() - view.byteShift) / view.elementBytes(),
                  least, greatest, isWrite);
}

void Memory::check(const Shaped &view, bool isWrite, Site site) {
  checkAllocation(view, isWrite);
  if (view.storage->watchers > 0)
    forEachAddress(view, [&](int64_t address) {
      checkRace(*view.storage, view.byteOffsetOf(address), view.elementBytes(),
                isWrite, site);
    });
}

void Memory::checkDisjoint(const Shaped &source, const Shaped &target) const {
  if (source.storage != target.storage || source.count() == 0)
    return;
  auto [leastRead, greatestRead] = source.addressRange();
  auto [leastWritten, greatestWritten] = target.addressRange();
  if (source.byteOffsetOf(greatestRead) < target.byteOffsetOf(leastWritten) ||
      target.byteOffsetOf(greatestWritten) < source.byteOffsetOf(leastRead))
    return;
  // A copy of each element onto itself is what bufferization leaves behind.
  bool isOntoItself = true;
  llvm::DenseSet<int64_t> read;
  forEachAddress(source, target, [&](int64_t from, int64_t to) {
    isOntoItself &= source.byteOffsetOf(from) == target.byteOffsetOf(to);
  });
  if (isOntoItself)
    return;
  forEachAddress(source,
                 [&](int64_t from) { read.insert(source.byteOffsetOf(from)); });
  forEachAddress(target, [&](int64_t to) {
    if (read.contains(target.byteOffsetOf(to)))
      failAt(*target.storage, FaultKind::OverlappingCopy,
             llvm::formatv("the source and the target of the copy share "
                           "element {0} of their buffer",
                           to));
  });
}

void Memory::copy(const Shaped &source, const Shaped &target, Site site) {
  willRead(source, site);
  willWrite(target, site);
  checkDisjoint(source, target);
  copyElements(source, target, site);
}

bool Memory::prepareUpdate(Storage &storage, bool isOwned) {
  if (storage.mayOverwriteLender && !storage.lender->storage->isFreed &&
      !storage.lender->storage->isReadOnly()) {
    storage.mayOverwriteLender = false;
    copyElements(Shaped::splat(storage.lender->sizes, storage.cellBytes,
                               Cell::unwritten(storage.madeAt)),
                 *storage.lender, std::nullopt);
  }
  if (!isOwned || storage.UseCount() - storage.keptCount != 1 ||
      storage.lender || storage.isReadOnly() ||
      (storage.keptCount > 0 && KeptTensor::takeCopyOf(storage)))
    return false;
  ++storage.updateCount;
  return true;
}

} // namespace slicewise::execution
