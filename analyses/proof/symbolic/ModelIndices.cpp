#include "proof/symbolic/Model.h"

#include "parse/StandIns.h"
#include "proof/control/Gpu.h"
#include "proof/symbolic/FaultDomain.h"
#include "proof/symbolic/Known.h"
#include "proof/symbolic/ScalarSemantics.h"
#include "support/Limits.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise::proof {

using namespace parse;

static constexpr unsigned indexWidth = IndexType::kInternalStorageBitWidth;

static Interval signedRangeOf(unsigned width) {
  return {Integer(llvm::minIntN(width)), Integer(llvm::maxIntN(width))};
}

/// Returns the range that MLIR's integer range inference gives the value,
/// knowing only which operands are constants.
static Interval inferredRangeOf(Value value, bool canAskOp) {
  unsigned width = integerWidthOf(value.getType());
  ConstantIntRanges range = ConstantIntRanges::maxRange(width);
  auto op = value.getDefiningOp<InferIntRangeInterface>();
  if (op && canAskOp && op->getNumRegions() == 0 &&
      llvm::all_of(op->getOperandTypes(),
                   [](Type type) { return type.isIntOrIndex(); })) {
    auto operands = llvm::map_to_vector(op->getOperands(), [](Value operand) {
      unsigned bits = integerWidthOf(operand.getType());
      std::optional<int64_t> constant = constantOf(operand);
      return IntegerValueRange(constant
                                   ? ConstantIntRanges::constant(APInt(
                                         bits, *constant, /*isSigned=*/true))
                                   : ConstantIntRanges::maxRange(bits));
    });
    op.inferResultRangesFromOptional(
        operands, [&](Value result, const IntegerValueRange &inferred) {
          if (result == value && !inferred.isUninitialized())
            range = inferred.getValue();
        });
  }
  // Large bounds only slow the solver down.
  auto finite = [](const APInt &end) {
    return end.isSignedIntN(limits::maxRangeBoundBits)
               ? std::optional(Integer(end.getSExtValue()))
               : std::nullopt;
  };
  return {finite(range.smin()), finite(range.smax())};
}

bool Model::isReadable(Operation *op) const {
  if (!op || isOpaque(op))
    return false;
  auto rejection = rejections.find(op);
  // An op is still well formed if its custom parser built it and the verifier's
  // complaint may be due to foreign text.
  return rejection == rejections.end() ||
         (rejection->second.isDoubtful &&
          !map.nameSpan(op).of(map.text()).starts_with('"'));
}

Linear Model::unknownFor(Value value, Interval range) {
  Block *block = value.getParentBlock();
  Operation *owner = block->getParentOp();
  bool isFixed = block->isEntryBlock() && isFunction(owner) &&
                 (isRegionArgument(value) || !hasGrid(owner));
  Linear unknown = variables.addUnknown(std::move(range), !isFixed);
  origins[unknown.terms.front().first] = value;
  return unknown;
}

/// Adds an unknown for a size of a kernel function. `id` is the id in that
/// dimension, or null.
Linear Model::unknownGridSize(unsigned dim, Value id) {
  Interval range{Integer(1), {}};
  if (id)
    if (Interval ids = inferredRangeOf(id, isReadable(id.getDefiningOp()));
        ids.high && *ids.high >= 0)
      range.high = *ids.high + 1;
  Linear size = variables.addUnknown(std::move(range), /*varies=*/false);
  origins[size.terms.front().first] = id;
  gridDims[size.terms.front().first] = dim;
  return size;
}

std::optional<unsigned> Model::gridDimOf(Variable unknown) const {
  auto found = gridDims.find(unknown);
  return found == gridDims.end() ? std::nullopt : std::optional(found->second);
}

void Model::bindNumber(Value argument, const Integer &number) {
  indices[argument] = number;
  if (argument.getType().isInteger(1))
    flags[argument] = negated(equals(number, 0));
}

bool Model::fits(const Linear &sum, Type type) const {
  if (type.isIndex() && variables.isSmall(sum))
    return true;
  Interval range = variables.rangeOf(sum);
  Interval allowed = signedRangeOf(integerWidthOf(type));
  return range.low >= allowed.low && range.high && range.high <= allowed.high;
}

/// Returns the number that the sum wraps around to in the type. It is nullopt
/// if an unknown decides whether the sum wraps, or if it wraps too often.
std::optional<Linear> Model::wrapped(const Linear &sum, Type type) {
  Integer least = *signedRangeOf(integerWidthOf(type)).low;
  Integer period = least * -2;
  Interval range = variables.rangeOf(sum);
  if (!range.low || !range.high ||
      *range.high - *range.low >
          std::max(period * limits::maxFollowedWraps,
                   Integer(limits::assumedUnknownMagnitude)) ||
      !variables.isFreeOfUnknowns(sum))
    return std::nullopt;
  return variables.mod(sum - least, period) + least;
}

Linear Model::indexOf(OpFoldResult entry) {
  if (std::optional<int64_t> constant = constantOf(entry))
    return *constant;
  auto value = cast<Value>(entry);
  if (auto known = indices.find(value); known != indices.end())
    return known->second;
  if (!value.getType().isIntOrIndex() ||
      integerWidthOf(value.getType()) > indexWidth ||
      integerWidthOf(value.getType()) == 0)
    return indices[value] = unknownFor(value);

  llvm::SaveAndRestore deeper(depth, depth + 1);
  std::optional<Linear> sum =
      depth < deepestChain ? computeIndex(value) : std::nullopt;
  Operation *op = value.getDefiningOp();
  bool isLarge = false;
  if (sum && mayWrap(op) && !fits(*sum, value.getType())) {
    isLarge = !variables.isSmall(*sum);
    sum = wrapsOnOverflow(op) ? wrapped(*sum, value.getType()) : std::nullopt;
  }
  if (!sum) {
    sum = unknownFor(value, inferredRangeOf(value, isReadable(op)));
    if (isLarge)
      variables.markLarge(sum->terms.front().first);
  }
  return indices.try_emplace(value, std::move(*sum)).first->second;
}

std::optional<Linear> Model::computeIndex(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Block *block = argument.getOwner();
    // A launch gives its body six ids, and then its six sizes.
    if (SmallVector<Value> sizes = launchSizesOf(block->getParentOp());
        block->isEntryBlock() && isReadable(block->getParentOp()) &&
        argument.getArgNumber() >= sizes.size() &&
        argument.getArgNumber() < 2 * sizes.size())
      return indexOf(sizes[argument.getArgNumber() - sizes.size()]);
    return computeCounter(argument);
  }
  Operation *op = value.getDefiningOp();
  if (!isReadable(op))
    return std::nullopt;
  if (value.getType().isInteger(1))
    return variables.select(conditionOf(value), -1, 0);
  if (auto dim = dyn_cast<ShapedDimOpInterface>(op)) {
    auto type = cast<ShapedType>(dim.getShapedValue().getType());
    std::optional<Integer> position = indexOf(dim.getDimension()).asConstant();
    if (type.hasRank() && position && *position >= 0 &&
        *position < type.getRank())
      return extentOf(dim.getShapedValue(), static_cast<int64_t>(*position))
          .size;
    return unknownFor(value, {Integer(0), {}});
  }
  auto result = cast<OpResult>(value);
  if (tables.feedsInto(op))
    if (std::optional<Linear> listed = tables.resultOf(result))
      return listed;
  if (isZeroExtension(op))
    if (Linear narrow = indexOf(op->getOperand(0));
        variables.isFreeOfUnknowns(narrow))
      return variables.mod(
          narrow,
          *signedRangeOf(integerWidthOf(op->getOperand(0).getType())).low * -2);
  FaultDomain domain(*this);
  if (std::optional<Linear> number = integerResultOf(result, domain))
    return number;
  return op->getNumOperands() == 0 ? computePosition(op)
                                   : tables.resultOf(result);
}

SmallVector<Linear> Model::resultsOf(AffineMap affineMap, ValueRange operands) {
  return llvm::map_to_vector(affineMap.getResults(), [&](AffineExpr expr) {
    return evaluate(expr, affineMap.getNumDims(), operands);
  });
}

Linear Model::evaluate(AffineExpr expr, unsigned dimCount,
                       ValueRange operands) {
  FaultDomain domain(*this);
  return *affineValueOf(expr, dimCount, operands, domain);
}

Formula Model::conditionOf(Value flag) {
  if (auto known = flags.find(flag); known != flags.end())
    return known->second;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  std::optional<Formula> condition;
  if (std::optional<int64_t> constant = constantOf(flag))
    condition = *constant ? allOf({}) : anyOf({});
  else if (depth < deepestChain && isReadable(flag.getDefiningOp()))
    condition = computeCondition(flag.getDefiningOp());
  if (!condition) {
    Linear unknown = unknownFor(flag, {Integer(0), Integer(1)});
    unreadableFlags.insert(unknown.terms.front().first);
    condition = atMost(1, unknown);
  }
  return flags.try_emplace(flag, std::move(*condition)).first->second;
}

/// Returns the value of a scalar that `arith` computes from constants alone, or
/// null.
static Attribute foldConstants(Value value, const Model &model,
                               unsigned depth = 4) {
  Operation *op = value.getDefiningOp();
  if (depth == 0 || !model.isReadable(op) || op->getNumResults() != 1 ||
      !value.getType().isIntOrIndexOrFloat() ||
      !isa_and_nonnull<arith::ArithDialect>(op->getDialect()))
    return {};
  SmallVector<Attribute> operands;
  for (Value operand : op->getOperands())
    if (!operands.emplace_back(foldConstants(operand, model, depth - 1)))
      return {};
  // A fold may change its op in place, so it is applied to a clone.
  OwningOpRef<Operation *> copy = op->clone();
  SmallVector<OpFoldResult> results;
  return succeeded(copy.get()->fold(operands, results)) && !results.empty()
             ? dyn_cast<Attribute>(results.front())
             : Attribute();
}

std::optional<Formula> Model::computeCondition(Operation *op) {
  if (auto compare = dyn_cast<arith::CmpFOp>(op)) {
    auto holds = dyn_cast_or_null<BoolAttr>(foldConstants(compare, *this));
    if (!holds)
      return std::nullopt;
    return holds.getValue() ? allOf({}) : anyOf({});
  }
  FaultDomain domain(*this);
  return booleanResultOf(op, domain);
}

} // namespace slicewise::proof
