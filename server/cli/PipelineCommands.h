#pragma once

#include "commands/blame/BlameCommand.h"
#include "commands/compare/Compare.h"
#include "commands/reduce/Reduce.h"
#include "commands/run/Run.h"

#include <CLI/CLI.hpp>

namespace slicewise::cli {

void addLowering(CLI::App &command, std::string &lowering);
/// Adds the options that say how any function is run.
void addExecutionOptions(CLI::App &command, commands::RunningOptions &options,
                         double budget);
void addComparingOptions(CLI::App &command, commands::RunningOptions &options);

CLI::App &addRun(CLI::App &app, commands::RunOptions &options);
CLI::App &addCompare(CLI::App &app, commands::CompareOptions &options);
CLI::App &addBlame(CLI::App &app, commands::BlameOptions &options);
CLI::App &addReduce(CLI::App &app, commands::ReduceOptions &options);

} // namespace slicewise::cli
