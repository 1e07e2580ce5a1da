#pragma once

#include "text/syntax/Statements.h"

#include <optional>
#include <set>

namespace slicewise::text {

/// Returns the pieces of a long function that do not repeat an earlier one.
/// Names, locations and the data of constants do not count as a difference.
/// Returns nothing if those pieces make up much of the function.
std::optional<std::set<size_t>> distinctStatements(const Statements &tree,
                                                   size_t function);

} // namespace slicewise::text
