#pragma once

#include "lint/Check.h"

namespace slicewise {

struct TestOptions {
  std::vector<std::string> paths;
  std::vector<std::string> toolFolders;
};

/// `slicewise test`
ExitStatus runTests(const TestOptions &options);

} // namespace slicewise
