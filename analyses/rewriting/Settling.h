#pragma once

#include "reading/SourceMap.h"
#include "rewriting/Upstream.h"
#include "rewriting/Window.h"

namespace slicewise {

struct Hazard {
  /// The member of the scope on which it goes wrong.
  mlir::Operation *op = nullptr;
  /// "does not settle: ...", "gives invalid IR ..." or "changes the meaning
  /// ...".
  std::string what;
};

/// Runs MLIR's canonicalizations on a clone of the scope until none is left,
/// and says what goes wrong on the way.
std::optional<Hazard> findHazard(const Scope &scope, const SourceMap &map,
                                 Upstream &upstream);

} // namespace slicewise
