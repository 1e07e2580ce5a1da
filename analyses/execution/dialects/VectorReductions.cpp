#include "execution/dialects/VectorMask.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace slicewise::execution {

Combiner combinerOf(vector::CombiningKind kind, Element element,
                    Operation *reduction) {
  using From = vector::CombiningKind;
  using To = arith::AtomicRMWKind;
  static const std::map<From, To> kinds = {
      {From::ADD, To::addi},         {From::MUL, To::muli},
      {From::MINUI, To::minu},       {From::MINSI, To::mins},
      {From::MAXUI, To::maxu},       {From::MAXSI, To::maxs},
      {From::AND, To::andi},         {From::OR, To::ori},
      {From::XOR, To::xori},         {From::MINNUMF, To::minnumf},
      {From::MAXNUMF, To::maxnumf},  {From::MINIMUMF, To::minimumf},
      {From::MAXIMUMF, To::maximumf}};
  To own = element.isFloat() && kind == From::ADD   ? To::addf
           : element.isFloat() && kind == From::MUL ? To::mulf
                                                    : kinds.at(kind);
  return {own, element, reduction};
}

namespace {

/// Combines a term into a sum for each point of a space. The operands are
/// indexed by some of the space's dimensions, and the term is the product of
/// those that are not the sum.
class Reduction {
public:
  Reduction(vector::CombiningKind kind, size_t rank, Translator &in)
      : in(in), result(in.emit.op->getResult(0)), element(result.getType()),
        combine(combinerOf(kind, element, in.emit.op)),
        multiply(combinerOf(vector::CombiningKind::MUL, element)),
        mask(in.emit.op, {}, in), space(rank, in.emit.index(1)) {}

  void addFactor(Value value, IndexSpan dims) {
    const View &view = factors.emplace_back(in.view(value), dims).first;
    for (auto [dim, size] : llvm::zip(dims, view.sizes))
      space[dim] = size;
  }

  void addMask(const View &view) { mask.views.push_back(view); }

  /// Without an initial value, a sum starts with its first term.
  void sumInto(Value initial, IndexSpan dims) {
    std::optional<Cell> neutral = combine.neutral();
    if (!combine.isValid() || (!initial && !neutral) ||
        llvm::any_of(factors, [&](const auto &factor) {
          return factor.first.element.isFloat() != element.isFloat();
        }))
      return in.lack("of these types");
    View sums = allocate(in, result.getType(), in.sizes(result.getType()));
    copy(in,
         initial ? in.view(initial).broadcast(sums.sizes)
                 : View::splat(element, Scalar::of(in.emit, element, *neutral),
                               sums.sizes),
         sums);
    Mapping mapping{.sizes = space,
                    .outputs = {sums.over(space, dims)},
                    .reduced = llvm::SmallBitVector(space.size(), true),
                    .readsOutputs = true};
    for (int64_t dim : dims)
      mapping.reduced[dim] = false;
    for (const auto &[view, factorDims] : factors)
      mapping.inputs.push_back(view.over(space, factorDims));
    for (const View &view : mask.views)
      mapping.inputs.push_back(view.broadcast(space));
    if (!initial && dims.empty())
      mapping.outputs.push_back(
          View::splat(Element(IntegerType::get(result.getContext(), 1)),
                      Scalar::of(in.emit.truth(true)), space));
    mapOver(in, mapping,
            [&](const Point &point) { return update(point, !initial); });
    in.define(result, sums);
  }

  /// The product and the sum are rounded once.
  bool isFused = false;

private:
  Scalar applyOp(StringRef name, ArrayRef<Element> types,
                 ArrayRef<Scalar> operands) {
    return apply(in,
                 {OpRegistry::get().scalarRuleOf(name),
                  SmallVector<Element, 3>(types), element},
                 operands);
  }

  Scalars update(const Point &point, bool startsWithTerm) {
    Scalars terms;
    for (auto [factor, value] : llvm::zip(factors, point.inputs)) {
      Element from = factor.first.element;
      terms.push_back(from.type() == element.type()
                          ? value
                          : applyOp(element.isFloat()
                                        ? arith::ExtFOp::getOperationName()
                                        : arith::ExtSIOp::getOperationName(),
                                    from, value));
    }
    Reg enabled = mask.narrow(in.emit.truth(true),
                              point.inputs.drop_front(terms.size()), in);
    Scalar sum = point.outputs[0];
    Scalar next;
    if (isFused) {
      next = applyOp(math::FmaOp::getOperationName(),
                     {element, element, element}, {terms[0], terms[1], sum});
    } else {
      Scalar term =
          terms.size() == 1 ? terms[0] : multiply(in, terms[0], terms[1]);
      Reg isFirst = point.outputs.size() > 1 ? point.outputs[1].bits
                                             : in.emit.truth(startsWithTerm);
      next = isFirst.is(true) ? term
                              : select(isFirst, term, combine(in, sum, term));
    }
    Scalars outputs{select(enabled, next, sum)};
    if (point.outputs.size() > 1)
      outputs.push_back(Scalar::of(point.outputs[1].bits & !enabled));
    return outputs;
  }

  Translator &in;
  Value result;
  Element element;
  Combiner combine;
  Combiner multiply;
  VectorMask mask;
  Regs space;
  SmallVector<std::pair<View, Indices>, 2> factors;
};

} // namespace

static Indices firstDims(size_t count) {
  return llvm::to_vector<4>(llvm::seq<int64_t>(count));
}

void translateReduction(vector::CombiningKind kind, Value vector, Value initial,
                        const View *mask, Translator &in) {
  size_t rank = sizesOf(vector.getType()).size();
  Reduction reduction(kind, rank, in);
  reduction.addFactor(vector, firstDims(rank));
  if (mask)
    reduction.addMask(*mask);
  reduction.sumInto(initial, {});
}

static void translate(vector::ReductionOp op, Translator &in) {
  translateReduction(op.getKind(), op.getVector(), op.getAcc(), nullptr, in);
}

static void translate(vector::MultiDimReductionOp op, Translator &in) {
  Indices dims = firstDims(op.getSourceVectorType().getRank());
  Reduction reduction(op.getKind(), dims.size(), in);
  reduction.addFactor(op.getSource(), dims);
  llvm::erase_if(dims, [&](int64_t dim) {
    return llvm::is_contained(op.getReductionDims(), dim);
  });
  reduction.sumInto(op.getAcc(), dims);
}

static void translate(vector::ContractionOp op, Translator &in) {
  auto dimsOf = [maps = op.getIndexingMapsArray()](size_t operand) {
    return llvm::map_to_vector<4>(
        maps[operand].getResults(), [](AffineExpr dim) -> int64_t {
          return cast<AffineDimExpr>(dim).getPosition();
        });
  };
  Reduction reduction(op.getKind(), op.getIteratorTypes().size(), in);
  reduction.addFactor(op.getLhs(), dimsOf(0));
  reduction.addFactor(op.getRhs(), dimsOf(1));
  reduction.sumInto(op.getAcc(), dimsOf(2));
}

static void translate(vector::OuterProductOp op, Translator &in) {
  Indices dims = firstDims(op.getResultVectorType().getRank());
  vector::CombiningKind kind =
      op.getAcc() ? op.getKind() : vector::CombiningKind::MUL;
  Reduction reduction(kind, dims.size(), in);
  reduction.addFactor(op.getLhs(), int64_t{0});
  reduction.addFactor(op.getRhs(), IndexSpan(dims).drop_front());
  reduction.isFused =
      kind == vector::CombiningKind::ADD && Element(op.getType()).isFloat();
  reduction.sumInto(op.getAcc(), dims);
}

/// As MLIR lowers it, an inclusive scan has no use for its initial value.
static void translate(vector::ScanOp op, Translator &in) {
  Combiner combine = combinerOf(op.getKind(), Element(op.getSourceType()));
  if (!combine.isValid())
    return in.lack("of this kind");
  View terms = in.view(op.getSource());
  View sums = allocate(in, op.getSourceType(), terms.sizes);
  View last = copyOf(in, in.view(op.getInitialValue()), sums.isInRegisters());
  size_t dim = op.getReductionDim();
  forEachLane(in, sizesOf(op.getSourceType()), 1, {}, [&](RegSpan at, RegSpan) {
    Regs line(at);
    line.erase(line.begin() + dim);
    Regs from(at);
    from[dim] = maxSigned(at[dim] - (op.getInclusive() ? 0 : 1), 0);
    Scalar term = loadAt(in, terms, terms.addressOf(from));
    Scalar sum = loadAt(in, last, last.addressOf(line));
    sum = select(at[dim] > 0, combine(in, sum, term),
                 op.getInclusive() ? term : sum);
    storeAt(in, sums, sums.addressOf(at), sum);
    storeAt(in, last, last.addressOf(line), sum);
    return Regs();
  });
  in.define(op.getResult(0), sums);
  in.define(op.getResult(1), last);
}

void addVectorReductions(OpRegistry &registry) {
  using namespace vector;
  registry.add<ReductionOp, MultiDimReductionOp, ContractionOp, OuterProductOp,
               ScanOp>();
}

} // namespace slicewise::execution
