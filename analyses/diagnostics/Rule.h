#pragma once

#include "llvm/Support/Error.h"

#include <array>
#include <cstdint>
#include <functional>
#include <set>
#include <span>

namespace slicewise {

/// From the most to the least severe.
enum class Severity : std::uint8_t { Error, Warning, Info, Hint };

inline constexpr std::array<std::string_view, 4> severityNames = {
    "error", "warning", "info", "hint"};

inline std::string_view nameOf(Severity severity) {
  return severityNames[static_cast<size_t>(severity)];
}

enum class RuleId : std::uint8_t {
#define RULE(Id, ...) Id,
#include "diagnostics/Rules.def"
};

using RuleSet = std::set<RuleId>;

/// In the order in which the rules run.
enum class RuleSubject : std::uint8_t {
  /// Each op, valid or not.
  Op,
  /// Each valid op that has no fault of its own, with all of its function in
  /// sight.
  Flow,
  /// A function or the rest of a chunk, as IR and as text.
  Unit,
  /// Each valid op, by a dry run.
  Rewrite,
  /// A file's text and its other findings, without MLIR.
  File,
};

enum class RuleTraits : std::uint8_t {
  Plain,
  /// It reports only when it is selected.
  Off,
  /// Its fix removes what it marks, so an editor may fade that.
  Removal,
};

struct Rule {
  RuleId id;
  std::string_view name;
  Severity level;
  RuleSubject subject;
  RuleTraits traits;

  bool isOnByDefault() const { return traits != RuleTraits::Off; }
  /// The first paragraph of its page.
  std::string summary() const;
};

/// In the order of their ids.
std::span<const Rule> allRules();
inline const Rule &ruleOf(RuleId id) {
  return allRules()[static_cast<size_t>(id)];
}
inline std::string nameOf(RuleId id) { return std::string(ruleOf(id).name); }

/// Null if there is no such rule.
const Rule *findRule(std::string_view name);
/// Fails, with the nearest rule's name, unless there is such a rule.
llvm::Error checkRuleName(std::string_view name);

RuleSet rulesWhere(llvm::function_ref<bool(const Rule &)> holds);
inline RuleSet defaultRules() {
  return rulesWhere(std::mem_fn(&Rule::isOnByDefault));
}

} // namespace slicewise
