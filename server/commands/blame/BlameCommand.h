#pragma once

#include "commands/check/Check.h"
#include "commands/run/Sources.h"

namespace slicewise::commands {

struct BlameOptions : RunningOptions {
  /// Exactly one of `log` and `command` must be given.
  std::string log;
  std::vector<std::string> command;

  std::string reproducer;
  /// The program that runs the reproducer. If this is empty, it is the tool of
  /// `command`, or else mlir-opt.
  std::string tool;
  bool skipsPatterns = false;
  bool listsStages = false;
  /// If this is set, only the change that this stage makes is shown.
  std::optional<size_t> shownStage;
  /// If this is "before" or "after", that side of the change is shown as IR
  /// that can run.
  std::string shownSide;
};

/// Runs `slicewise blame`.
llvm::Expected<ExitStatus> blamePass(const BlameOptions &options,
                                     workers::Engine &engine, Inputs inputs);

} // namespace slicewise::commands
