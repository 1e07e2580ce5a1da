#include "rewriting/meaning/Evaluator.h"

using namespace mlir;

namespace slicewise {

/// Whether a sum is taken not to wrap: one of small multiples of indices.
static bool isSmall(const Linear &sum) {
  constexpr int64_t largestFactor = int64_t{1} << 31;
  constexpr int64_t largestConstant = int64_t{1} << 62;
  return abs(sum.constant) <= largestConstant &&
         llvm::all_of(sum.terms, [](const auto &term) {
           return abs(term.second) <= largestFactor;
         });
}

/// Nothing if it may wrap around, or divide by a number that is not positive.
std::optional<Linear> Evaluator::evaluateAffine(AffineExpr expr,
                                                unsigned dimCount,
                                                const Numbers &operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return operands[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return operands[dimCount + symbol.getPosition()];

  auto binary = cast<AffineBinaryOpExpr>(expr);
  std::optional<Linear> left =
      evaluateAffine(binary.getLHS(), dimCount, operands);
  std::optional<Linear> right =
      evaluateAffine(binary.getRHS(), dimCount, operands);
  if (!left || !right)
    return std::nullopt;
  Linear result;
  if (expr.getKind() == AffineExprKind::Add)
    result = *left + *right;
  else if (expr.getKind() == AffineExprKind::Mul)
    result = algebra.product(*left, *right);
  else if (!right->terms.empty() || right->constant <= 0)
    return std::nullopt;
  else if (expr.getKind() == AffineExprKind::Mod)
    result = algebra.mod(*left, *right);
  else if (expr.getKind() == AffineExprKind::FloorDiv)
    result = algebra.floorDiv(*left, *right);
  else
    result = algebra.floorDiv(*left + *right - 1, *right);
  return isSmall(result) ? std::optional(result) : std::nullopt;
}

} // namespace slicewise
