#pragma once

// These functions inspect two versions of a program, without running them, to
// decide how far a difference between their runs can be trusted.

#include "execution/translate/Program.h"

namespace slicewise::execution {

/// Explains why a difference between the runs may only come from ops whose
/// meaning is unknown. Returns an empty string if there is no such reason.
std::string doubtAbout(const Program &before, const Program &after);

/// Whether a pass may know that the opaque ops leave their buffers alone.
bool mayKnowOfWrites(const Program &before, const Program &after);

/// Chooses the rules for running the version before at higher precision (see
/// WideFloat.h). Returns nullopt if it has no op that rounds.
std::optional<WideRules> wideRulesFor(const Program &before,
                                      const Program &after);

} // namespace slicewise::execution
