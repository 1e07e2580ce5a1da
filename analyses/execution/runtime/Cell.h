#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace slicewise::execution {

/// A program's number for one of its ops. 0 stands for its caller.
using Site = std::uint32_t;

/// One scalar with its tag, as the runtime hands it around. Memory keeps the
/// bits and the tags apart; see Storage.
struct [[gnu::packed, gnu::aligned(4)]] Cell {
  /// The top two bits of a tag say what the rest of it is. They are ordered so
  /// that the greatest tag of an op's operands is right for its result.
  static constexpr std::uint32_t estimateTag = 1U << 30;
  static constexpr std::uint32_t unwrittenTag = 2U << 30;
  static constexpr std::uint32_t poisonTag = 3U << 30;

  static Cell unwritten(Site origin) { return {0, unwrittenTag | origin}; }
  static Cell poison(Site origin) { return {0, poisonTag | origin}; }
  /// Only a wide run has these; see WideFloat. The tag keeps the top bits of
  /// the error, which must not be negative.
  static Cell estimate(std::uint64_t bits, double error) {
    auto top = static_cast<std::uint32_t>(
        (std::bit_cast<std::uint64_t>(error) + (std::uint64_t{1} << 32)) >> 33);
    return {bits, top == 0 ? 0 : estimateTag | top};
  }
  /// Joins the three parts that registers and memory keep.
  static Cell join(std::uint64_t bits, std::uint64_t tag, std::uint64_t extra) {
    return {bits | extra << 32, static_cast<std::uint32_t>(tag)};
  }

  /// The inverse of `join`, for a type of this width.
  std::array<std::uint64_t, 3> split(unsigned width) const {
    if (width > 32)
      return {bits, tag, 0};
    return {bits & UINT32_MAX, tag, bits >> 32};
  }

  bool isDefined() const { return tag < unwrittenTag; }
  bool isPoison() const { return tag >= poisonTag; }
  /// Whether it is defined, and no rounding error could have changed it.
  bool isCertain() const { return tag < estimateTag; }
  /// How far rounding may have moved a defined value.
  double error() const {
    return isCertain() ? 0 : std::bit_cast<double>(std::uint64_t{site()} << 33);
  }
  /// Where it was written, or else where it became undefined.
  Site site() const { return tag & (estimateTag - 1); }
  Cell writtenAt(Site writer) const {
    return {bits, isCertain() ? writer : tag};
  }
  std::int64_t asIndex() const { return static_cast<std::int64_t>(bits); }

  /// See Element. For a type of at most 32 bits, the high half is the value's
  /// extra word, which is 0 in most runs. In a wide run it has more digits of a
  /// float, and for a partly written integer it marks the written bits.
  std::uint64_t bits = 0;
  std::uint32_t tag = 0;
};

} // namespace slicewise::execution
