#pragma once

// The builtin words of MLIR's syntax.

#include "ide/Completion.h"

namespace slicewise {

/// An integer type may have any width, so one that is `typed` is among them.
std::vector<Suggestion> builtinTypes(llvm::StringRef typed);
/// Those that a `tensor`, `memref`, `vector` or `complex` may hold.
std::vector<Suggestion> elementTypes(llvm::StringRef container,
                                     llvm::StringRef typed);
std::vector<Suggestion> builtinAttributes();
std::vector<Suggestion> memRefLayouts();
std::vector<Suggestion> constantValues();

} // namespace slicewise
