#pragma once

#include "reading/SourceMap.h"
#include "text/Plural.h"

namespace slicewise {

/// Points at the definition whose type gives a dimension its extent.
Note noteOnShape(const SourceMap &map, mlir::Value origin,
                 mlir::Operation *user);

} // namespace slicewise
