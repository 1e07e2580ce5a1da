#pragma once

#include "document/Lowering.h"
#include "lsp/PendingRequests.h"

namespace slicewise::lsp {

/// Returns the code lenses "Run Function" and "Debug" for each function that
/// can be run.
json::Value runLensesOf(OpenFile &file, const PlaceParams &params);
void runFunctionOf(OpenFile &file, const RunParams &params,
                   workers::Engine &engine, document::Lowering &lowering,
                   const Task &task);
/// Compares the functions of `params.before` with those of the document.
void compareFunctionsOf(OpenFile &file, const RunParams &params,
                        workers::Engine &engine, document::Lowering &lowering,
                        const Task &task);

} // namespace slicewise::lsp
