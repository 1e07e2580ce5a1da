#pragma once

#include "commands/blame/PassBisector.h"

namespace slicewise::commands {

/// Guesses up to `count` unknown comparisons that a bisection will need, the
/// most likely first. A wrong guess only wastes an idle worker, since
/// `nextBisectionStep` reads no result that it has not asked for. The result
/// points into `pending`.
std::vector<ComparedVersions> likelyComparisons(const BisectionState &state,
                                                PendingChanges pending,
                                                const KnownComparisons &known,
                                                double budget, size_t count);

} // namespace slicewise::commands
