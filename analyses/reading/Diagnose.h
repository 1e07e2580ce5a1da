#pragma once

#include "lit/Diagnosis.h"
#include "reading/ParsedUnit.h"

namespace slicewise {

/// Parses and verifies a chunk as mlir-opt does, with no recovery.
Diagnosis diagnose(mlir::MLIRContext &context, const ParsedUnit &chunk,
                   bool allowsUnregisteredDialects);

} // namespace slicewise
