#include "diagnostics/Rule.h"

#include "diagnostics/Manual.h"
#include "support/Nearest.h"

#include <algorithm>

namespace slicewise {

using enum RuleTraits;

static constexpr Rule rules[] = {
#define RULE(Id, name, Level, Subject, Traits)                                 \
  {RuleId::Id, name, Severity::Level, RuleSubject::Subject, Traits},
#include "diagnostics/Rules.def"
};

std::span<const Rule> allRules() { return rules; }

const Rule *findRule(std::string_view name) {
  const Rule *rule = std::ranges::find(rules, name, &Rule::name);
  return rule == std::end(rules) ? nullptr : rule;
}

llvm::Error checkRuleName(std::string_view name) {
  if (findRule(name))
    return llvm::Error::success();
  NearestName nearest(name, /*mostEdits=*/name.size() / 2 + 1);
  for (const Rule &rule : allRules())
    nearest.consider(rule.name);
  std::string advice = nearest.name().empty()
                           ? "`slicewise explain` lists the rules"
                           : "did you mean '" + nearest.name() + "'?";
  return llvm::createStringError("unknown rule '" + std::string(name) + "'; " +
                                 advice);
}

RuleSet rulesWhere(llvm::function_ref<bool(const Rule &)> holds) {
  RuleSet chosen;
  for (const Rule &rule : rules)
    if (holds(rule))
      chosen.insert(rule.id);
  return chosen;
}

std::string Rule::summary() const {
  llvm::StringRef page = markdownOf(name);
  std::string paragraph = page.split("\n\n").second.split("\n\n").first.str();
  std::ranges::replace(paragraph, '\n', ' ');
  return paragraph;
}

} // namespace slicewise
