#pragma once

#include "commands/blame/IsolatedPass.h"

namespace slicewise::commands {

/// Returns a lit test with the smallest input found on which the pass still
/// goes wrong in the same way.
llvm::Expected<std::string> makeReproducer(const FunctionVerdict &verdict,
                                           const ToolCall &toolCall,
                                           const BlameSettings &settings,
                                           workers::Engine &engine);

} // namespace slicewise::commands
