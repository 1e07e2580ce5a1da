#include "engine/RuleSelection.h"

#include "rules/Rule.h"
#include "text/Lines.h"
#include "text/Nearest.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {

RuleSet defaultRules() {
  RuleSet rules;
  for (const Rule &rule : allRules())
    if (rule.isOnByDefault)
      rules.emplace(rule.name);
  return rules;
}

RuleSet RuleSelection::appliedTo(RuleSet rules) const {
  if (select)
    rules = {select->begin(), select->end()};
  rules.insert(extendSelect.begin(), extendSelect.end());
  for (const std::string &name : ignore)
    rules.erase(name);
  return rules;
}

static bool isLitTest(std::string_view text) {
  for (size_t at = text.find("RUN:"); at != std::string_view::npos;
       at = text.find("RUN:", at + 1))
    if (Span{startOfLine(text, at), at}.of(text).find("//") !=
        std::string_view::npos)
      return true;
  return false;
}

RuleSet RuleSelection::fixedIn(std::string_view text, RuleSet reported) const {
  // In a test, the redundant op is usually the point. And a project may be on
  // an old MLIR on purpose.
  bool isTest = isLitTest(text);
  std::erase_if(reported, [&](const std::string &name) {
    return (name == "legacy-syntax" ||
            (isTest && findRule(name)->level == Severity::Hint)) &&
           (!select || !llvm::is_contained(*select, name));
  });
  return reported;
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

} // namespace slicewise
