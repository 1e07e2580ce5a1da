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
  Severity failOn = Severity::Warning;
  bool exitZero = false;
};

/// `slicewise check`.
ExitStatus runCheck(const CheckOptions &options, Engine &engine);

/// One line on standard error.
void printError(llvm::Error error);

} // namespace slicewise
