#pragma once

#include "reading/ParsedUnit.h"

namespace slicewise {

/// Whether a verifier's complaint may only be due to what could not be read, or
/// is not in the file: a stand-in around the op, beside it or behind its
/// operands, or a foreign type or attribute.
bool mayFollowFromStandIn(mlir::Operation *op, llvm::StringRef message,
                          const ParsedUnit &unit);

/// The same for a complaint about the symbols that the op names.
bool mayNameUnseenSymbol(mlir::Operation *op, const ParsedUnit &unit);

} // namespace slicewise
