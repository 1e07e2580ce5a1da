#pragma once

#include "lsp/OpenFile.h"

namespace slicewise::lsp {

json::Value documentSymbolsOf(OpenFile &file, const PlaceParams &params);
/// Those whose names hold the query, in any case.
void addWorkspaceSymbols(OpenFile &file, llvm::StringRef query,
                         json::Array &symbols);

} // namespace slicewise::lsp
