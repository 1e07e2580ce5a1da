#pragma once

#include "config/Configuration.h"

namespace slicewise {

/// An error names the line and column, and for a misspelt name the nearest one.
llvm::Expected<Configuration> readConfiguration(const std::string &path);

} // namespace slicewise
