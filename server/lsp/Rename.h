#pragma once

#include "lsp/OpenFile.h"

namespace slicewise::lsp {

json::Value renameRangeAt(OpenFile &file, const PlaceParams &params);
/// Answers once a worker has confirmed the edits.
void renameAt(OpenFile &file, const PlaceParams &params, const Answer &answer);

} // namespace slicewise::lsp
