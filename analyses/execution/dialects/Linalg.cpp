// The ops that have linalg's structured interface.

#include "execution/dialects/Dialects.h"
#include "execution/translate/BufferUses.h"

using namespace mlir;

namespace slicewise::execution {
namespace {

/// Adds `factor` times the expression to the coefficients of the loops, the
/// last of which is a constant. Fails unless it is linear.
bool addLinear(AffineExpr expression, int64_t factor, Indices &coefficients) {
  if (auto dim = dyn_cast<AffineDimExpr>(expression))
    return !llvm::AddOverflow(coefficients[dim.getPosition()], factor,
                              coefficients[dim.getPosition()]);
  if (auto constant = dyn_cast<AffineConstantExpr>(expression))
    return !llvm::MulOverflow(factor, constant.getValue(), factor) &&
           !llvm::AddOverflow(coefficients.back(), factor, coefficients.back());
  auto binary = cast<AffineBinaryOpExpr>(expression);
  if (binary.getKind() == AffineExprKind::Add)
    return addLinear(binary.getLHS(), factor, coefficients) &&
           addLinear(binary.getRHS(), factor, coefficients);
  auto scale = dyn_cast<AffineConstantExpr>(binary.getRHS());
  return binary.getKind() == AffineExprKind::Mul && scale &&
         !llvm::MulOverflow(factor, scale.getValue(), factor) &&
         addLinear(binary.getLHS(), factor, coefficients);
}

/// Returns true only if different indices have different addresses. Dimensions
/// of size 1 and those that are left out do not count.
bool isOneToOne(IndexSpan sizes, IndexSpan strides,
                const llvm::SmallBitVector &leftOut) {
  SmallVector<std::pair<uint64_t, uint64_t>> dims;
  for (auto [dim, size, stride] : llvm::enumerate(sizes, strides))
    if (size > 1 && !leftOut[dim])
      dims.emplace_back(llvm::AbsoluteValue(stride), size);
  llvm::sort(dims);
  uint64_t reach = 0;
  for (auto [stride, size] : dims) {
    if (stride <= reach)
      return false;
    reach = llvm::SaturatingMultiplyAdd(stride, size - 1, reach);
  }
  return true;
}

class StructuredTranslator {
public:
  StructuredTranslator(linalg::LinalgOp op, Translator &in)
      : op(op), in(in), body(*op.getBlock()), maps(op.getIndexingMapsArray()),
        inputCount(op.getNumDpsInputs()) {}

  void translate() {
    for (auto [number, operand] : llvm::enumerate(op->getOperands()))
      values.push_back(
          number < inputCount
              ? in.view(operand)
              : destinationOf(in, operand,
                              {.overwritesAll = !isRead(number) &&
                                                maps[number].isPermutation()}));
    findRanges();
    Reg isEmpty = in.emit.truth(false);
    for (Reg range : ranges)
      isEmpty = isEmpty | equal(range, 0);
    in.emit.ifThen(!isEmpty, [&] {
      spreadOverLoops();
      std::optional<llvm::SmallBitVector> reduced = reducedLoops();
      if (views.empty() || !reduced ||
          !(in.program.isForProof ? isPlainMapBody : canRunOnLanes)(body) ||
          llvm::any_of(body.getArgumentTypes(), isShaped) ||
          llvm::any_of(body.back().getOperandTypes(), isShaped))
        return emitInOrder();
      in.emit.ifElse(
          mayReorder(*reduced) & !in.probes.wantsBody(ranges), {},
          [&] { return emitReordered(*reduced), Regs(); },
          [&] { return emitInOrder(), Regs(); });
    });
    auto results = op->result_begin();
    for (const View &output : llvm::drop_begin(values, inputCount))
      if (!output.isBuffer)
        in.define(*results++, output);
  }

private:
  bool isRead(size_t number) const {
    return number < body.getNumArguments() &&
           !body.getArgument(number).use_empty();
  }
  bool isAccessed(size_t number) const {
    return number >= inputCount || isRead(number);
  }

  void findRanges() {
    ranges.resize(op.getNumLoops());
    SmallVector<std::pair<Value, size_t>> origins(ranges.size());
    for (auto [value, map] : llvm::zip(values, maps)) {
      for (auto [dim, expression] : llvm::enumerate(map.getResults())) {
        auto loop = dyn_cast<AffineDimExpr>(expression);
        if (!loop)
          continue;
        Reg size = value.sizes[dim];
        Reg &range = ranges[loop.getPosition()];
        auto &origin = origins[loop.getPosition()];
        if (range.isNull()) {
          range = size;
          origin = {value.source, dim};
        }
        in.emit.check(
            equal(size, range), {size, range},
            [name = value.source, dim = dim, origin](Machine &machine,
                                                     IndexSpan sizes) {
              const Program &program = machine.program;
              fail(FaultKind::ShapeMismatch,
                   llvm::formatv("dimension {0} of {1} has the size {2}, but "
                                 "dimension {3} of {4} has {5}",
                                 dim, program.nameOf(name, "the operand"),
                                 sizes[0], origin.second,
                                 program.nameOf(origin.first, "another"),
                                 sizes[1]),
                   Demand{sizes[0], sizes[1]});
            });
        if (size.constant())
          range = size;
      }
    }
  }

  /// If all maps are linear, this makes each operand a view over the loops, and
  /// checks its bounds once.
  void spreadOverLoops() {
    std::vector<std::vector<Indices>> coefficients;
    for (AffineMap map : maps) {
      coefficients.emplace_back();
      for (AffineExpr expression : map.getResults())
        if (!addLinear(expression, 1,
                       coefficients.back().emplace_back(ranges.size() + 1, 0)))
          return;
    }
    for (auto [value, map, ofOperand] : llvm::zip(values, maps, coefficients)) {
      View &view = views.emplace_back(value.over(ranges, {}));
      for (auto [dim, ofDim] : llvm::enumerate(ofOperand)) {
        Regs steps = in.emit.indices(ofDim);
        Reg first = steps.pop_back_val();
        if (!isa<AffineDimExpr>(map.getResult(dim)))
          checkReach(in, value, dim, reachOf(first, ranges, steps),
                     {FaultKind::ShapeMismatch});
        view.offset = view.offset + first * value.strides[dim];
        for (auto [stride, step] : llvm::zip(view.strides, steps))
          stride = stride + step * value.strides[dim];
      }
    }
  }

  /// Gives the loops that the outputs do not depend on, if those are the same
  /// for all and the other loops each select an element.
  std::optional<llvm::SmallBitVector> reducedLoops() const {
    std::optional<llvm::SmallBitVector> common;
    for (AffineMap map : llvm::drop_begin(maps, inputCount)) {
      llvm::SmallBitVector unused = getUnusedDimsBitVector(map);
      if (!map.isProjectedPermutation(/*allowZeroInResults=*/true) ||
          common.value_or(unused) != unused)
        return std::nullopt;
      common = unused;
    }
    return common;
  }

  bool isSurelyAlone(size_t output, const llvm::SmallBitVector &reduced) const {
    const View &view = views[output];
    std::optional<Indices> sizes = constantsOf(view.sizes);
    std::optional<Indices> strides = constantsOf(view.strides);
    if (!values[output].isSurelyRowMajor() &&
        !(sizes && strides && isOneToOne(*sizes, *strides, reduced)))
      return false;
    return llvm::all_of(llvm::seq(views.size()), [&](size_t other) {
      return other == output || !isAccessed(other) || !views[other].isBuffer ||
             areSurelyDistinct(view.source, views[other].source) ||
             (other < inputCount && reduced.none() &&
              view.source == views[other].source &&
              maps[output] == maps[other]);
    });
  }

  /// Gives whether no iteration reads or writes an element that an iteration of
  /// another output element writes.
  Reg mayReorder(const llvm::SmallBitVector &reduced) {
    if (llvm::all_of(llvm::seq(inputCount, views.size()), [&](size_t output) {
          return !views[output].isBuffer || isSurelyAlone(output, reduced);
        }))
      return in.emit.truth(true);
    Views buffers;
    size_t firstOutput = 0;
    for (auto [number, view] : llvm::enumerate(views))
      if (view.isBuffer && isAccessed(number)) {
        buffers.push_back(view);
        firstOutput += number < inputCount ? 1 : 0;
      }
    if (in.program.isForProof) {
      Reg isSafe = in.emit.truth(true);
      for (const View &output : llvm::drop_begin(buffers, firstOutput))
        for (auto [number, other] : llvm::enumerate(buffers))
          if (&other != &output)
            isSafe = isSafe & (number < firstOutput && reduced.none()
                                   ? areApartOrSame(output, other)
                                   : unequal(output.storage, other.storage));
      return isSafe;
    }
    auto decide = [=](HostCall &call) {
      auto cellsOf = [](const Shaped &view) {
        auto [least, greatest] = view.addressRange();
        return std::pair(view.byteOffsetOf(least),
                         view.byteOffsetOf(greatest) + view.elementBytes() - 1);
      };
      auto isDense = [&](const Shaped &view) {
        auto [first, last] = cellsOf(view);
        return view.count() * view.elementBytes() == last - first + 1;
      };
      bool isSafe = true;
      bool surelyOverlaps = false;
      for (const Shaped &output : llvm::drop_begin(call.views, firstOutput)) {
        isSafe &= isOneToOne(output.sizes, output.strides, reduced);
        for (auto [number, other] : llvm::enumerate(call.views)) {
          if (&other == &output || other.storage != output.storage ||
              cellsOf(other).second < cellsOf(output).first ||
              cellsOf(output).second < cellsOf(other).first ||
              (number < firstOutput && reduced.none() &&
               cellsOf(other) == cellsOf(output) &&
               other.strides == output.strides))
            continue;
          isSafe = false;
          surelyOverlaps |= cellsOf(other).first == cellsOf(output).first ||
                            (isDense(other) && isDense(output));
        }
      }
      for (bool answer : {isSafe, surelyOverlaps})
        call.results.push_back(Shaped::splat({}, 1, {answer}));
    };
    Type flag = IntegerType::get(op->getContext(), 1);
    Views answers = callHost(in, buffers, {}, {flag, flag}, decide);
    // A pass may take the op's word that its loops are parallel.
    in.emit.note(RunNote::WasLenient,
                 loadAt(in, answers[1], answers[1].offset).bits);
    return loadAt(in, answers[0], answers[0].offset).bits;
  }

  void emitReordered(const llvm::SmallBitVector &reduced) {
    if (auto moved = dyn_cast<BlockArgument>(body.back().getOperand(0));
        moved && moved.getOwner() == &body &&
        moved.getArgNumber() < inputCount && llvm::hasSingleElement(body) &&
        views.size() == inputCount + 1 && reduced.none())
      return copy(in, views[moved.getArgNumber()], views.back());
    Mapping mapping{.sizes = ranges,
                    .reduced = reduced,
                    .readsIndices = op.hasIndexSemantics()};
    SmallVector<size_t> positions;
    for (auto [number, view] : llvm::enumerate(views)) {
      positions.push_back(mapping.inputs.size());
      mapping.readsOutputs |= number >= inputCount && isRead(number);
      if (number >= inputCount)
        mapping.outputs.push_back(view);
      else if (isRead(number))
        mapping.inputs.push_back(view);
    }
    mapOver(in, mapping, [&](const Point &point) {
      in.loopIndices[op] = Regs(point.indices);
      Scalars arguments;
      for (size_t number = 0; number < body.getNumArguments(); ++number)
        arguments.push_back(!isRead(number) ? Scalar()
                            : number < inputCount
                                ? point.inputs[positions[number]]
                                : point.outputs[number - inputCount]);
      return in.translateScalarRegion(*body.getParent(), arguments);
    });
  }

  Reg addressOf(size_t number, RegSpan point) {
    if (!views.empty())
      return views[number].addressOf(point);
    Scalars loops =
        llvm::map_to_vector<3>(point, [](Reg at) { return Scalar::of(at); });
    Regs at;
    for (AffineExpr expression : maps[number].getResults())
      at.push_back(
          in.defined(evaluateAffine(expression, loops.size(), loops, in), {},
                     "the index"));
    for (auto [dim, index] : llvm::enumerate(at))
      checkIndex(in, values[number], dim, index, {FaultKind::ShapeMismatch});
    return values[number].addressOf(at);
  }

  /// An element that is a complex number or a vector keeps its dimensions.
  View elementAt(size_t number, RegSpan point) {
    View element = values[number].without(
        llvm::SmallBitVector(maps[number].getNumResults(), true));
    element.offset = addressOf(number, point);
    return element;
  }

  void emitInOrder() {
    forEachIteration(in, ranges, {}, [&](RegSpan point, RegSpan) {
      Emitter::Iteration iteration = noteIteration(in, point, {});
      in.loopIndices[op] = Regs(point);
      in.probes.defineLoopIndices(point);
      for (auto [number, argument] : llvm::enumerate(body.getArguments()))
        if (isRead(number))
          in.define(argument, elementAt(number, point));
      in.translateRegion(*body.getParent(), [](Operation *) {});
      for (auto [number, value] : llvm::enumerate(body.back().getOperands())) {
        View target = elementAt(inputCount + number, point);
        if (isShaped(value.getType()))
          copy(in, in.view(value), target);
        else
          storeAt(in, target, target.offset, in.scalar(value));
      }
      return Regs();
    });
  }

  linalg::LinalgOp op;
  Translator &in;
  Block &body;
  SmallVector<AffineMap> maps;
  size_t inputCount;
  Views values;
  Regs ranges;
  /// These are the values over the loops. It is empty unless all maps are
  /// linear.
  Views views;
};

} // namespace

static void translate(linalg::IndexOp op, Translator &in) {
  Regs loops = in.loopIndices.lookup(op->getParentOfType<linalg::LinalgOp>());
  if (loops.empty())
    return in.lack("outside its loops");
  in.define(op, loops[op.getDim()]);
}

static void translateStructured(Operation *op, Translator &in) {
  auto structured = cast<linalg::LinalgOp>(op);
  if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<VectorType>))
    return in.lack("on vectors");
  if (llvm::any_of(structured.getBlock()->getArgumentTypes(), [](Type type) {
        return isShaped(type) && !isSmallVector(type);
      }))
    return in.lack("on elements that are large vectors");
  StructuredTranslator(structured, in).translate();
}

void addLinalg(OpRegistry &registry) {
  registry.add<linalg::IndexOp>();
  registry.addFallback([](Operation *op) { return isa<linalg::LinalgOp>(op); },
                       translateStructured);
}

} // namespace slicewise::execution
