#pragma once

#include "commands/audit/AuditCommand.h"
#include "commands/lit/UpdateCommand.h"

#include <CLI/CLI.hpp>

namespace slicewise::cli {

CLI::App &addTest(CLI::App &app, commands::TestOptions &options);
CLI::App &addUpdateChecks(CLI::App &app, commands::UpdateOptions &options);
CLI::App &addAudit(CLI::App &app, commands::AuditOptions &options);

} // namespace slicewise::cli
