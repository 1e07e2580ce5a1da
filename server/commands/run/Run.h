#pragma once

#include "commands/check/Check.h"
#include "commands/run/Sources.h"

namespace slicewise::commands {

struct RunOptions : RunningOptions {
  std::string path;
  bool allowsOpaque = false;
  bool findsLeaks = false;
  bool traces = false;
  std::string inputSavePath;
  /// The files of `--expect`, each perhaps after an "@".
  std::vector<std::string> expected;
};

/// Runs `slicewise run`.
llvm::Expected<ExitStatus> runFile(const RunOptions &options,
                                   workers::Engine &engine, Inputs inputs);

} // namespace slicewise::commands
