#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace slicewise::lsp {

/// A hover without its marks: fences, backticks, and the line under a table's
/// head. The code between them stays as it is.
std::string plainTextOf(llvm::StringRef markdown);

} // namespace slicewise::lsp
