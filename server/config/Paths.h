#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace slicewise {

/// Without `.` and `..`. Links are not resolved.
std::string absolutePath(llvm::StringRef relative);
/// Relative to the absolute `folder`.
std::string pathFrom(const std::string &folder, const std::string &path);
/// Relative if it is under the working folder, and otherwise absolute.
std::string pathInProject(const std::string &path);

} // namespace slicewise
