#pragma once

#include "lsp/OpenFile.h"

namespace slicewise::lsp {

/// Answers `slicewise/previewCanonicalization`, or fails if the text changes
/// first.
void previewAt(OpenFile &file, const PlaceParams &params, const Answer &answer);

} // namespace slicewise::lsp
