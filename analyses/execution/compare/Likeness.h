#pragma once

#include "diagnostics/Agreement.h"
#include "execution/compare/Recorder.h"

namespace slicewise::execution {

/// How the history of a value compares with that of its counterpart.
struct Likeness {
  enum class Kind : std::uint8_t {
    Same,
    /// What was recorded of the two is the same.
    Unknown,
    /// They are in different loops, so their instances do not correspond.
    Unrelated,
    /// They are unequal, but perhaps only by rounding.
    Close,
    /// The largest element would lose half of its digits.
    Apart,
  };

  bool isUnequal() const { return kind >= Kind::Unrelated; }
  bool departs() const { return kind >= Kind::Close; }

  Kind kind = Kind::Same;
  /// The first instances that are apart, or else that are unequal.
  std::array<const Recorder::History::Instance *, 2> instances{};
  /// Their first such element. It is -1 if their shapes differ.
  std::int64_t position = 0;
};

Likeness compareHistories(const std::array<Recorder, 2> &recorders,
                          Recorder::Key before, Recorder::Key after,
                          const FloatRule &rule);

} // namespace slicewise::execution
