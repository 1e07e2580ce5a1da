#include "rules/support/Checks.h"

namespace slicewise::rules {

void checkPassesUnchanged(const AuditFacts &facts, std::vector<Finding> &sink) {
  if (facts.passesUnchanged)
    sink.push_back({RuleId::PassesUnchanged,
                    Severity::Warning,
                    "the test's passes change @" + facts.name +
                        ", but its checks would also pass if they did not",
                    facts.span,
                    facts.span,
                    {{"this line runs the passes", facts.runLine}}});
}

} // namespace slicewise::rules
