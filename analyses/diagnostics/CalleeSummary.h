#pragma once

#include "support/Span.h"

#include <string>

namespace slicewise {

/// What a unit is told of a function that it names, in place of its body.
struct CalleeSummary {
  /// In the unit's text.
  Span header;
  /// Only a worker can read it. It holds no offset, so most edits of the
  /// function leave it as it is.
  std::string encoded;

  bool operator==(const CalleeSummary &) const = default;
};

} // namespace slicewise
