#include "execution/dialects/Loops.h"

#include "mlir/IR/IntegerSet.h"

using namespace mlir;
using namespace mlir::affine;

namespace slicewise::execution {

static Reg divideAffine(AffineExprKind kind, Reg dividend,
                        const Scalar &divisor) {
  dividend.emitter().check(
      (divisor.bits > 0) | !divisor.isDefined(), divisor.bits,
      [](Machine &, IndexSpan value) {
        fail(
            value[0] == 0 ? FaultKind::DivisionByZero
                          : FaultKind::InvalidOperand,
            llvm::formatv("the divisor is {0}, and must be positive", value[0]),
            Demand{value[0], 1, true});
      });
  return (kind == AffineExprKind::Mod        ? modulo
          : kind == AffineExprKind::FloorDiv ? floorDiv
                                             : ceilDiv)(dividend, divisor.bits);
}

Scalar evaluateAffine(AffineExpr expression, unsigned dimCount,
                      ArrayRef<Scalar> operands, Translator &in) {
  if (auto dim = dyn_cast<AffineDimExpr>(expression))
    return operands[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
    return operands[dimCount + symbol.getPosition()];
  if (auto constant = dyn_cast<AffineConstantExpr>(expression))
    return Scalar::of(in.emit.index(constant.getValue()));
  auto binary = cast<AffineBinaryOpExpr>(expression);
  Scalar left = evaluateAffine(binary.getLHS(), dimCount, operands, in);
  Scalar right = evaluateAffine(binary.getRHS(), dimCount, operands, in);
  Reg a = left.bits;
  Reg b = right.bits;
  Reg tag = maxUnsigned(left.tag, right.tag);
  bool isSum = binary.getKind() == AffineExprKind::Add;
  if (!isSum && binary.getKind() != AffineExprKind::Mul)
    return Scalar::withTag(divideAffine(binary.getKind(), a, right), tag);
  return breakPromiseIf(in, isSum ? addOverflows(a, b) : mulOverflows(a, b),
                        Scalar::withTag(isSum ? a + b : a * b, tag),
                        "this affine expression overflows");
}

Subscripts evaluateMap(AffineMap map, ValueRange operands, Translator &in) {
  Subscripts given = Subscripts::of(operands, in);
  Subscripts results;
  for (AffineExpr expression : map.getResults()) {
    results.values.push_back(
        evaluateAffine(expression, map.getNumDims(), given.values, in));
    auto dim = dyn_cast<AffineDimExpr>(expression);
    auto symbol = dyn_cast<AffineSymbolExpr>(expression);
    results.names.push_back(
        dim      ? operands[dim.getPosition()]
        : symbol ? operands[map.getNumDims() + symbol.getPosition()]
                 : Value());
  }
  return results;
}

static Scalar extremumOf(AffineMap map, ValueRange operands, bool isGreatest,
                         Translator &in) {
  Scalar best = Scalar::of(in.emit.index(isGreatest ? INT64_MIN : INT64_MAX));
  for (const Scalar &value : evaluateMap(map, operands, in).values)
    best = Scalar::withTag(
        (isGreatest ? maxSigned : minSigned)(best.bits, value.bits),
        maxUnsigned(best.tag, value.tag));
  return best;
}

template <typename Op>
  requires llvm::is_one_of<Op, AffineApplyOp, AffineMinOp, AffineMaxOp>::value
static void translate(Op op, Translator &in) {
  in.define(op, extremumOf(op.getMap(), op->getOperands(),
                           std::is_same_v<Op, AffineMaxOp>, in));
}

template <typename Op>
static Subscripts subscriptsOf(Op op, Translator &in) {
  return evaluateMap(op.getAffineMap(), op.getMapOperands(), in);
}

static void translate(AffineLoadOp op, Translator &in) {
  loadElement(op, in.view(op.getMemRef()), subscriptsOf(op, in), in);
}
static void translate(AffineStoreOp op, Translator &in) {
  storeElement(op.getValue(), in.view(op.getMemRef()), subscriptsOf(op, in),
               in);
}
static void translate(AffineVectorLoadOp op, Translator &in) {
  loadVector(op, in.view(op.getMemRef()), subscriptsOf(op, in), in);
}
static void translate(AffineVectorStoreOp op, Translator &in) {
  storeVector(op.getValue(), in.view(op.getMemRef()), subscriptsOf(op, in), in);
}
static void translate(AffinePrefetchOp, Translator &) {}

static LoopRange rangeOf(AffineMap lower, ValueRange lowerOperands,
                         AffineMap upper, ValueRange upperOperands,
                         int64_t step, Translator &in) {
  return {
      in,
      in.defined(extremumOf(lower, lowerOperands, true, in), {}, "the bound"),
      in.defined(extremumOf(upper, upperOperands, false, in), {}, "the bound"),
      in.emit.index(step)};
}

static void translate(AffineForOp op, Translator &in) {
  translateCountedLoop(
      in,
      rangeOf(op.getLowerBoundMap(), op.getLowerBoundOperands(),
              op.getUpperBoundMap(), op.getUpperBoundOperands(),
              op.getStepAsInt(), in),
      op.getInits());
}

static void translate(AffineIfOp op, Translator &in) {
  IntegerSet set = op.getIntegerSet();
  Subscripts constraints =
      evaluateMap(AffineMap::get(set.getNumDims(), set.getNumSymbols(),
                                 set.getConstraints(), op.getContext()),
                  op.getOperands(), in);
  Reg holds = in.emit.truth(true);
  for (auto [constraint, name, mustBeZero] :
       llvm::zip(constraints.values, constraints.names, set.getEqFlags())) {
    Reg value = in.defined(constraint, name, "the condition");
    holds = holds & (mustBeZero ? equal(value, 0) : value >= 0);
  }
  translateChoiceOfRegion(in, holds,
                          {&op.getThenRegion(), &op.getElseRegion()});
}

static void translate(AffineParallelOp op, Translator &in) {
  SmallVector<Combiner> combiners;
  Views neutrals;
  for (auto [kind, type] : llvm::zip(op.getReductions(), op.getResultTypes())) {
    Element element(type);
    std::optional<Cell> neutral =
        combiners
            .emplace_back(static_cast<arith::AtomicRMWKind>(
                              cast<IntegerAttr>(kind).getInt()),
                          element)
            .neutral();
    if (isShaped(type) || !neutral)
      return in.lack("with this reduction");
    neutrals.push_back(
        View::splat(element, Scalar::of(in.emit, element, *neutral), {}));
  }
  SmallVector<LoopRange> ranges;
  for (auto [dim, step] : llvm::enumerate(op.getSteps()))
    ranges.push_back(rangeOf(
        op.getLowerBoundMap(dim), op.getLowerBoundsOperands(),
        op.getUpperBoundMap(dim), op.getUpperBoundsOperands(), step, in));
  Carried sums(in, op.getResultTypes());
  auto reduce = [&](Operation *yield, RegSpan values) {
    Views next = sums.viewsOf(values);
    for (auto [sum, combine, term] :
         llvm::zip(next, combiners, yield->getOperands()))
      sum = View::splat(
          sum.element,
          combine(in, loadAt(in, sum, sum.offset), in.scalar(term)), {});
    return sums.pass(next);
  };
  sums.receive(translateParallelLoop(
                   in, ranges, sums.pass(neutrals), [] {}, reduce),
               op.getResults());
}

static void translate(AffineDelinearizeIndexOp op, Translator &in) {
  Regs sizes = in.indices(op.getMixedBasis());
  for (Reg size : sizes)
    checkAtLeast(in, size, 1, "the basis has {0}, and must be positive");
  Scalar linear = in.scalar(op.getLinearIndex());
  Reg rest = linear.bits;
  if (op.hasOuterBound())
    linear = breakPromiseIf(in, !lessUnsigned(rest, productOf(in.emit, sizes)),
                            linear, "the index is outside this basis");
  for (Value result : llvm::reverse(op.getResults().drop_front())) {
    Reg size = sizes.pop_back_val();
    in.define(result, Scalar::withTag(modulo(rest, size), linear.tag));
    rest = floorDiv(rest, size);
  }
  in.define(op.getResult(0), Scalar::withTag(rest, linear.tag));
}

static void translate(AffineLinearizeIndexOp op, Translator &in) {
  Regs sizes = in.indices(op.getMixedBasis());
  if (!op.hasOuterBound())
    sizes.insert(sizes.begin(), in.emit.index(INT64_MAX));
  Scalar linear = Scalar::of(in.emit.index(0));
  for (auto [dim, value, size] : llvm::enumerate(op.getMultiIndex(), sizes)) {
    Scalar index = in.scalar(value);
    // The first index may be negative even in a disjoint basis.
    if (op.getDisjoint())
      index = breakPromiseIf(in,
                             (size < 0) | (index.bits >= size) |
                                 ((index.bits < 0) & in.emit.truth(dim > 0)),
                             index, "an index is outside this disjoint basis");
    Reg scaled = linear.bits * size;
    linear = breakPromiseIf(
        in, mulOverflows(linear.bits, size) | addOverflows(scaled, index.bits),
        Scalar::withTag(scaled + index.bits,
                        maxUnsigned(linear.tag, index.tag)),
        "this linear index overflows");
  }
  in.define(op, linear);
}

void addAffine(OpRegistry &registry) {
  registry.add<AffineApplyOp, AffineMinOp, AffineMaxOp, AffineLoadOp,
               AffineStoreOp, AffineVectorLoadOp, AffineVectorStoreOp,
               AffinePrefetchOp, AffineForOp, AffineIfOp, AffineParallelOp,
               AffineDelinearizeIndexOp, AffineLinearizeIndexOp>();
}

} // namespace slicewise::execution
