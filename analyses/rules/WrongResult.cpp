#include "rules/support/Checks.h"

namespace slicewise::rules {

void checkWrongResult(const AuditFacts &facts, std::vector<Finding> &sink) {
  if (facts.difference.empty())
    return;
  Finding &finding = sink.emplace_back(Finding{
      RuleId::WrongResult, Severity::Warning,
      "the test's passes break @" + facts.name + ": " + facts.difference,
      facts.span, facts.span, facts.notes});
  finding.notes.push_back({"this line runs the passes", facts.runLine});
}

} // namespace slicewise::rules
