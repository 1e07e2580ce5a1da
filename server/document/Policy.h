#pragma once

#include "diagnostics/Toolchain.h"
#include "document/Ruling.h"

#include <map>

namespace slicewise {

/// What the user wants to be told, and how loudly.
struct Policy {
  RuleSet reported;
  /// In place of the rules' own levels.
  std::map<RuleId, Severity> severities;
  /// Those that were turned off by name.
  RuleSet ignored;
  Toolchain toolchain;
  /// A finding is reported in every dump that has it.
  bool keepsRepeats = false;

  /// The rules that have to run for it.
  RuleSet analyzed() const;
  /// From all that the analyses found to what is reported, in the order of the
  /// text. A suppression can only be called unused once they are complete.
  std::vector<Finding> apply(std::vector<Finding> findings, const LitTest &test,
                             llvm::ArrayRef<ChunkDiagnosis> diagnoses,
                             const std::optional<Ruling> &ruling,
                             bool areComplete) const;

  bool operator==(const Policy &) const = default;
};

} // namespace slicewise
