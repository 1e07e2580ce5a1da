#pragma once

#include <cstdint>

namespace slicewise::interpreter {

/// A program's number for one of its ops. 0 stands for its caller.
using Site = std::uint32_t;

/// One scalar, in a register or in memory. With padding, it would put each
/// column of a matrix with 256 columns into one set of the cache.
struct [[gnu::packed, gnu::aligned(4)]] Cell {
  static constexpr std::uint32_t undefinedBit = 1U << 31;

  /// Unwritten, or poison.
  static Cell undefined(Site origin) { return {0, undefinedBit | origin}; }
  static Cell ofIndex(std::int64_t index) {
    return {static_cast<std::uint64_t>(index)};
  }

  bool isDefined() const { return tag < undefinedBit; }
  /// Where it was written, or else where it became undefined.
  Site site() const { return tag & ~undefinedBit; }
  Cell writtenAt(Site writer) const {
    return {bits, isDefined() ? writer : tag};
  }
  std::int64_t asIndex() const { return static_cast<std::int64_t>(bits); }

  /// See Element.
  std::uint64_t bits = 0;
  /// The greatest tag of an op's operands is undefined if any of them is.
  std::uint32_t tag = 0;
};

} // namespace slicewise::interpreter
