#pragma once

#include "lsp/OpenFile.h"

namespace slicewise::lsp {

/// The server's types and modifiers that the client knows.
json::Value semanticTokenLegend(const InitializeParams &client);
json::Value semanticTokensOf(OpenFile &file, const PlaceParams &params);

} // namespace slicewise::lsp
