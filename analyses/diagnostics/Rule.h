#pragma once

#include "llvm/ADT/BitmaskEnum.h"
#include "llvm/Support/Error.h"

#include <array>
#include <cstdint>
#include <functional>
#include <set>
#include <span>

namespace slicewise {

/// The levels are ordered from the most to the least severe.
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

/// What a rule looks at. The rules run in the order of these enumerators.
enum class RuleSubject : std::uint8_t {
  /// Each op, valid or not.
  Op,
  /// Each valid op that has no fault of its own, in the context of its whole
  /// function.
  Flow,
  /// A function, or the other statements of a chunk, both as IR and as text.
  Unit,
  /// Each valid op, by trying a rewrite on a clone of it.
  Rewrite,
  /// A file's text and its other findings, without MLIR.
  File,
  /// What the tool of a lit test does to a function. Only `audit` knows that.
  Audit,
};

/// A rule may have several of these flags.
enum class RuleTraits : std::uint8_t {
  Plain = 0,
  /// The rule reports only when it is selected explicitly.
  Off = 1,
  /// The rule's fix removes the marked code, so an editor may fade that code.
  Removal = 2,
  /// The rule must see every use of a value, so it cannot check a statement
  /// without the rest of its function.
  NeedsAllUses = 4,
  LLVM_MARK_AS_BITMASK_ENUM(NeedsAllUses)
};
LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

struct Rule {
  RuleId id;
  std::string_view name;
  Severity level;
  RuleSubject subject;
  RuleTraits traits;

  bool has(RuleTraits trait) const { return (traits & trait) == trait; }
  bool isOnByDefault() const { return !has(RuleTraits::Off); }
  /// Returns the first paragraph of the rule's page in the manual.
  std::string summary() const;
};

/// Returns all rules in the order of their ids.
std::span<const Rule> allRules();
inline const Rule &ruleOf(RuleId id) {
  return allRules()[static_cast<size_t>(id)];
}
inline std::string nameOf(RuleId id) { return std::string(ruleOf(id).name); }

/// Returns the rule with this name, or null if there is none.
const Rule *findRule(std::string_view name);
/// Fails unless a rule has this name. The error suggests the nearest name.
llvm::Error checkRuleName(std::string_view name);

RuleSet rulesWhere(llvm::function_ref<bool(const Rule &)> holds);
inline RuleSet defaultRules() {
  return rulesWhere(std::mem_fn(&Rule::isOnByDefault));
}

} // namespace slicewise
