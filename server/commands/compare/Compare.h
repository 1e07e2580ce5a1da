#pragma once

#include "commands/check/Check.h"
#include "commands/run/Sources.h"

namespace slicewise::commands {

struct CompareOptions : RunningOptions {
  std::string before;
  std::string after;
};

/// Runs `slicewise compare`.
llvm::Expected<ExitStatus> compareFiles(const CompareOptions &options,
                                        workers::Engine &engine, Inputs inputs);

} // namespace slicewise::commands
