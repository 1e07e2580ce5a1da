#pragma once

// From a name to its definition and its uses. The tree alone answers, at once.

#include "lsp/OpenFile.h"

namespace slicewise::lsp {

json::Value definitionAt(OpenFile &file, const PlaceParams &params);
json::Value referencesAt(OpenFile &file, const PlaceParams &params);
json::Value highlightsAt(OpenFile &file, const PlaceParams &params);

} // namespace slicewise::lsp
