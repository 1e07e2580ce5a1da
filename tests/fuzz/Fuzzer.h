#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

/// Each fuzzer defines it.
void fuzz(std::string_view input);

inline void require(bool holds) {
  if (!holds)
    std::abort();
}
