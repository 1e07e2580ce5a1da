#pragma once

#include "api/RunOutputs.h"
#include "rules/support/Progress.h"

namespace slicewise::api {

/// Holds the outputs against the arrays of `--expect`. Fails if an array has no
/// output or another type, or if a .npz file lacks a result.
llvm::Error checkExpectations(llvm::ArrayRef<RunOutput> outputs,
                              const RunRequest &request,
                              rules::Progress &progress, RunResult &result);

} // namespace slicewise::api
