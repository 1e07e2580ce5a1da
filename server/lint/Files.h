#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace slicewise {

/// Relative to the absolute `folder`.
std::string pathFrom(const std::string &folder, const std::string &path);
/// Relative if it is under the working folder, and otherwise absolute.
std::string pathInProject(const std::string &path);

llvm::Expected<std::string> readFile(const std::string &path);

} // namespace slicewise
