#pragma once

#include "execution/compare/RunComparison.h"
#include "fixes/rewrite/Window.h"
#include "parse/SourceMap.h"

namespace slicewise::fixes {

/// Runs the windows from before and after a rewrite on a few inputs, for cases
/// that the proof cannot decide. Both must verify. If they differ, the message
/// names the input.
execution::RunComparison runBoth(const Window &before, const Window &after,
                                 const parse::SourceMap &map);

/// Has Z3 try to prove a rewrite, bit for bit and in any surroundings.
execution::RunComparison proveBySolver(const Window &before,
                                       const proof::Fragment &after,
                                       std::function<void(bool)> aroundProof);

} // namespace slicewise::fixes
