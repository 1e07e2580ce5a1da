#pragma once

#include "text/Finding.h"

#include <span>

namespace mlir {
class Operation;
} // namespace mlir

namespace slicewise {

class Checker;

/// Looks at one op, and reports through the checker.
using RuleCheck = void(mlir::Operation *op, Checker &checker);

struct Rule {
  std::string_view name;
  /// The most severe level that it reports at.
  Severity level;
  /// Null for what the reader or the engine reports.
  RuleCheck *check;
  bool isOnByDefault = true;
  /// Set where a rule that is no hint runs MLIR's rewrites, as every hint does.
  bool needsDryRun = false;
  /// The op can go, so an editor may fade it.
  bool marksUnnecessary = false;

  /// The Markdown of docs/rules/NAME.md.
  std::string_view page() const;
  /// The page's first paragraph.
  std::string summary() const;
};

/// Where two rules apply to one op, the earlier one reports.
std::span<const Rule> allRules();
const Rule *findRule(std::string_view name);

} // namespace slicewise
