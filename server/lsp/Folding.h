#pragma once

#include "lsp/OpenFile.h"

namespace slicewise::lsp {

/// Of regions, and of the dumps of passes.
json::Value foldingRangesOf(OpenFile &file, const PlaceParams &params);

} // namespace slicewise::lsp
