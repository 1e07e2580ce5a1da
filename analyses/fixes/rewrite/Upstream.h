#pragma once

#include "fixes/rewrite/WindowMemo.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"
#include "mlir/Rewrite/PatternApplicator.h"

#include <map>

namespace slicewise::fixes {

/// Applies MLIR's own folds and canonicalization patterns, one step at a time.
/// They may crash or be wrong, so they are only run on clones.
class Upstream {
public:
  static mlir::LogicalResult fold(mlir::Operation *op,
                                  mlir::PatternRewriter &rewriter);

  /// Applies the first pattern that matches and has `namePart` in its C++ name,
  /// and returns its short name, or nothing if none matches. Only the dialects
  /// in the op's function supply patterns, so the result does not depend on
  /// what else the context has loaded.
  std::optional<std::string> applyPattern(mlir::Operation *op,
                                          llvm::StringRef namePart,
                                          mlir::PatternRewriter &rewriter);

  /// Applies the op's fold, or else a pattern, as the canonicalizer would.
  /// Returns its name, or nothing if none applies.
  std::optional<std::string> step(mlir::Operation *op,
                                  mlir::PatternRewriter &rewriter);

  WindowMemo memo;

private:
  struct Patterns {
    explicit Patterns(mlir::Dialect &dialect);

    mlir::FrozenRewritePatternSet set;
    mlir::PatternApplicator applicator{set};
  };

  std::map<mlir::Dialect *, Patterns> patterns;
};

} // namespace slicewise::fixes
