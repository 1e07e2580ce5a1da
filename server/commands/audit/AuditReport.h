#pragma once

#include "commands/audit/TestAudit.h"
#include "report/Reports.h"

namespace slicewise::commands {

/// Returns the findings of a test, without their fingerprints.
std::vector<Finding> findingsOf(const AuditedTest &test);

void writeAuditAsJson(llvm::ArrayRef<AuditedTest> tests,
                      llvm::raw_ostream &out);

/// Lists what could not be judged. Undecided functions are listed only with
/// `listsFunctions`.
void writeUndecided(llvm::ArrayRef<AuditedTest> tests, bool listsFunctions,
                    llvm::raw_ostream &out);

std::string summaryOfAudit(llvm::ArrayRef<AuditedTest> tests);

} // namespace slicewise::commands
