#pragma once

#include "diagnostics/Agreement.h"

#include <algorithm>
#include <cstdint>
#include <functional>

namespace slicewise::execution {

/// Limits the steps that this thread takes while it lives. Budgets do not nest.
class Budget {
public:
  /// Gets the steps so far, many times a second. Returning false ends the run.
  using Pulse = std::function<bool(std::int64_t steps)>;

  Budget(std::int64_t steps, Pulse pulse);
  Budget(const Budget &) = delete;
  Budget &operator=(const Budget &) = delete;
  ~Budget();

  std::int64_t spent() const { return std::min(granted - fuel, limit); }

  static std::int64_t spentSoFar() { return current ? current->spent() : 0; }
  /// Gives a number that differs for each budget of this thread.
  static std::uint64_t serialNumber() { return startedCount; }
  /// Throws if so many are not left, so that what is too much is never begun.
  static void foresee(std::int64_t steps);
  static void spend(std::int64_t steps) {
    if (steps > fuel) [[unlikely]]
      refuel(steps);
    fuel -= steps;
  }

  /// The steps that may be taken before the next call of `spend`. Running code
  /// subtracts from it, and calls `spend(0)` at a loop if it is negative.
  static inline thread_local std::int64_t fuel = 0;

private:
  static void refuel(std::int64_t steps);

  static inline thread_local Budget *current = nullptr;
  static inline thread_local std::uint64_t startedCount = 0;

  std::int64_t limit;
  std::int64_t granted = 0;
  Pulse pulse;
};

} // namespace slicewise::execution
