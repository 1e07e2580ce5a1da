#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace slicewise {

llvm::Expected<std::string> readFile(const std::string &path);

} // namespace slicewise
