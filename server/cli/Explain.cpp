#include "cli/Explain.h"

#include "rules/Rule.h"

#include "llvm/Support/FormatVariadic.h"

namespace slicewise {

ExitStatus runExplain(const std::string &ruleName) {
  if (ruleName.empty()) {
    for (const Rule &rule : allRules())
      llvm::outs() << llvm::formatv("{0,-24} {1,-10} {2}\n", rule.name,
                                    std::string(nameOf(rule.level)) +
                                        (rule.isOnByDefault ? "" : ", off"),
                                    rule.summary());
    return ExitClean;
  }
  if (llvm::Error error = checkRuleName(ruleName)) {
    printError(std::move(error));
    return ExitFailure;
  }
  llvm::outs() << findRule(ruleName)->page();
  return ExitClean;
}

} // namespace slicewise
