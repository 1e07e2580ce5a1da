#include "rules/support/Canonicalization.h"

#include "parse/DialectTraits.h"
#include "proof/equivalence/Evaluator.h"
#include "proof/symbolic/Known.h"
#include "support/Limits.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace slicewise::rules {

using namespace fixes;
using namespace parse;
using namespace proof;
using namespace text;

bool isSliceLike(Operation *op) {
  return Slice::of(op) ||
         isa_and_nonnull<
             tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp,
             tensor::ReshapeOp, memref::CastOp, memref::CollapseShapeOp,
             memref::ExpandShapeOp, memref::ReshapeOp,
             memref::ReinterpretCastOp, vector::ExtractStridedSliceOp,
             vector::InsertStridedSliceOp, vector::ShapeCastOp>(op);
}

/// Whether the op may be cloned into a window as a producer: it is valid, has
/// no memory effects, and is cheap to clone and print.
static bool fitsInWindow(Operation *op, const Facts &facts, const Sink &sink) {
  StringRef statement = facts.map.statementSpan(op).of(facts.map.text());
  return facts.isWellFormed(op) && !sink.isHazardous(op) &&
         !isa<linalg::IndexOp, RegionBranchOpInterface>(op) &&
         statement.size() <= limits::maxWindowProducerBytes &&
         !statement.contains(elidedConstantName) && isMemoryEffectFree(op);
}

/// Returns the scope of `root` and a few of its producers, preferring the
/// nearest. With `onlyModelled`, it takes only ops that the Evaluator models.
static Scope scopeAround(Operation *root, bool onlyModelled, const Facts &facts,
                         const Sink &sink) {
  llvm::SmallSetVector<Operation *, 16> found;
  SmallVector<std::pair<Operation *, unsigned>> pending{{root, 0}};
  for (size_t next = 0; next < pending.size(); ++next) {
    auto [user, depth] = pending[next];
    for (Value operand : user->getOperands()) {
      Operation *producer = operand.getDefiningOp();
      if (!producer || constantOf(operand) ||
          found.size() >= limits::maxWindowProducers ||
          !fitsInWindow(producer, facts, sink))
        continue;
      bool isModelled = Evaluator::knows(producer);
      if ((isModelled || (!onlyModelled && depth < 2)) &&
          found.insert(producer) && depth + 1 < limits::maxWindowDepth)
        pending.emplace_back(producer, depth + 1);
    }
  }
  return sink.scopeOf(root, found.getArrayRef());
}

/// Whether the scope's window is valid IR. Verifying takes longer than most dry
/// runs, so it is skipped if all ops are valid and require nothing of their
/// surroundings.
static bool canRewrite(const Scope &scope, const Facts &facts) {
  auto visit = [&](Operation *op) {
    return !facts.rejectionOf(op) && dialectHas(DialectTrait::Relocatable, op)
               ? WalkResult::advance()
               : WalkResult::interrupt();
  };
  return llvm::all_of(scope.members(),
                      [&](Operation *member) {
                        return !isa<linalg::IndexOp>(member) &&
                               !member->walk(visit).wasInterrupted();
                      }) ||
         Window(scope).whyInvalid().empty();
}

Canonicalization dryRunCanonicalizer(Operation *op, bool needsFix,
                                     const Facts &facts, Sink &sink) {
  Canonicalization result;
  if (op->hasTrait<OpTrait::IsTerminator>() ||
      op->hasTrait<OpTrait::ConstantLike>() ||
      op->hasTrait<OpTrait::IsIsolatedFromAbove>())
    return result;
  auto upstreamStep = [&](Operation *any, PatternRewriter &rewriter) {
    return sink.upstream.step(any, rewriter);
  };
  Rewrite step = [&](Operation *root, PatternRewriter &rewriter) {
    result.pattern = upstreamStep(root, rewriter).value_or("");
    return success(!result.pattern.empty());
  };
  // A producer that is not modelled can hide a wrong rewrite from the proof, so
  // the first attempt leaves such producers out.
  Scope scope = scopeAround(op, /*onlyModelled=*/true, facts, sink);
  auto matches = [&] {
    if (!canRewrite(scope, facts))
      return false;
    std::optional<std::string> &pattern = sink.upstream.memoOf(scope).pattern;
    if (!pattern) {
      Window window(scope);
      PatternRewriter rewriter(op->getContext());
      pattern = upstreamStep(window.cloneOf(op), rewriter).value_or("");
    }
    result.pattern = *pattern;
    return !pattern->empty();
  };
  auto hazardIn = [&](const Scope &tried) -> std::optional<Hazard> {
    bool &isHarmless = sink.upstream.memoOf(tried).isHarmless;
    if (isHarmless)
      return std::nullopt;
    std::optional<Hazard> hazard = findHazard(tried, facts.map, upstreamStep);
    // The canonicalizer is not to blame if the window was invalid from the
    // start.
    isHarmless = !hazard || !Window(tried).whyInvalid().empty();
    return isHarmless ? std::nullopt : hazard;
  };
  if (!matches()) {
    Scope wider = scopeAround(op, /*onlyModelled=*/false, facts, sink);
    bool isWider = wider.producers != scope.producers;
    std::swap(scope, wider);
    if (!isWider || !matches()) {
      // Canonicalizing a producer may enable a wrong pattern on this op.
      if (!needsFix && isSliceLike(op) &&
          llvm::any_of(wider.producers, isSliceLike) &&
          canRewrite(wider, facts))
        result.hazard = hazardIn(wider);
      return result;
    }
  }
  result.hazard = hazardIn(scope);
  if (needsFix && llvm::all_of(scope.members(), [&](Operation *member) {
        return sink.isRewritable(member);
      }))
    result.firstStep = sink.attempt(scope, step, Purpose::Simplify);
  return result;
}

} // namespace slicewise::rules
