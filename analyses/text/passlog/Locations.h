#pragma once

#include "text/syntax/Aliases.h"

#include <string>

namespace slicewise::text {

/// Returns a position such as "a.mlir:3:8" if the statement at the offset has a
/// `loc(...)` that names a file, or else an empty string.
std::string sourceLocationAt(std::string_view text, size_t offset);
std::string sourceLocationAt(const SyntaxTree &syntax, const Aliases &aliases,
                             size_t offset);

} // namespace slicewise::text
