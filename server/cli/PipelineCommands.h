#pragma once

#include "pipeline/BlameCommand.h"
#include "pipeline/Compare.h"
#include "pipeline/Reduce.h"
#include "pipeline/Run.h"

#include <CLI/CLI.hpp>

namespace slicewise {

CLI::App &addRun(CLI::App &app, RunOptions &options);
CLI::App &addCompare(CLI::App &app, CompareOptions &options);
CLI::App &addBlame(CLI::App &app, BlameOptions &options);
CLI::App &addReduce(CLI::App &app, ReduceOptions &options);

} // namespace slicewise
