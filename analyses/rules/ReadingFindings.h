#pragma once

#include "reading/ParsedUnit.h"
#include "rewriting/Proposal.h"

#include <deque>

namespace slicewise {

/// A finding while its IR is still alive.
struct Report {
  Finding finding;
  std::vector<Proposal> proposals;
};

/// What the reader has to say of a unit: `syntax`, `unknown-dialect`,
/// `legacy-syntax` and `not-analyzed`. The upgrade takes in `layoutEdits`.
void reportReading(const ParsedUnit &parsed,
                   const std::vector<Edit> &layoutEdits,
                   std::deque<Report> &reports);

} // namespace slicewise
