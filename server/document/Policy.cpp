#include "document/Policy.h"

#include "checker/Checks.h"
#include "diagnostics/Suppressions.h"
#include "lit/Expectations.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace slicewise {

/// Those whose suppressions can be told to be unused.
static RuleSet judgedRules(const RuleSet &reported) {
  // On its own, that rule would have nothing to go by.
  return reported.size() == 1 && reported.contains(RuleId::UnusedIgnore)
             ? defaultRules()
             : reported;
}

RuleSet Policy::analyzed() const {
  RuleSet rules = judgedRules(reported);
  // These cost nothing, and an upgrade or an unused suppression goes by them.
  rules.insert({RuleId::Syntax, RuleId::NotAnalyzed, RuleId::LegacySyntax});
  // An ignored hint must not come back under the name of the most general one.
  if (rules.contains(RuleId::Canonicalize))
    for (const Rule &rule : allRules())
      if (rule.level == Severity::Hint && rule.isOnByDefault() &&
          ignored.contains(rule.id))
        rules.insert(rule.id);
  return rules;
}

static void sortByPlace(std::vector<Finding> &findings) {
  llvm::stable_sort(findings, [](const Finding &a, const Finding &b) {
    return std::tie(a.span.begin, a.severity) <
           std::tie(b.span.begin, b.severity);
  });
}

std::vector<Finding> Policy::apply(std::vector<Finding> findings,
                                   const SourceText &source,
                                   bool areComplete) const {
  sortByPlace(findings);
  Expectations expectations(source);
  std::set<std::string> dialectNotes;
  std::erase_if(findings, [&](const Finding &finding) {
    return finding.rule == RuleId::UnknownDialect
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
        return finding.rule == RuleId::Syntax ||
               finding.rule == RuleId::NotAnalyzed;
      })) {
    RuleSet judged = judgedRules(reported);
    std::vector<Finding> ofFile;
    for (const Rule &rule : allRules())
      if (CheckOfFile *check = checkOf<CheckOfFile>(rule.id))
        check({source, judged, used}, ofFile);
    llvm::copy_if(ofFile, std::back_inserter(findings),
                  std::not_fn(isSuppressed));
    if (!ofFile.empty())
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
