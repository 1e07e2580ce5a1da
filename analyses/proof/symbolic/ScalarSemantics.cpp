#include "proof/symbolic/ScalarSemantics.h"

#include "support/Limits.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace slicewise::proof {
namespace {

/// An operation that arith and index both have, under different names.
struct IntegerOperation {
  enum class Kind : std::uint8_t {
    Cast,
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
    Select,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    FloorDivide,
    CeilDivide,
    Divide,
    Remainder,
  };

  static std::optional<IntegerOperation> of(Operation *op);

  Kind kind;
  bool isUnsigned = false;
};

} // namespace

std::optional<IntegerOperation> IntegerOperation::of(Operation *op) {
  auto as = [](Kind kind, bool isUnsigned = false) {
    return [=](Operation *) { return IntegerOperation{kind, isUnsigned}; };
  };
  auto asUnsigned = [&](Kind kind) { return as(kind, /*isUnsigned=*/true); };
  return TypeSwitch<Operation *, std::optional<IntegerOperation>>(op)
      .Case<arith::AddIOp, index::AddOp>(as(Kind::Add))
      .Case<arith::SubIOp, index::SubOp>(as(Kind::Subtract))
      .Case<arith::MulIOp, index::MulOp>(as(Kind::Multiply))
      .Case<arith::IndexCastOp, arith::ExtSIOp, arith::TruncIOp,
            index::CastSOp>(as(Kind::Cast))
      .Case<arith::IndexCastUIOp, arith::ExtUIOp, index::CastUOp>(
          asUnsigned(Kind::Cast))
      .Case<arith::MinSIOp, index::MinSOp>(as(Kind::Min))
      .Case<arith::MinUIOp, index::MinUOp>(asUnsigned(Kind::Min))
      .Case<arith::MaxSIOp, index::MaxSOp>(as(Kind::Max))
      .Case<arith::MaxUIOp, index::MaxUOp>(asUnsigned(Kind::Max))
      .Case<arith::SelectOp>(as(Kind::Select))
      .Case<arith::ShLIOp, index::ShlOp>(as(Kind::ShiftLeft))
      .Case<arith::ShRSIOp, index::ShrSOp>(as(Kind::ShiftRight))
      .Case<arith::ShRUIOp, index::ShrUOp>(asUnsigned(Kind::ShiftRight))
      .Case<arith::AndIOp, index::AndOp>(as(Kind::And))
      .Case<arith::OrIOp, index::OrOp>(as(Kind::Or))
      .Case<arith::XOrIOp, index::XOrOp>(as(Kind::Xor))
      .Case<arith::FloorDivSIOp, index::FloorDivSOp>(as(Kind::FloorDivide))
      .Case<arith::CeilDivSIOp, index::CeilDivSOp>(as(Kind::CeilDivide))
      .Case<arith::CeilDivUIOp, index::CeilDivUOp>(asUnsigned(Kind::CeilDivide))
      .Case<arith::DivSIOp, index::DivSOp>(as(Kind::Divide))
      .Case<arith::DivUIOp, index::DivUOp>(asUnsigned(Kind::Divide))
      .Case<arith::RemSIOp, index::RemSOp>(as(Kind::Remainder))
      .Case<arith::RemUIOp, index::RemUOp>(asUnsigned(Kind::Remainder))
      .Default([](Operation *) { return std::nullopt; });
}

unsigned integerWidthOf(Type type) {
  return type.isIndex() ? IndexType::kInternalStorageBitWidth
                        : type.getIntOrFloatBitWidth();
}

bool mayWrap(Operation *op) {
  if (!op || op->getNumOperands() == 0 ||
      !op->getOperand(0).getType().isIntOrIndex())
    return false;
  if (isa<CastOpInterface>(op))
    return integerWidthOf(op->getOperand(0).getType()) >
           integerWidthOf(op->getResult(0).getType());
  return isa<arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::ShLIOp,
             index::AddOp, index::SubOp, index::MulOp, index::ShlOp,
             affine::AffineLinearizeIndexOp>(op);
}

bool wrapsOnOverflow(Operation *op) {
  auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op);
  return !mayCreatePoison(op) && !(flags && flags.hasNoSignedWrap());
}

bool isZeroExtension(Operation *op) {
  std::optional<IntegerOperation> operation = IntegerOperation::of(op);
  return isIntegerArithmetic(op) && operation->isUnsigned &&
         operation->kind == IntegerOperation::Kind::Cast &&
         integerWidthOf(op->getOperand(0).getType()) <
             integerWidthOf(op->getResult(0).getType());
}

bool isIntegerArithmetic(Operation *op) {
  return IntegerOperation::of(op) &&
         llvm::all_of(op->getOperandTypes(), [](Type type) {
           return type.isIntOrIndex() && integerWidthOf(type) > 1;
         });
}

bool mayCreatePoison(Operation *op) {
  if (auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op))
    return flags.hasNoUnsignedWrap();
  return TypeSwitch<Operation *, bool>(op)
      .Case<arith::DivSIOp, arith::DivUIOp, arith::ShRSIOp, arith::ShRUIOp>(
          [](auto division) { return division.getIsExact(); })
      // These promise that their indices are within the basis.
      .Case<affine::AffineLinearizeIndexOp, affine::AffineDelinearizeIndexOp>(
          [](Operation *) { return true; })
      .Default([](Operation *) { return false; });
}

static Linear maximumOf(SmallVector<Linear> sums, Domain &domain) {
  for (Linear &sum : sums)
    sum = 0 - sum;
  return 0 - domain.minOf(sums);
}

static Linear ceilingOf(const Linear &dividend, const Integer &divisor,
                        Domain &domain) {
  return domain.floorDiv(dividend + Linear(divisor - 1), divisor);
}

static Linear modulusOf(const Linear &dividend, const Integer &divisor,
                        Domain &domain) {
  return dividend - scaled(domain.floorDiv(dividend, divisor), divisor);
}

/// Divides and rounds toward zero.
static Linear truncatedQuotientOf(const Linear &dividend,
                                  const Integer &divisor, Domain &domain) {
  Linear quotient = domain.floorDiv(dividend, divisor);
  Formula isNatural = atMost(0, dividend);
  return domain.surely(isNatural)
             ? quotient
             : domain.select(isNatural, quotient,
                             ceilingOf(dividend, divisor, domain));
}

/// Returns the bits of the number that the mask has, if they are adjacent.
static std::optional<Linear> maskedBitsOf(const Linear &number, uint64_t mask,
                                          Domain &domain) {
  if (mask == 0)
    return Linear();
  if (!llvm::isShiftedMask_64(mask))
    return std::nullopt;
  Integer lowest(int64_t{1} << llvm::countr_zero(mask));
  Linear bits = modulusOf(number, lowest + static_cast<int64_t>(mask), domain);
  return lowest == 1 ? bits : bits - modulusOf(number, lowest, domain);
}

/// Handles divisions and remainders by a number that is not a constant.
static std::optional<Linear>
resultByVariable(Operation *op, IntegerOperation::Kind kind, Domain &domain) {
  using enum IntegerOperation::Kind;
  if (kind != FloorDivide && kind != Divide && kind != Remainder)
    return std::nullopt;
  Linear left = domain.signedNumberOf(op->getOperand(0));
  Linear right = domain.signedNumberOf(op->getOperand(1));
  std::optional<Linear> quotient = domain.surely(atMost(0, left))
                                       ? domain.quotient(left, right)
                                       : std::nullopt;
  if (!quotient || kind != Remainder)
    return quotient;
  std::optional<Linear> multiple = domain.product(*quotient, right);
  return multiple ? std::optional(left - *multiple) : std::nullopt;
}

/// Handles divisions and remainders by a constant, and also shifts and masks,
/// which multiply or divide by a power of two.
static std::optional<Linear>
resultByConstant(Operation *op, IntegerOperation::Kind kind, Domain &domain) {
  using enum IntegerOperation::Kind;
  std::optional<Integer> constant =
      domain.signedNumberOf(op->getOperand(1)).asConstant();
  if (!constant)
    return resultByVariable(op, kind, domain);
  if (*constant < 0)
    return std::nullopt;
  Linear left = kind == ShiftLeft ? domain.numberOf(op->getOperand(0))
                                  : domain.signedNumberOf(op->getOperand(0));
  const Integer &right = *constant;
  auto bits = static_cast<uint64_t>(static_cast<int64_t>(right));
  if (kind == ShiftLeft || kind == ShiftRight) {
    if (bits + 1 >= integerWidthOf(op->getResult(0).getType()))
      return std::nullopt;
    Integer power(int64_t{1} << bits);
    return kind == ShiftLeft ? scaled(left, power)
                             : domain.floorDiv(left, power);
  }
  if (kind == And || kind == Or || kind == Xor) {
    std::optional<Linear> both = maskedBitsOf(left, bits, domain);
    if (!both || kind == And)
      return both;
    return left + right - scaled(*both, Integer(kind == Or ? 1 : 2));
  }
  if (right == 0)
    return std::nullopt;
  if (kind == FloorDivide)
    return domain.floorDiv(left, right);
  if (kind == CeilDivide)
    return ceilingOf(left, right, domain);
  Linear quotient = truncatedQuotientOf(left, right, domain);
  return kind == Divide ? quotient : left - scaled(quotient, right);
}

static std::optional<Linear>
signedResultOf(Operation *op, IntegerOperation::Kind kind, Domain &domain) {
  using enum IntegerOperation::Kind;
  auto operand = [&](unsigned number) {
    return domain.numberOf(op->getOperand(number));
  };
  auto signedOperand = [&](unsigned number) {
    return domain.signedNumberOf(op->getOperand(number));
  };
  switch (kind) {
  case Cast:
    return signedOperand(0);
  case Add:
    return operand(0) + operand(1);
  case Subtract:
    return operand(0) - operand(1);
  case Multiply:
    return domain.product(operand(0), operand(1));
  case Min:
    return domain.minOf({signedOperand(0), signedOperand(1)});
  case Max:
    return maximumOf({signedOperand(0), signedOperand(1)}, domain);
  case Select:
    return domain.select(domain.conditionOf(op->getOperand(0)), operand(1),
                         operand(2));
  case ShiftLeft:
  case ShiftRight:
  case And:
  case Or:
  case Xor:
  case FloorDivide:
  case CeilDivide:
  case Divide:
  case Remainder:
    return resultByConstant(op, kind, domain);
  }
  llvm_unreachable("every kind is handled");
}

/// An unsigned op means what the signed one does while no operand is negative.
static std::optional<Linear>
unsignedResultOf(Operation *op, IntegerOperation::Kind kind, Domain &domain) {
  if (kind == IntegerOperation::Kind::Cast &&
      op->getOperand(0).getType().isInteger(1))
    return domain.select(domain.conditionOf(op->getOperand(0)), 1, 0);
  std::vector<Formula> areNatural;
  for (Value operand : op->getOperands())
    areNatural.push_back(atMost(0, domain.signedNumberOf(operand)));
  std::optional<Linear> natural = signedResultOf(op, kind, domain);
  Formula condition = allOf(std::move(areNatural));
  if (!natural || domain.surely(condition))
    return natural;
  return domain.knownOnlyIf(condition, std::move(*natural), op->getResult(0));
}

std::optional<Linear> affineValueOf(AffineExpr expr, unsigned dimCount,
                                    ValueRange operands, Domain &domain) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return domain.numberOf(operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return domain.numberOf(operands[dimCount + symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expr);
  std::optional<Linear> left =
      affineValueOf(binary.getLHS(), dimCount, operands, domain);
  std::optional<Linear> right =
      affineValueOf(binary.getRHS(), dimCount, operands, domain);
  if (!left || !right)
    return std::nullopt;
  std::optional<Linear> exact;
  if (expr.getKind() == AffineExprKind::Add)
    exact = *left + *right;
  else if (expr.getKind() == AffineExprKind::Mul)
    exact = domain.product(*left, *right);
  else if (!right->terms.empty() || right->constant <= 0)
    exact = std::nullopt;
  else if (expr.getKind() == AffineExprKind::Mod)
    exact = modulusOf(*left, right->constant, domain);
  else if (expr.getKind() == AffineExprKind::FloorDiv)
    exact = domain.floorDiv(*left, right->constant);
  else
    exact = ceilingOf(*left, right->constant, domain);
  return domain.affineStep(expr, std::move(exact), *left, *right);
}

/// Handles affine.apply, affine.min and affine.max. The map of an affine.apply
/// has one result, which is its own minimum.
static std::optional<Linear> extremeResultOf(Operation *op, AffineMap map,
                                             Domain &domain) {
  SmallVector<Linear> results;
  for (AffineExpr expr : map.getResults()) {
    std::optional<Linear> result =
        affineValueOf(expr, map.getNumDims(), op->getOperands(), domain);
    if (!result)
      return std::nullopt;
    results.push_back(std::move(*result));
  }
  if (results.size() == 1)
    return results.front();
  return isa<affine::AffineMaxOp>(op) ? maximumOf(std::move(results), domain)
                                      : domain.minOf(results);
}

static std::optional<Linear>
linearizedIndexOf(affine::AffineLinearizeIndexOp op, Domain &domain) {
  std::optional<Linear> sum = domain.numberOf(op.getMultiIndex().front());
  for (auto [base, digit] :
       llvm::zip(op.getEffectiveBasis(), op.getMultiIndex().drop_front())) {
    sum = domain.product(*sum, domain.numberOf(base));
    if (!sum)
      break;
    *sum = *sum + domain.numberOf(digit);
  }
  return sum;
}

static std::optional<Linear>
delinearizedIndexOf(affine::AffineDelinearizeIndexOp op, unsigned resultNumber,
                    Domain &domain) {
  // The first result is not reduced by the outer bound.
  Linear digit = domain.signedNumberOf(op.getLinearIndex());
  SmallVector<OpFoldResult> basis = op.getEffectiveBasis();
  for (size_t position = basis.size(); position > 0; --position) {
    std::optional<Integer> base =
        domain.numberOf(basis[position - 1]).asConstant();
    if (!base || *base <= 0)
      return std::nullopt;
    if (position == resultNumber)
      return modulusOf(digit, *base, domain);
    digit = domain.floorDiv(digit, *base);
  }
  return digit;
}

std::optional<Linear> integerResultOf(OpResult result, Domain &domain) {
  Operation *op = result.getOwner();
  if (std::optional<IntegerOperation> operation = IntegerOperation::of(op)) {
    if (!llvm::all_of(op->getOperandTypes(),
                      [](Type type) { return type.isIntOrIndex(); }))
      return std::nullopt;
    return operation->isUnsigned ? unsignedResultOf(op, operation->kind, domain)
                                 : signedResultOf(op, operation->kind, domain);
  }
  return TypeSwitch<Operation *, std::optional<Linear>>(op)
      .Case<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(
          [&](auto mapped) {
            return extremeResultOf(op, mapped.getMap(), domain);
          })
      .Case([&](affine::AffineLinearizeIndexOp linearize) {
        return linearizedIndexOf(linearize, domain);
      })
      .Case([&](affine::AffineDelinearizeIndexOp delinearize) {
        return delinearizedIndexOf(delinearize, result.getResultNumber(),
                                   domain);
      })
      .Default([](Operation *) { return std::nullopt; });
}

std::optional<Ordering> Ordering::of(arith::CmpIPredicate predicate) {
  using enum arith::CmpIPredicate;
  if (predicate == eq || predicate == ne)
    return std::nullopt;
  return Ordering{
      .isLess = llvm::is_contained({slt, sle, ult, ule}, predicate),
      .isStrict = llvm::is_contained({slt, sgt, ult, ugt}, predicate),
      .isUnsigned = llvm::is_contained({ult, ule, ugt, uge}, predicate)};
}

static Formula ifThenElse(const Formula &condition, Formula ifTrue,
                          Formula ifFalse) {
  return anyOf({allOf({condition, std::move(ifTrue)}),
                allOf({negated(condition), std::move(ifFalse)})});
}

static Formula comparisonOf(Operation *op, arith::CmpIPredicate predicate,
                            Domain &domain) {
  Linear left = domain.signedNumberOf(op->getOperand(0));
  Linear right = domain.signedNumberOf(op->getOperand(1));
  std::optional<Ordering> ordering = Ordering::of(predicate);
  if (!ordering)
    return predicate == arith::CmpIPredicate::eq ? equals(left, right)
                                                 : negated(equals(left, right));
  if (!ordering->isLess)
    std::swap(left, right);
  Formula ordered =
      ordering->isStrict ? lessThan(left, right) : atMost(left, right);
  if (!ordering->isUnsigned ||
      domain.surely(allOf({atMost(0, left), atMost(0, right)})))
    return ordered;
  // In an unsigned comparison, negative numbers are larger than all others.
  return ifThenElse(lessThan(left, 0), allOf({lessThan(right, 0), ordered}),
                    anyOf({lessThan(right, 0), ordered}));
}

std::optional<Formula> booleanResultOf(Operation *op, Domain &domain) {
  auto flag = [&](unsigned number) {
    return domain.conditionOf(op->getOperand(number));
  };
  Formula condition;
  if (isa<arith::AndIOp>(op))
    condition = allOf({flag(0), flag(1)});
  else if (isa<arith::OrIOp>(op))
    condition = anyOf({flag(0), flag(1)});
  else if (isa<arith::XOrIOp>(op))
    condition = ifThenElse(flag(0), negated(flag(1)), flag(1));
  else if (isa<arith::SelectOp>(op))
    condition = ifThenElse(flag(0), flag(1), flag(2));
  else if (auto predicate = integerPredicateOf(op))
    condition = comparisonOf(op, *predicate, domain);
  else
    return std::nullopt;
  size_t size = 0;
  condition.forEachSum([&](const Linear &) { ++size; });
  if (size > limits::maxConditionSums)
    return std::nullopt;
  return condition;
}

} // namespace slicewise::proof
