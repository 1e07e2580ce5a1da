#pragma once

// What only MLIR can tell an editor, and so runs in a worker.

#include "units/Units.h"

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace slicewise {

class ParsedUnit;

/// Markdown about the op, value, block or alias at the offset; or nothing.
std::string hoverAt(const ParsedUnit &parsed, size_t offset);

/// The ops of the dialect before a dot, or else the dialects and the ops that a
/// function's body may name without one.
std::vector<std::string> opsStartingLike(mlir::MLIRContext &context,
                                         std::string_view typed);

/// The types that a slice can have, whose result type is still to be written in
/// `typed`: with its unit dimensions, and without.
std::vector<std::string> resultTypesAt(mlir::MLIRContext &context,
                                       const Unit &unit, Span typed);

} // namespace slicewise
