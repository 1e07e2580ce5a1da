#pragma once

#include "commands/blame/Blame.h"
#include "commands/blame/Logs.h"

namespace slicewise::commands {

/// Returns the first argument that names a file and is not the value of a flag
/// such as `-o`, or `command.end()` if there is none.
std::vector<std::string>::const_iterator
inputOf(const std::vector<std::string> &command);

/// Gives `blame` the input of a tool, if that can be read.
void addInputOf(const std::vector<std::string> &command, Blame &blame,
                workers::Engine &engine);

/// Runs a tool with those of the dump flags that it accepts. Returns the status
/// from `Process::wait`, `killedStatus` if the tool did not end, or 0 if `take`
/// wanted no more dumps.
llvm::Expected<int> runWithDumps(const std::vector<std::string> &command,
                                 DumpSink take, NoiseSink takeNoise);

} // namespace slicewise::commands
