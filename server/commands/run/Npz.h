#pragma once

#include "api/RunRequests.h"

#include "llvm/Support/Error.h"

namespace slicewise::commands {

/// Reads a .npz file, or a .npy file as one array without a name.
llvm::Expected<std::vector<api::NamedArray>>
readArrays(const std::string &path);
/// Writes a .npz file. It writes nothing if some value could not be saved.
llvm::Error writeArrays(const std::string &path, const api::SavedArrays &saved);

} // namespace slicewise::commands
