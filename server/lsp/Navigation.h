#pragma once

// The requests that the text alone answers, at once.

#include "lsp/OpenFile.h"

namespace slicewise::lsp {

json::Value definitionAt(OpenFile &file, const PlaceParams &params);
json::Value referencesAt(OpenFile &file, const PlaceParams &params);
json::Value highlightsAt(OpenFile &file, const PlaceParams &params);
json::Value renameRangeAt(OpenFile &file, const PlaceParams &params);
llvm::Expected<json::Value> renameAt(OpenFile &file, const PlaceParams &params);

json::Value documentSymbolsOf(OpenFile &file, const PlaceParams &params);
json::Value foldingRangesOf(OpenFile &file, const PlaceParams &params);
/// Those whose names hold the query, in any case.
void addWorkspaceSymbols(OpenFile &file, llvm::StringRef query,
                         json::Array &symbols);

} // namespace slicewise::lsp
