#pragma once

#include "commands/audit/ChunkChange.h"

namespace slicewise::commands {

/// What a call of FileCheck makes of a function that the passes change.
enum class CheckStrength : std::uint8_t {
  /// The checks fail without the change, or it is not known that they pass.
  Enough,
  /// Some of the checks match in the function, and all pass without the change.
  Weak,
  /// No check matches in the function.
  Absent,
};

/// Returns the strength of the checks for each changed function of the chunks,
/// unless that is `Enough`.
std::map<const ChunkChange::Function *, CheckStrength>
findWeakChecks(std::string_view test, const text::FileCheckCall &call,
               llvm::ArrayRef<ChunkChange> chunks);

} // namespace slicewise::commands
