#pragma once

#include "rules/Request.h"

#include "llvm/Support/Error.h"

#include <optional>

namespace slicewise {

/// Which rules one source, such as the flags or a file, asks for.
struct RuleSelection {
  /// Replaces the rules that it starts from.
  std::optional<std::vector<std::string>> select;
  std::vector<std::string> extendSelect;
  std::vector<std::string> ignore;

  RuleSet appliedTo(RuleSet rules) const;
  /// Those of `reported` whose fixes are applied to all of this text without
  /// asking.
  RuleSet fixedIn(std::string_view text, RuleSet reported) const;
};

RuleSet defaultRules();

/// Fails, with the nearest rule's name, unless there is such a rule.
llvm::Error checkRuleName(std::string_view name);

} // namespace slicewise
