#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace slicewise {

inline constexpr std::string_view standardInputPath = "-";

/// The .mlir and .mlirbc files under a folder, or the path itself if it is
/// none. A folder that cannot be listed goes to `complain`, and the search goes
/// on.
std::vector<std::string>
findFiles(const std::string &path,
          llvm::function_ref<void(llvm::Error)> complain);

llvm::Expected<std::string> readFile(const std::string &path);

/// Replaces all of the file's content or none, and keeps its mode and owner and
/// the links to it. Refuses if the file is read-only or no longer holds `old`.
llvm::Error replaceFile(const std::string &path, std::string_view old,
                        std::string_view content);

} // namespace slicewise
