#pragma once

#include "rewriting/Upstream.h"
#include "rules/Request.h"

namespace slicewise {

/// Canonicalizes the statements at the request's cursor one step at a time, in
/// the author's text. A step that goes wrong is listed, but not taken.
Response preview(const Request &request, mlir::MLIRContext &context,
                 Upstream &upstream, Progress &progress);

} // namespace slicewise
