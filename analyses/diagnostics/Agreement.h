#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace slicewise {

/// The result of comparing two versions of a function by running them.
enum class Agreement : std::uint8_t { Agrees, Differs, Undecided };

/// Work is counted in steps, so that no answer depends on the machine. A step
/// is about one instruction of compiled code.
inline constexpr std::int64_t stepsPerSecond = 4'000'000'000;

/// How a function is executed. No result depends on this, only the time.
enum class Backend : std::uint8_t {
  /// It is stepped, and the loops that take long are compiled.
  Automatic,
  Stepped,
  /// It is compiled before it starts.
  Compiled,
};

/// Statistics about the runs of a comparison, whatever its result.
struct RunTally {
  std::int64_t steps = 0;
  /// How many inputs were dropped because the BEFORE version faulted on them.
  size_t droppedCount = 0;
  bool isOverBudget = false;
  /// The step count of the longest run of BEFORE that did not fault.
  std::int64_t longestRun = 0;
};

/// Decides when two floats count as equal.
struct FloatRule {
  enum class Kind : std::uint8_t {
    /// They are equal if rounding explains their difference.
    Rounding,
    /// They are equal if they have the same bits, or both are NaN.
    Exact,
    /// They are equal if they differ by at most
    /// `absolute + relative * |before|`.
    Tolerance,
  };

  Kind kind = Kind::Rounding;
  double relative = 0;
  double absolute = 0;
};

/// Says whether versions that agree do so on all inputs.
struct ProofStatus {
  /// Gives a sentence on what a proof assumes, or nothing.
  std::string describeAssumptions() const {
    std::string text;
    for (const std::string &assumption : assumptions)
      text += (text.empty()                         ? "the proof assumes that "
               : &assumption == &assumptions.back() ? ", and that "
                                                    : ", that ") +
              assumption;
    return text;
  }

  bool isProved = false;
  std::vector<std::string> assumptions;
  /// It says why they are not proved.
  std::string reason;
};

inline std::string_view nameOf(Agreement agreement) {
  constexpr std::string_view names[] = {"agrees", "differs", "undecided"};
  return names[static_cast<size_t>(agreement)];
}

} // namespace slicewise
