#pragma once

#include "reading/SourceMap.h"
#include "text/Units.h"

namespace slicewise {

/// A unit as IR, which need not verify. The unit must outlive it.
class ParsedUnit {
public:
  ParsedUnit(mlir::MLIRContext &context, const Unit &unit);

  const Unit &unit() const { return source; }
  const SourceMap &map() const { return sourceMap; }
  /// Null if nothing could be read.
  mlir::ModuleOp module() const { return parse->module(); }
  /// Those in the text that the unit owns.
  const std::vector<Problem> &syntaxErrors() const { return errors; }
  /// The ops that the unit answers for, in the order of the text.
  llvm::ArrayRef<mlir::Operation *> ownedOps() const { return owned; }

private:
  const Unit &source;
  std::vector<Problem> errors;
  std::unique_ptr<Parse> parse;
  SourceMap sourceMap;
  std::vector<mlir::Operation *> owned;
};

} // namespace slicewise
