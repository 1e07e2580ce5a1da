#include "rules/Wording.h"

#include "llvm/Support/FormatVariadic.h"

namespace slicewise {

Note noteOnShape(const SourceMap &map, mlir::Value origin,
                 mlir::Operation *user) {
  return {llvm::formatv("{0} is defined here as {1}", map.nameOf(origin),
                        map.spell(origin.getType(), user)),
          map.definitionSpan(origin)};
}

} // namespace slicewise
