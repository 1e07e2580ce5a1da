#include "rewriting/Upstream.h"

#include "mlir/Rewrite/PatternApplicator.h"

using namespace mlir;

namespace slicewise {

LogicalResult Upstream::fold(Operation *op, PatternRewriter &rewriter) {
  SmallVector<Value> replacements;
  rewriter.setInsertionPoint(op);
  if (failed(rewriter.tryFold(op, replacements)))
    return failure();
  if (!replacements.empty())
    rewriter.replaceOp(op, replacements);
  return success();
}

LogicalResult Upstream::applyPattern(Operation *op, StringRef namePart,
                                     PatternRewriter &rewriter) {
  auto [entry, isNew] = patterns.try_emplace(op->getName());
  if (isNew) {
    RewritePatternSet set(op->getContext());
    op->getName().getCanonicalizationPatterns(set, op->getContext());
    entry->second = std::move(set);
  }
  PatternApplicator applicator(entry->second);
  applicator.applyDefaultCostModel();
  return applicator.matchAndRewrite(op, rewriter, [&](const Pattern &pattern) {
    return pattern.getDebugName().contains(namePart);
  });
}

} // namespace slicewise
