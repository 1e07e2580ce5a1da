#pragma once

#include "lsp/PendingRequests.h"

namespace slicewise::lsp {

/// One over each function that may be run.
json::Value runLensesOf(OpenFile &file, const PlaceParams &params);
void runFunctionOf(OpenFile &file, const RunParams &params, Engine &engine,
                   const Task &task);
/// The document is the version after.
void compareFunctionsOf(OpenFile &file, const RunParams &params, Engine &engine,
                        const Task &task);

} // namespace slicewise::lsp
