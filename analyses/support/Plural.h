#pragma once

#include <string>

namespace slicewise {

/// "1 element", "8 elements".
template <typename Count>
std::string countOf(Count count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) +
         (count == 1 ? "" : "s");
}

} // namespace slicewise
