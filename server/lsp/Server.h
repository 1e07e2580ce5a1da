#pragma once

#include "engine/Engine.h"

namespace slicewise::lsp {

/// Speaks LSP on standard input and output until the client says `exit` or goes
/// away. Returns the exit status that the protocol asks for.
int runServer(Engine &engine);

} // namespace slicewise::lsp
