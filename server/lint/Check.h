#pragma once

#include "engine/Engine.h"
#include "engine/RuleSelection.h"

namespace slicewise {

enum ExitStatus : std::uint8_t {
  ExitClean = 0,
  ExitFindings = 1,
  ExitFailure = 2
};

enum class ReportFormat : std::uint8_t { Text, Concise, Json };

struct CheckOptions {
  std::vector<std::string> paths;
  RuleSelection selection;
  ReportFormat format = ReportFormat::Text;
  /// Standard output if empty.
  std::string output;
  std::string stdinFilename = "<stdin>";
  bool fix = false;
  bool unsafeFixes = false;
  bool diff = false;
  /// Fix only old syntax.
  bool upgrade = false;
  Severity failOn = Severity::Warning;
  bool exitZero = false;
};

/// What `slicewise upgrade` does unless told otherwise.
CheckOptions upgradeOptions();

/// `slicewise check`, and `slicewise upgrade`.
ExitStatus runCheck(const CheckOptions &options, Engine &engine);

/// One line on standard error.
void printError(llvm::Error error);

} // namespace slicewise
