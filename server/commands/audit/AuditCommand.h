#pragma once

#include "commands/check/Check.h"
#include "commands/run/Sources.h"

namespace slicewise::commands {

struct AuditOptions {
  /// Only the search for files, the report, the baseline and the ignored rules
  /// apply.
  CheckOptions report;
  RunningOptions running;
  std::vector<std::string> toolFolders;
  unsigned timeoutSeconds = 60;
  bool listsUndecided = false;
  bool allowsUndecided = false;
};

/// Runs `slicewise audit`.
llvm::Expected<ExitStatus> auditTests(const AuditOptions &options,
                                      workers::Engine &engine, Inputs inputs);

} // namespace slicewise::commands
