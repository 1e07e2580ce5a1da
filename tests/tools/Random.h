#pragma once

#include <cstdint>
#include <cstdlib>
#include <random>

namespace slicewise {

/// The numbers of a property test, from the seed in SEED.
class Random {
public:
  int64_t between(int64_t least, int64_t most) {
    return std::uniform_int_distribution<int64_t>(least, most)(engine);
  }
  bool oneIn(int64_t count) { return between(1, count) == 1; }

private:
  static std::uint64_t seed() {
    const char *chosen = std::getenv("SEED");
    return chosen ? std::strtoull(chosen, nullptr, 10) : 1;
  }

  std::mt19937_64 engine{seed()};
};

} // namespace slicewise
