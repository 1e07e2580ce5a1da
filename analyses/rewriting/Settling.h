#pragma once

#include "reading/SourceMap.h"
#include "rewriting/Upstream.h"
#include "rewriting/Window.h"

namespace slicewise {

/// Runs MLIR's canonicalizations on a clone of the scope until none is left,
/// and says what goes wrong on the way: "does not settle: ...", "gives invalid
/// IR
/// ...", "changes the meaning ...". Empty if nothing does.
std::string findHazard(const Scope &scope, const SourceMap &map,
                       Upstream &upstream);

} // namespace slicewise
