#pragma once

#include "text/passlog/KnownSymbols.h"

namespace slicewise::text {

/// Narrows down which of several symbols of one name a dump shows without its
/// container. Outlining gives all kernels of a function the same name, and
/// copies their callees. The candidates are in the order of the text, and one
/// is left only if the match is sure.
std::vector<KnownSymbol *>
narrowDownNamesakes(std::vector<KnownSymbol *> candidates,
                    const Definition &shown, const DumpHeader &header);

} // namespace slicewise::text
