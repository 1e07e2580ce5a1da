#pragma once

#include <cstdint>
#include <string_view>

namespace slicewise {

/// What running two versions of a function has shown.
enum class Agreement : std::uint8_t { Agrees, Differs, Undecided };

inline std::string_view nameOf(Agreement agreement) {
  constexpr std::string_view names[] = {"agrees", "differs", "undecided"};
  return names[static_cast<size_t>(agreement)];
}

} // namespace slicewise
