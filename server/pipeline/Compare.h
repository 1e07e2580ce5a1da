#pragma once

#include "lint/Check.h"
#include "pipeline/Sources.h"

namespace slicewise {

struct CompareOptions : RunningOptions {
  std::string before;
  std::string after;
};

/// `slicewise compare`
llvm::Expected<ExitStatus> compareFiles(const CompareOptions &options,
                                        Engine &engine);

} // namespace slicewise
