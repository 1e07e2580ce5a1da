#include "ide/RenameCheck.h"

namespace slicewise {

llvm::Error checkRename(mlir::MLIRContext &context, const ParsedUnit &before,
                        const std::vector<Edit> &edits) {
  Unit renamed = before.unit().edited(edits);
  ParsedUnit after(context, renamed);
  if (after.syntaxErrors().size() > before.syntaxErrors().size())
    return llvm::createStringError(after.syntaxErrors().back().message);
  return llvm::Error::success();
}

} // namespace slicewise
