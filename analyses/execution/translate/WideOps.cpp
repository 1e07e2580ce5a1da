#include "execution/translate/WideOps.h"

#include "execution/core/LaneFunctions.h"
#include "execution/translate/OpRegistry.h"
#include "execution/translate/WideScalars.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include <cfloat>

using namespace mlir;

namespace slicewise::execution {

using enum arith::FastMathFlags;

static Regs partsOf(ArrayRef<Scalar> values) {
  Regs parts;
  for (const Scalar &value : values)
    parts.append(value.parts());
  return parts;
}

static SmallVector<RegType, 3> partTypesOf(Element type) {
  return {regTypeOf(type), RegType::tag(), RegType::integer(32)};
}

static Scalar scalarOfParts(RegSpan parts) {
  return parts[0].type().width <= 32 ? Scalar{parts[0], parts[1], parts[2]}
                                     : Scalar::withTag(parts[0], parts[1]);
}

static Cell cellAt(LaneOperands in, size_t number) {
  return Cell::join(in[3 * number], in[3 * number + 1], in[3 * number + 2]);
}

static void setCell(LaneResults out, Cell cell, Element type) {
  for (auto [part, word] : llvm::enumerate(cell.split(type.width())))
    out[part] = word;
}

static WideResultWriter writerOf(const ScalarOp &scalar,
                                 const WideRules &rules) {
  WideResultWriter writer{WideFloat(scalar.result), rules.countsRounding,
                          scalar.hasFlag(nsz) ||
                              scalar.is<arith::MaxNumFOp, arith::MinNumFOp>()};
  // A pass may merge a constant with another one, and round the result.
  if (rules.countsRounding && scalar.op &&
      scalar.is<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp>() &&
      llvm::any_of(scalar.op->getOperands(), [](Value operand) {
        return matchPattern(operand, m_Constant());
      }))
    writer.halfUlps = 1;
  if (scalar.hasFlag(reassoc | contract | arcp | afn))
    writer.halfUlps = 2;
  return writer;
}

/// Gives the op that defines a value if it has the rule of `Op`, or else null.
template <typename Op>
static Operation *definedLike(Value value) {
  Operation *op = value.getDefiningOp();
  const ScalarRule *rule = op ? OpRegistry::get().scalarRuleOf(op) : nullptr;
  return rule && rule->name == Op::getOperationName() ? op : nullptr;
}

static bool isNarrowSum(const ScalarOp &scalar) {
  Operation *op = scalar.op;
  Operation *sum = op && scalar.is<arith::TruncFOp>()
                       ? definedLike<arith::AddFOp>(op->getOperand(0))
                       : nullptr;
  return sum && llvm::any_of(sum->getOperands(), [&](Value term) {
           Operation *widened = definedLike<arith::ExtFOp>(term);
           return widened && widened->getOperand(0).getType() ==
                                 op->getResult(0).getType();
         });
}

namespace {

/// Any op but a sum or a product. Its error is how far its result moves when
/// each operand moves as far as its own error allows. The op is therefore
/// computed at the center, and at both ends for each float operand.
class Perturbation {
public:
  /// The op's bits at one point, and whether they are poison.
  struct Evaluated {
    uint64_t bits;
    bool isPoison;
  };

  Perturbation(const ScalarOp &scalar, const WideRules &rules)
      : result(scalar.result), rules(rules), hasOpenZeros(scalar.hasFlag(nsz)),
        keepsRange(!scalar.hasFlag(reassoc | arcp)),
        isDivision(scalar.is<arith::DivFOp>()),
        isPeriodic(scalar.is<math::SinOp, math::CosOp, math::TanOp,
                             math::SincosOp, arith::RemFOp>()),
        isContractedTruncation(scalar.is<arith::TruncFOp>() &&
                               scalar.hasFlag(contract)),
        isContractedExtension(scalar.is<arith::ExtFOp>() &&
                              scalar.hasFlag(contract)),
        roundsSum(rules.countsNarrowSums && isNarrowSum(scalar)) {
    for (Element type : scalar.operands)
      operands.push_back(type.isFloat() ? std::optional<WideFloat>(type)
                                        : std::nullopt);
    if (result.isFloat())
      write = writerOf(scalar, rules);
    // A conversion is kept as it is: it rounds, and it sees rounded operands.
    computesInDoubles = scalar.rule->kind != ScalarRule::Kind::Conversion &&
                        !scalar.is<math::IsNormalOp>() &&
                        !scalar.operand().isWide();
    isApproximated = scalar.op && scalar.rule->isOfMath() && result.isFloat() &&
                     !scalar.is<math::AbsFOp, math::CeilOp, math::ClampFOp,
                                math::CopySignOp, math::FloorOp, math::RoundOp,
                                math::RoundEvenOp, math::TruncOp>();
    if (isApproximated)
      allowApproximation(scalar);
  }

  /// Gives a float operand's center and its two ends, as the op takes them.
  void findPoints(size_t index, Cell cell, LaneResults points) const {
    const WideFloat &format = *operands[index];
    double value = format.read(cell);
    points[0] = format.type.isWide() ? cell.bits : encode(format, value);
    double reach = reachOf(format, cell.error(), value);
    bool isMoved = reach > 0 && std::isfinite(reach) && std::isfinite(value);
    points[1] = isMoved ? encode(format, value - reach) : points[0];
    points[2] = isMoved ? encode(format, value + reach) : points[0];
  }

  /// `evaluated` has the center, and then the two ends of each float operand.
  Cell estimate(ArrayRef<Cell> cells, ArrayRef<Evaluated> evaluated) const {
    Cell worst;
    for (Cell cell : cells)
      worst.tag = std::max(uint32_t{worst.tag}, uint32_t{cell.tag});
    Evaluated center = evaluated.consume_front();
    if (!worst.isDefined() || center.isPoison)
      return {0, worst.isDefined() ? 0 : worst.tag};
    std::array<double, 3> values{};
    double error = 0;
    for (auto [index, format, cell] : llvm::enumerate(operands, cells)) {
      if (!format) {
        error = cell.isCertain() ? error : HUGE_VAL;
        continue;
      }
      values[index] = format->read(cell);
      error = addErrors(error, errorDueTo(index, cell.error(), values[index],
                                          center, evaluated.take_front(2)));
      evaluated = evaluated.drop_front(2);
    }
    if (!write)
      return Cell::estimate(center.bits, error);
    double value = valueOf(center);
    if (isContractedTruncation)
      error = std::max(error, errorOfJump(values[0], value));
    if (!std::isfinite(value))
      return Cell::estimate(result.fromDouble(value), error);
    error = addErrors(error, relativeError * std::abs(value) + absoluteError);
    if (roundsSum)
      error = addErrors(error, write->format.halfUlpOf(value));
    bool isInexact = (isApproximated && value != std::trunc(value)) ||
                     (isDivision && std::isfinite(values[1]) &&
                      std::fma(value, values[1], -values[0]) != 0);
    return (*write)({value, error, isInexact, std::abs(value)});
  }

  Element result;
  bool computesInDoubles = false;

private:
  void allowApproximation(const ScalarOp &scalar) {
    const WideFloat &format = write->format;
    if (scalar.hasFlag(afn))
      relativeError = std::sqrt(format.halfUlpOfOne);
    else if (rules.countsFormulas)
      relativeError = 4 * format.halfUlpOfOne;
    else if (rules.countsRounding)
      relativeError = 4 * std::min(format.halfUlpOfOne, 0x1p-24);
    // An approximation may also flush a denormal result to zero.
    if (relativeError > 0)
      absoluteError = std::min<double>(format.leastNormal, FLT_MIN);
    using namespace math;
    if (rules.countsFormulas &&
        scalar.is<AcosOp, AcoshOp, AsinOp, AsinhOp, AtanOp, AtanhOp, CosOp,
                  ErfOp, LogOp, Log10Op, Log2Op, SinOp, SincosOp, SinhOp, TanOp,
                  TanhOp>())
      absoluteError = 2 * format.halfUlpOfOne;
  }

  uint64_t encode(const WideFloat &format, double value) const {
    if (!computesInDoubles)
      return format.type.fromDouble(value);
    return std::bit_cast<uint64_t>(keepsRange ? format.limitedToRange(value)
                                              : value);
  }

  double valueOf(Evaluated computed) const {
    if (!computesInDoubles)
      return result.toDouble(computed.bits);
    auto value = std::bit_cast<double>(computed.bits);
    return isApproximated ? write->format.limitedToRange(value) : value;
  }

  double reachOf(const WideFloat &format, double own, double value) const {
    return errorFactor * own + 2 * relativeError * std::abs(value) +
           (hasOpenZeros && value == 0 ? format.tiniest : 0);
  }

  double errorDueTo(size_t index, double own, double value, Evaluated center,
                    ArrayRef<Evaluated> ends) const {
    const WideFloat &format = *operands[index];
    if (!std::isfinite(value))
      return own;
    if (rules.forgivesOverflow && !std::isfinite(format.limitedToRange(value)))
      return HUGE_VAL;
    double reach = reachOf(format, own, value);
    if (reach == 0)
      return 0;
    // The results at the two ends may say nothing of those between them.
    if (std::isinf(reach) || (isPeriodic && reach > 0.5) ||
        (isDivision && index == 1 && reach >= std::abs(value)))
      return HUGE_VAL;
    // The ends may be cut off at the range of the narrow type.
    double error = isContractedExtension ? own : 0;
    for (Evaluated end : ends) {
      double jump = end.isPoison ? HUGE_VAL
                    : write      ? errorOfJump(valueOf(center), valueOf(end))
                    : center.bits == end.bits ? 0
                                              : HUGE_VAL;
      // An op such as `max` only passes the error on. With the slack of a jump,
      // that would grow exponentially in a reduction.
      double passedOn = reach / errorFactor;
      error = std::max(error,
                       jump < 1.1 * passedOn ? std::min(jump, passedOn) : jump);
    }
    return error;
  }

  /// An integer operand has no format.
  SmallVector<std::optional<WideFloat>, 3> operands;
  std::optional<WideResultWriter> write;
  WideRules rules;
  bool hasOpenZeros;
  bool keepsRange;
  bool isDivision;
  bool isPeriodic;
  /// With `contract`, a `truncf` and the `extf` after it may both be dropped.
  bool isContractedTruncation;
  bool isContractedExtension;
  bool roundsSum;
  bool isApproximated = false;
  /// An approximation has these both in its operands and in its result.
  double relativeError = 0;
  double absoluteError = 0;
};

} // namespace

static Scalar emitPerturbed(ScalarCode &code, ArrayRef<Scalar> operands,
                            const WideRules &rules) {
  auto perturbation = std::make_shared<const Perturbation>(code.op, rules);
  ScalarOp computed = code.op;
  if (perturbation->computesInDoubles) {
    Element wide(Float64Type::get(computed.result.type().getContext()));
    for (Element &type : llvm::concat<Element>(
             computed.operands, MutableArrayRef(computed.result)))
      type = type.isFloat() ? wide : type;
  }
  Regs centers = code.operands;
  SmallVector<std::pair<size_t, Reg>> ends;
  for (auto [index, type] : llvm::enumerate(computed.operands)) {
    if (!type.isFloat())
      continue;
    Regs points = callOnEachLane(
        operands[index].parts(), SmallVector<RegType, 3>(3, regTypeOf(type)),
        30, [perturbation, index = index](LaneOperands in, LaneResults out) {
          perturbation->findPoints(index, cellAt(in, 0), out);
        });
    centers[index] = points[0];
    ends.append({{index, points[1]}, {index, points[2]}});
  }
  Regs words = partsOf(operands);
  auto evaluate = [&](Regs at) {
    ScalarCode point{code.emit, computed, std::move(at), code.isDefined,
                     code.emit.truth(false)};
    Reg bits = computed.rule->compute(point);
    words.append({bits, point.isPoison});
    return point.isPoison;
  };
  code.isPoison = evaluate(centers);
  for (auto [index, end] : ends) {
    Regs moved = centers;
    moved[index] = end;
    evaluate(moved);
  }
  return scalarOfParts(callOnEachLane(
      words, partTypesOf(code.op.result), 100,
      [perturbation, arity = operands.size(),
       count = ends.size() + 1](LaneOperands in, LaneResults out) {
        std::array<Cell, 3> cells;
        std::array<Perturbation::Evaluated, 7> evaluated;
        for (size_t index = 0; index < arity; ++index)
          cells[index] = cellAt(in, index);
        for (size_t point = 0; point < count; ++point)
          evaluated[point] = {in[3 * arity + 2 * point],
                              in[3 * arity + 2 * point + 1] != 0};
        setCell(out,
                perturbation->estimate({cells.data(), arity},
                                       {evaluated.data(), count}),
                perturbation->result);
      }));
}

Scalar widen(Translator &in, ScalarCode &code, ArrayRef<Scalar> operands) {
  const WideRules &rules = *in.program.wideRules;
  const ScalarOp &scalar = code.op;
  std::optional<WideOperation> operation;
  if (scalar.is<arith::AddFOp>())
    operation = WideOperation::Add;
  else if (scalar.is<arith::SubFOp>())
    operation = WideOperation::Subtract;
  else if (scalar.is<arith::MulFOp>())
    operation = WideOperation::Multiply;
  else if (scalar.is<math::FmaOp>())
    operation = WideOperation::MultiplyAdd;
  else if (scalar.operand().type() == scalar.result.type() &&
           scalar.is<arith::BitcastOp>())
    return operands[0];
  else
    return emitPerturbed(code, operands, rules);
  WideResultWriter write = writerOf(scalar, rules);
  Regs parts = partsOf(operands);
  if (scalar.result.type().isF32() &&
      llvm::all_of(parts, [](Reg part) { return part.lanes() <= 4; }))
    return emitWideInline(in, *operation, write, operands);
  return scalarOfParts(callOnAllLanes(
      parts, partTypesOf(scalar.result), scalar.result.type().isF32() ? 12 : 60,
      [write, operation = *operation](const uint64_t *words, uint64_t *result,
                                      size_t lanes) {
        computeWide(operation, write, words, result, lanes);
      }));
}

Scalars widenComplex(ComplexFunction function, ArrayRef<Scalar> parts,
                     ArrayRef<Element> types, bool isApproximate) {
  SmallVector<RegType, 6> results(partTypesOf(types[0]));
  results.append(partTypesOf(types[0]));
  Regs words = callOnEachLane(
      partsOf(parts), results, 2500 * std::ssize(parts),
      [function, isApproximate,
       formats = llvm::to_vector_of<WideFloat, 4>(types)](LaneOperands in,
                                                          LaneResults out) {
        SmallVector<Estimate, 4> operands;
        Cell worst;
        for (auto [index, format] : llvm::enumerate(formats)) {
          Cell cell = cellAt(in, index);
          worst.tag = std::max(uint32_t{worst.tag}, uint32_t{cell.tag});
          operands.push_back({format.read(cell), cell.error()});
        }
        const WideFloat &format = formats[0];
        std::array cells{worst, worst};
        if (worst.isDefined())
          for (auto [cell, part] :
               llvm::zip(cells, estimateComplex(function, operands, format,
                                                isApproximate)))
            cell = format.write(
                std::isnan(part.value) ? std::nan("") : part.value, part.error,
                /*countsRounding=*/false, /*isInexact=*/false);
        setCell(out, cells[0], format.type);
        setCell({&out[3], out.lanes}, cells[1], format.type);
      });
  return {scalarOfParts(words), scalarOfParts(RegSpan(words).drop_front(3))};
}

Scalar widenSelect(Element type, const Scalar &condition, const Scalar &a,
                   const Scalar &b, const Scalar &chosen) {
  if (lessUnsigned(condition.tag, Cell::estimateTag).is(true))
    return chosen;
  std::optional<WideFloat> format;
  if (type.isFloat())
    format.emplace(type);
  Reg tag = mapLanes(
      partsOf({condition, a, b, chosen}), RegType::tag(), 20,
      [format](LaneOperands in) -> uint32_t {
        Cell left = cellAt(in, 1);
        Cell right = cellAt(in, 2);
        Cell taken = cellAt(in, 3);
        if (cellAt(in, 0).isCertain() || !taken.isDefined())
          return taken.tag;
        double jump = left.bits == right.bits ? 0 : HUGE_VAL;
        if (!left.isDefined() || !right.isDefined())
          return Cell::estimate(0, HUGE_VAL).tag;
        if (format)
          jump = errorOfJump(format->read(left), format->read(right));
        return Cell::estimate(0, jump + std::max(left.error(), right.error()))
            .tag;
      });
  return {chosen.bits, tag, chosen.extra};
}

} // namespace slicewise::execution
