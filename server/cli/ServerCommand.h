#pragma once

#include "lsp/Channel.h"
#include "lsp/Server.h"

#include <CLI/CLI.hpp>

namespace slicewise {

CLI::App &addServer(CLI::App &program, lsp::ServerOptions &options,
                    lsp::Channel &channel);

} // namespace slicewise
