#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace slicewise {

/// Relative to the absolute `folder`.
std::string pathFrom(const std::string &folder, const std::string &path);
/// Relative if it is under the working folder, and otherwise absolute.
std::string pathInProject(const std::string &path);

llvm::Expected<std::string> readFile(const std::string &path);

/// Replaces all of the file's content or none, and keeps its mode and owner and
/// the links to it. Refuses if the file is read-only or no longer holds `old`.
llvm::Error replaceFile(const std::string &path, std::string_view old,
                        std::string_view content);

} // namespace slicewise
