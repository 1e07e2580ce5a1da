#pragma once

// What the C library and MLIR's runner library do with memory, given addresses.
// Each function checks its accesses.

#include "execution/runtime/Memory.h"

namespace slicewise::execution {

/// The cells get `cellBytes` if the size allows it. That changes only how quick
/// the accesses are.
std::uint64_t allocateBytes(Memory &memory, std::int64_t count,
                            unsigned cellBytes, Storage::Kind kind, Site site);
/// Does nothing for a null pointer.
void freeBytes(Memory &memory, std::uint64_t address, Site site);

void copyBytes(Memory &memory, std::uint64_t from, std::uint64_t to,
               std::int64_t count, bool mayOverlap, Site site);
/// Gives each byte the tag and the low bits of the cell.
void fillBytes(Memory &memory, std::uint64_t address, std::int64_t count,
               Cell byte, Site site);
/// Reads up to 8 bytes.
Cell loadBytes(Memory &memory, std::uint64_t address, unsigned count,
               Site site);
/// Reads up to the first zero.
std::string loadString(Memory &memory, std::uint64_t address, Site site);

/// What a memref's type says of its elements.
struct ElementLayout {
  /// The bits of one scalar.
  unsigned width;
  /// See `laneSizesOf`.
  Indices lanes;
};

/// Takes the fields of a memref's descriptor from the aligned pointer on.
Shaped memRefOf(Memory &memory, IndexSpan fields, const ElementLayout &element);
/// The same for a descriptor that is in memory.
Shaped loadMemRef(Memory &memory, std::int64_t rank, std::uint64_t address,
                  const ElementLayout &element, Site site);
/// Writes the descriptor of a view to new memory, and gives its address.
std::uint64_t storeMemRef(Memory &memory, const Shaped &view,
                          const ElementLayout &element, Site site);
/// Does what `memrefCopy` does. Each address is that of a rank and a pointer to
/// a descriptor.
void copyMemRefs(Memory &memory, std::int64_t elementBytes, std::uint64_t from,
                 std::uint64_t to, Site site);

} // namespace slicewise::execution
