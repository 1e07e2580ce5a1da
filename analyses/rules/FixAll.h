#pragma once

#include "rewriting/Upstream.h"
#include "rules/Request.h"

namespace slicewise {

/// Applies the request's fixes to its unit in rounds, until none is left. A
/// round is kept only if the whole unit then has no error that it lacked.
Response fixAll(const Request &request, mlir::MLIRContext &context,
                Upstream &upstream, Progress &progress);

} // namespace slicewise
