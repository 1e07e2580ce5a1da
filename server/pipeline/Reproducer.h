#pragma once

#include "blame/Blame.h"

namespace slicewise {

/// How the guilty pass can be run alone.
struct ToolCall {
  /// The tool and its arguments, if `blame` ran it; else only the tool.
  std::vector<std::string> command;
  /// What `--dump-pass-pipeline` printed, for the options of passes.
  std::string pipeline;
};

/// A lit test: the smallest input that is found on which the pass still goes
/// wrong in the same way.
llvm::Expected<std::string> makeReproducer(const FunctionVerdict &verdict,
                                           const ToolCall &toolCall,
                                           const RunSettings &runs,
                                           Engine &engine);

} // namespace slicewise
