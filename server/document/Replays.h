#pragma once

#include "api/RunRequests.h"

namespace slicewise::document {

std::string quotedForShell(llvm::StringRef word);

/// Returns the shell command that repeats a run on the file at `path`. It
/// includes `--budget` only if the budget exceeds the default of `run`.
std::string replayCommand(const api::Replay &replay, std::string_view path,
                          double budget);

/// Describes an input, as in "(3 : index, tensor<4xf32>), seed 1".
std::string describeInput(const api::Replay &input);

} // namespace slicewise::document
