#pragma once

#include "commands/check/Check.h"

#include <CLI/CLI.hpp>

namespace slicewise::cli {

CLI::App &addCheck(CLI::App &program, commands::CheckOptions &options);
CLI::App &addUpgrade(CLI::App &program, commands::CheckOptions &options);
/// Adds the options for the format of a report, and for what it leaves out.
void addReportOptions(CLI::App &command, commands::CheckOptions &options);
void addSearchOptions(CLI::App &command, commands::CheckOptions &options);
void addVerifierOptions(CLI::App &command, verifier::VerifierOptions &options);

} // namespace slicewise::cli
