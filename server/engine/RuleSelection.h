#pragma once

#include "rules/Request.h"

#include "llvm/Support/Error.h"

#include <optional>

namespace slicewise {

/// Which rules the user wants.
struct RuleSelection {
  /// Replaces the rules that are on by default.
  std::optional<std::vector<std::string>> select;
  std::vector<std::string> extendSelect;
  std::vector<std::string> ignore;

  RuleSet reported() const;
  /// Those whose fixes are applied to all of this text without asking.
  RuleSet fixedIn(std::string_view text) const;
};

/// Fails, with the nearest rule's name, unless there is such a rule.
llvm::Error checkRuleName(std::string_view name);

} // namespace slicewise
