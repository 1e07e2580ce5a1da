#pragma once

#include "config/Discovery.h"
#include "workers/Engine.h"

namespace slicewise {

enum ExitStatus : std::uint8_t {
  ExitClean = 0,
  ExitFindings = 1,
  ExitFailure = 2,
  ExitUndecided = 3
};

enum class ReportFormat : std::uint8_t {
  Text,
  Concise,
  Json,
  Sarif,
  GitHub,
  GitLab,
  JUnit
};

struct CheckOptions {
  Search search;
  /// In place of the nearest .slicewise.json.
  std::string config;
  RuleSelection selection;
  ReportFormat format = ReportFormat::Text;
  /// Standard output if empty.
  std::string output;
  std::string baseline;
  std::string writeBaseline;
  bool statistics = false;
  bool listsUnknown = false;
  bool fix = false;
  bool unsafeFixes = false;
  bool diff = false;
  /// Fix only old syntax.
  bool upgrade = false;
  std::optional<Severity> failOn;
  bool exitZero = false;
};

/// What `slicewise upgrade` does unless told otherwise.
CheckOptions upgradeOptions();

/// `slicewise check`, and `slicewise upgrade`.
ExitStatus runCheck(const CheckOptions &options, Engine &engine);

/// One line on standard error.
void printError(llvm::Error error);

} // namespace slicewise
