#pragma once

#include "commands/blame/IsolatedPass.h"

namespace slicewise::commands {

/// Bisects the rewrites of the pass that broke a function, with MLIR's debug
/// counter. The error says why no pattern can be named.
llvm::Expected<GuiltyRewrite> findGuiltyRewrite(const FunctionVerdict &verdict,
                                                const ToolCall &toolCall,
                                                const BlameSettings &settings,
                                                workers::Engine &engine);

} // namespace slicewise::commands
