#pragma once

#include "mlir/IR/PatternMatch.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace slicewise {

/// MLIR's own folds and canonicalization patterns, one step at a time. They may
/// crash or be wrong, so only a dry run calls them.
class Upstream {
public:
  static mlir::LogicalResult fold(mlir::Operation *op,
                                  mlir::PatternRewriter &rewriter);

  /// Applies the first of the op's patterns that matches and has `namePart` in
  /// its C++ name.
  mlir::LogicalResult applyPattern(mlir::Operation *op,
                                   llvm::StringRef namePart,
                                   mlir::PatternRewriter &rewriter);

private:
  llvm::DenseMap<mlir::OperationName, mlir::FrozenRewritePatternSet> patterns;
};

} // namespace slicewise
