#pragma once

#include "testing/TestCommand.h"
#include "updating/Update.h"

namespace slicewise {

struct UpdateOptions : TestOptions {
  UpdateScope scope;
  /// Where the result goes, in place of the test itself.
  std::string output;
};

/// `slicewise update-checks`
ExitStatus runUpdates(const UpdateOptions &options);

} // namespace slicewise
