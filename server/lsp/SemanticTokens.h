#pragma once

#include "lsp/Backlog.h"
#include "lsp/OpenFile.h"

namespace slicewise::lsp {

/// The server's types and modifiers that the client knows.
json::Value semanticTokenLegend(const InitializeParams &client);
/// Of the range, or else of the file; as a delta if the client has the last.
Walk semanticTokensOf(OpenFile &file, const PlaceParams &params);

} // namespace slicewise::lsp
