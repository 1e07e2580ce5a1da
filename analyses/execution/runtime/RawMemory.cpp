#include "execution/runtime/RawMemory.h"

#include "execution/runtime/Copying.h"

#include "llvm/Support/FormatVariadic.h"

#include <numeric>

namespace slicewise::execution {

static void requireSize(int64_t count) {
  if (count < 0)
    fail(FaultKind::InvalidOperand, llvm::formatv("a size is {0}", count),
         Demand{count, 0, true});
}

uint64_t allocateBytes(Memory &memory, int64_t count, unsigned cellBytes,
                       Storage::Kind kind, Site site) {
  requireSize(count);
  cellBytes = std::gcd<int64_t>(cellBytes, count);
  return memory.addresses.expose(
      *memory
           .allocate(Shaped::over(nullptr, count / cellBytes), cellBytes, kind,
                     site)
           .storage);
}

void freeBytes(Memory &memory, uint64_t address, Site site) {
  if (address == 0)
    return;
  Shaped buffer{&memory.addresses.find(address)};
  if (int64_t offset = AddressSpace::offsetOf(address);
      offset != 0 && buffer.storage->number != 0)
    memory.failAt(*buffer.storage, FaultKind::InvalidFree,
                  llvm::formatv("the pointer is {0} bytes from the start of "
                                "its allocation",
                                offset));
  memory.free(buffer, site);
}

/// Gives the largest size of at most a cell in which an access there can count.
static unsigned unitAt(const Memory &memory, uint64_t address, int64_t count) {
  return std::gcd<int64_t>(memory.addresses.find(address).cellBytes,
                           std::gcd(AddressSpace::offsetOf(address), count));
}

/// Views the memory from an address on, in units of one size.
static Shaped unitsAt(const Memory &memory, uint64_t address, unsigned unit,
                      IndexSpan sizes, IndexSpan strides) {
  int64_t offset = AddressSpace::offsetOf(address);
  Shaped view = memory.addresses.viewAt(address - offset, 8 * unit);
  view.offset = offset / unit;
  view.sizes = Indices(sizes);
  view.strides = Indices(strides);
  return view;
}

void copyBytes(Memory &memory, uint64_t from, uint64_t to, int64_t count,
               bool mayOverlap, Site site) {
  requireSize(count);
  if (count == 0)
    return;
  unsigned unit =
      std::min(unitAt(memory, from, count), unitAt(memory, to, count));
  Shaped source = unitsAt(memory, from, unit, count / unit, 1);
  if (mayOverlap) {
    memory.willRead(source, site);
    source = source.copied();
  }
  memory.copy(source, unitsAt(memory, to, unit, count / unit, 1), site);
}

void fillBytes(Memory &memory, uint64_t address, int64_t count, Cell byte,
               Site site) {
  requireSize(count);
  if (count == 0)
    return;
  unsigned unit = unitAt(memory, address, count);
  Cell cell{(byte.bits & UINT8_MAX) *
                (llvm::maskTrailingOnes<uint64_t>(8 * unit) / UINT8_MAX),
            byte.tag};
  memory.copy(Shaped::splat(count / unit, unit, cell),
              unitsAt(memory, address, unit, count / unit, 1), site);
}

Cell loadBytes(Memory &memory, uint64_t address, unsigned count, Site site) {
  Budget::spend(40);
  Storage &storage = memory.addresses.find(address);
  int64_t offset = AddressSpace::offsetOf(address);
  memory.check(storage, offset, count, Memory::Access::Read, site);
  return storage.getBytes(offset, count);
}

static int64_t loadDefined(Memory &memory, uint64_t address, unsigned count,
                           const char *use, Site site) {
  Cell cell = loadBytes(memory, address, count, site);
  if (!cell.isDefined())
    memory.sites.failAtUse(cell, use, "");
  return cell.asIndex();
}

std::string loadString(Memory &memory, uint64_t address, Site site) {
  std::string text;
  while (auto next = static_cast<char>(loadDefined(
             memory, address + text.size(), 1, "a byte of the string", site)))
    text += next;
  return text;
}

Shaped memRefOf(Memory &memory, IndexSpan fields,
                const ElementLayout &element) {
  size_t rank = fields.size() / 2 - 1;
  auto inScalars = [count = productOf(element.lanes)](uint64_t elements) {
    return static_cast<int64_t>(elements * count);
  };
  Shaped view = memory.addresses.viewAt(fields[0], element.width);
  view.offset = inScalars(fields[1]);
  view.sizes = Indices(fields.slice(2, rank));
  llvm::for_each(view.sizes, requireSize);
  view.sizes.append(element.lanes);
  view.strides = llvm::map_to_vector<4>(fields.take_back(rank), inScalars);
  view.strides.append(rowMajorStrides(element.lanes));
  return view;
}

static int64_t loadField(Memory &memory, uint64_t descriptor, int64_t number,
                         Site site) {
  return loadDefined(memory, descriptor + number * sizeof(int64_t),
                     sizeof(int64_t), "a field of the descriptor", site);
}

static Indices loadFields(Memory &memory, int64_t rank, uint64_t descriptor,
                          Site site) {
  if (rank < 0 || rank > INT32_MAX)
    fail(FaultKind::InvalidOperand, llvm::formatv("the rank is {0}", rank));
  Indices fields;
  for (int64_t number = 1; number < 3 + 2 * rank; ++number)
    fields.push_back(loadField(memory, descriptor, number, site));
  return fields;
}

Shaped loadMemRef(Memory &memory, int64_t rank, uint64_t address,
                  const ElementLayout &element, Site site) {
  return memRefOf(memory, loadFields(memory, rank, address, site), element);
}

uint64_t storeMemRef(Memory &memory, const Shaped &view,
                     const ElementLayout &element, Site site) {
  auto start = static_cast<int64_t>(memory.addresses.expose(*view.storage));
  int64_t lanes = productOf(element.lanes);
  Indices fields{start, start + view.byteShift, view.offset / lanes};
  llvm::append_range(fields, llvm::drop_end(view.sizes, element.lanes.size()));
  for (int64_t stride : llvm::drop_end(view.strides, element.lanes.size()))
    fields.push_back(stride / lanes);
  // The lowering of a call frees the descriptor that a function returns.
  uint64_t address =
      allocateBytes(memory, std::ssize(fields) * int64_t{sizeof(int64_t)},
                    sizeof(int64_t), Storage::Kind::Outside, site);
  for (auto [number, field] : llvm::enumerate(fields))
    memory.addresses.find(address).set(static_cast<int64_t>(number),
                                       {static_cast<uint64_t>(field), site});
  return address;
}

void copyMemRefs(Memory &memory, int64_t elementBytes, uint64_t from,
                 uint64_t to, Site site) {
  requireSize(elementBytes);
  auto fieldsAt = [&](uint64_t unranked) {
    return loadFields(memory, loadField(memory, unranked, 0, site),
                      loadField(memory, unranked, 1, site), site);
  };
  Indices source = fieldsAt(from);
  Indices target = fieldsAt(to);
  unsigned unit = std::min(unitAt(memory, source[0], elementBytes),
                           unitAt(memory, target[0], elementBytes));
  auto viewOf = [&](IndexSpan fields) {
    Shaped view = memRefOf(memory, fields, {8 * unit, {elementBytes / unit}});
    Shaped units = unitsAt(memory, fields[0], unit, view.sizes, view.strides);
    units.offset += view.offset;
    return units;
  };
  Shaped read = viewOf(source);
  Shaped written = viewOf(target);
  if (auto [own, needed] = std::ranges::mismatch(read.sizes, written.sizes);
      read.sizes != written.sizes)
    fail(FaultKind::ShapeMismatch,
         llvm::formatv("the source is {0}, but the target is {1}",
                       spellShape(IndexSpan(read.sizes).drop_back()),
                       spellShape(IndexSpan(written.sizes).drop_back())),
         read.rank() == written.rank() ? std::optional(Demand{*own, *needed})
                                       : std::nullopt);
  memory.copy(read, written, site);
}

} // namespace slicewise::execution
