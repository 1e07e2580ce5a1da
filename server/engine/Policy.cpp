#include "engine/Policy.h"

#include "engine/RuleSelection.h"
#include "rules/Rule.h"
#include "text/Expectations.h"
#include "text/Suppressions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace slicewise {

static constexpr std::string_view unusedIgnore = "unused-ignore";

/// Those whose suppressions can be told to be unused.
static RuleSet judgedRules(const RuleSet &reported) {
  // On its own, that rule would have nothing to go by.
  return reported.size() == 1 && reported.contains(unusedIgnore)
             ? defaultRules()
             : reported;
}

RuleSet Policy::analyzed() const {
  RuleSet rules = judgedRules(reported);
  // These cost nothing, and an upgrade or an unused suppression goes by them.
  rules.insert({"syntax", "not-analyzed", "legacy-syntax"});
  // An ignored hint must not come back under the name of the most general one.
  if (rules.contains("canonicalize"))
    for (const Rule &rule : allRules())
      if (rule.level == Severity::Hint && rule.isOnByDefault &&
          ignored.contains(rule.name))
        rules.emplace(rule.name);
  return rules;
}

static Finding unusedFinding(const Suppression &suppression,
                             std::string message) {
  return {std::string(unusedIgnore), Severity::Hint, std::move(message),
          suppression.comment, suppression.comment};
}

static void addUnused(const Suppressions &suppressions,
                      const std::set<Span> &used, const RuleSet &judged,
                      std::string_view text, std::vector<Finding> &findings) {
  for (const Suppression &suppression : suppressions.all()) {
    std::vector<Span> idle;
    std::vector<std::string_view> idleNames;
    for (Span name : suppression.rules) {
      // A misspelt name stays, since it shows what the author meant.
      if (llvm::Error error = checkRuleName(name.of(text))) {
        findings.push_back(
            unusedFinding(suppression, llvm::toString(std::move(error))));
        findings.back().span = name;
      } else if (!used.contains(name) && judged.contains(name.of(text)) &&
                 name.of(text) != unusedIgnore) {
        idle.push_back(name);
        idleNames.push_back(name.of(text));
      }
    }
    if (suppression.rules.empty())
      findings.push_back(
          unusedFinding(suppression, "this suppression names no rule"));
    if (idle.empty())
      continue;
    findings.push_back(unusedFinding(
        suppression, "there is no finding of " + llvm::join(idleNames, ", ") +
                         (suppression.isFileWide ? " in this file" : " here") +
                         " to suppress"));
    findings.back().fixes.push_back(
        {"Remove unused suppression",
         /*safe=*/true,
         {suppressions.editToRemove(suppression, idle)}});
  }
}

static void sortByPlace(std::vector<Finding> &findings) {
  llvm::stable_sort(findings, [](const Finding &a, const Finding &b) {
    return std::tie(a.span.begin, a.severity) <
           std::tie(b.span.begin, b.severity);
  });
}

std::vector<Finding> Policy::apply(std::vector<Finding> findings,
                                   const IndexedText &source,
                                   bool areComplete) const {
  sortByPlace(findings);
  Expectations expectations(source);
  std::set<std::string> dialectNotes;
  std::erase_if(findings, [&](const Finding &finding) {
    return finding.rule == "unknown-dialect"
               ? !dialectNotes.insert(finding.message).second
               : expectations.announce(finding);
  });

  Suppressions suppressions(source);
  std::set<Span> used;
  auto isSuppressed = [&](const Finding &finding) {
    std::vector<Span> names = suppressions.namesCovering(finding);
    used.insert(names.begin(), names.end());
    return !names.empty();
  };
  std::erase_if(findings, isSuppressed);
  // What could not be read may hold the finding that a comment is there for.
  if (areComplete && llvm::none_of(findings, [](const Finding &finding) {
        return finding.rule == "syntax" || finding.rule == "not-analyzed";
      })) {
    std::vector<Finding> unused;
    addUnused(suppressions, used, judgedRules(reported), source.text(), unused);
    llvm::copy_if(unused, std::back_inserter(findings),
                  std::not_fn(isSuppressed));
    if (!unused.empty())
      sortByPlace(findings);
  }

  std::erase_if(findings, [&](const Finding &finding) {
    return !reported.contains(finding.rule);
  });
  for (Finding &finding : findings)
    if (auto level = severities.find(finding.rule); level != severities.end())
      finding.severity = level->second;
  return findings;
}

} // namespace slicewise
