#pragma once

#include "lsp/Protocol.h"

namespace slicewise::lsp {

/// What the server offers, in the forms that this client understands.
json::Value capabilitiesFor(const InitializeParams &client);

} // namespace slicewise::lsp
