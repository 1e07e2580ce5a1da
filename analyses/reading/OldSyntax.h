#pragma once

#include "text/Edit.h"
#include "text/Syntax.h"

namespace slicewise {

/// Sorted edits that turn the spellings of MLIR since 2020 into those of 22.
std::vector<Edit> upgradeOldSyntax(const Syntax &syntax);

/// Whether a text that MLIR 22 parses might still be old.
bool mayHideOldSyntax(const Tokens &tokens);

} // namespace slicewise
