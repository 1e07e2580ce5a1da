#include "document/Policy.h"

#include "checker/Checks.h"
#include "diagnostics/Suppressions.h"
#include "lit/Announcements.h"
#include "lit/RunLines.h"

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
  // These cost nothing, and upgrades, suppressions and expectations go by them.
  rules.insert({RuleId::Syntax, RuleId::NotAnalyzed, RuleId::LegacySyntax,
                RuleId::UnknownDialect});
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
                                   const LitTest &test,
                                   llvm::ArrayRef<ChunkDiagnosis> diagnoses,
                                   bool areComplete) const {
  sortByPlace(findings);
  dropAnnouncedErrors(findings, test, diagnoses);
  std::set<std::string> dialectNotes;
  std::erase_if(findings, [&](const Finding &finding) {
    return finding.rule == RuleId::UnknownDialect &&
           !dialectNotes.insert(finding.message).second;
  });
  for (Finding &finding : findings)
    if (finding.rule != RuleId::LegacySyntax && hasExpectation(test, finding))
      finding.fixes.clear();

  Suppressions suppressions(test.source);
  std::set<Span> used;
  auto isSuppressed = [&](const Finding &finding) {
    std::vector<Span> names = suppressions.namesCovering(finding);
    used.insert(names.begin(), names.end());
    return !names.empty();
  };
  std::erase_if(findings, isSuppressed);
  if (areComplete) {
    bool isAllRead = llvm::none_of(findings, [](const Finding &finding) {
      return finding.rule == RuleId::Syntax ||
             finding.rule == RuleId::NotAnalyzed;
    });
    RuleSet judged = judgedRules(reported);
    for (const Rule &rule : allRules()) {
      std::vector<Finding> ofRule;
      if (CheckOfFile *check = checkOf<CheckOfFile>(rule.id);
          check && judged.contains(rule.id))
        check({test.source, test, diagnoses, isAllRead, judged, used}, ofRule);
      llvm::copy_if(ofRule, std::back_inserter(findings),
                    std::not_fn(isSuppressed));
      if (!ofRule.empty())
        sortByPlace(findings);
    }
  }

  std::erase_if(findings, [&](const Finding &finding) {
    return !reported.contains(finding.rule);
  });
  // A test seldom cares what its buffers hold.
  std::optional<bool> isTest;
  for (Finding &finding : findings) {
    if (finding.rule == RuleId::UninitializedRead) {
      isTest = isTest ? *isTest : isLitTest(test.source.text());
      finding.severity = *isTest ? Severity::Info : finding.severity;
    }
    if (auto level = severities.find(finding.rule); level != severities.end())
      finding.severity = level->second;
  }
  return findings;
}

} // namespace slicewise
