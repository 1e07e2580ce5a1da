#pragma once

#include "api/RuleRunner.h"
#include "execution/inputs/Sampler.h"
#include "support/Limits.h"

#include "llvm/Support/ProgramStack.h"

namespace slicewise::api {

llvm::Expected<RunResult> runFunction(const RunRequest &request,
                                      const WorkerContext &bench);

/// Returns whether a function of the text has an error, a foreign op, or an op
/// that cannot be run.
bool needsLowering(const std::string &content, const WorkerContext &bench);

bool hasForeignOp(const execution::Program &program);

/// Does the work on a stack that is deep enough for the calls of a run.
template <typename Result>
llvm::Expected<Result>
interpreting(llvm::function_ref<llvm::Expected<Result>()> work) {
  std::optional<llvm::Expected<Result>> result;
  llvm::runOnNewStack(limits::runStackBytes, [&] {
    try {
      result.emplace(work());
    } catch (const execution::Fault &limit) {
      result.emplace(llvm::createStringError(limit.message));
    }
  });
  return std::move(*result);
}

/// Converts the budget to steps. The effort's pulse reports progress, so that
/// the worker is not taken to hang, and stops a cancelled run.
execution::Effort effortOf(const RunSettings &settings,
                           rules::Progress &progress);

/// Returns the caveats that a report should give about how a program is run.
std::vector<std::string> remarksOn(const execution::Program &program,
                                   bool listsOpaqueOps = true);

} // namespace slicewise::api
