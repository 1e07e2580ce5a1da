#include "execution/dialects/Dialects.h"
#include "execution/runtime/Copying.h"

using namespace mlir;

namespace slicewise::execution {

void defineEmpty(Value result, ValueRange dynamicSizes, Translator &in) {
  Type type = result.getType();
  Cell initial = sparse_tensor::getSparseTensorEncoding(type)
                     ? Cell{0, in.site()}
                     : Cell::unwritten(in.unwritten());
  in.define(result, View::splat(Element(type),
                                Scalar::of(in.emit, Element(type), initial),
                                in.sizes(type, dynamicSizes)));
}

static void translate(tensor::EmptyOp op, Translator &in) {
  defineEmpty(op, op.getDynamicSizes(), in);
}

static void translate(tensor::SplatOp op, Translator &in) {
  View element = in.view(op.getInput());
  if (element.needsConstantIndices())
    element = inStorage(in, element);
  in.define(op,
            element.broadcast(in.sizes(op.getType(), op.getDynamicSizes())));
}

void translateFromElements(Operation *op, Translator &in) {
  Type type = op->getResult(0).getType();
  Regs sizes = in.sizes(type);
  Regs flat = in.emit.indices(laneSizesOf(type));
  flat.insert(flat.begin(), in.emit.index(op->getNumOperands()));
  View list = isSmallVector(type)
                  ? reshaped(in, allocate(in, type, sizes), flat)
                  : allocate(in, Element(type), flat);
  for (auto [number, element] : llvm::enumerate(op->getOperands())) {
    View place = list.part(in.emit.index(number));
    if (isShaped(element.getType()))
      copy(in, in.view(element), place);
    else
      storeAt(in, place, place.offset, in.scalar(element));
  }
  in.define(op->getResult(0), reshaped(in, list, sizes));
}

static void translate(tensor::FromElementsOp op, Translator &in) {
  translateFromElements(op, in);
}

static void translate(tensor::ExtractOp op, Translator &in) {
  loadElement(op, in.view(op.getTensor()), Subscripts::of(op.getIndices(), in),
              in);
}

static void translate(tensor::InsertOp op, Translator &in) {
  View whole = destinationOf(in, op.getDest());
  storeElement(op.getScalar(), whole, Subscripts::of(op.getIndices(), in), in);
  in.define(op, whole);
}

/// Sets the elements that are wanted to what the region yields for their
/// indices.
static void generateElements(Region &body, const View &target, Translator &in,
                             function_ref<Reg(RegSpan)> isWanted) {
  RegSpan sizes = RegSpan(target.sizes).take_front(body.getNumArguments());
  auto compute = [&](RegSpan at) {
    for (auto [argument, index] : llvm::zip(body.getArguments(), at))
      in.define(argument, index);
    Value element;
    in.translateRegion(
        body, [&](Operation *yield) { element = yield->getOperand(0); });
    return element;
  };
  if (in.program.isForProof && sizes.size() == target.rank() &&
      isPlainMapBody(body.front()))
    return mapForProof(
        in, {.sizes = Regs(sizes), .outputs = {target}},
        [&](const Point &point) {
          Regs old = point.outputs[0].parts();
          return scalarsOf(in.emit.ifElse(
              isWanted(point.indices), typesOf(old),
              [&] { return in.scalar(compute(point.indices)).parts(); },
              [&] { return old; }));
        });
  forEachIteration(in, sizes, {}, [&](RegSpan at, RegSpan) {
    in.emit.ifThen(isWanted(at), [&] {
      Emitter::Iteration iteration = noteIteration(in, at, body.getArguments());
      copy(in, in.view(compute(at)), target.part(at));
    });
    return Regs();
  });
}

static void translate(tensor::GenerateOp op, Translator &in) {
  View result = allocate(in, op.getType(),
                         in.sizes(op.getType(), op.getDynamicExtents()));
  generateElements(op.getBody(), result, in,
                   [&](RegSpan) { return in.emit.truth(true); });
  in.define(op, result);
}

/// The operands must not be negative. The sum stops growing at INT64_MAX.
static Reg saturatingSum(Reg a, Reg b) { return minUnsigned(a + b, INT64_MAX); }

/// Checks that a new tensor of these sizes has the type, and makes it.
static View allocateAs(Type type, RegSpan sizes, Translator &in) {
  Element element(type);
  View shape = View::splat(element, Scalar::of(in.emit, element, {}), sizes);
  return allocate(in, element, castTo(in, shape, type).sizes);
}

static void translate(tensor::PadOp op, Translator &in) {
  View inner = in.view(op.getSource());
  Regs starts = in.indices(op.getMixedLowPad());
  Regs sizes = inner.sizes;
  for (auto [size, before, after] :
       llvm::zip(sizes, starts, in.indices(op.getMixedHighPad()))) {
    checkAtLeast(in, minSigned(before, after), 0, "the padding is {0}");
    size = saturatingSum(saturatingSum(size, before), after);
  }
  View padded = allocateAs(op.getType(), sizes, in);
  Block &body = op.getRegion().front();
  if (Value padding = body.back().getOperand(0);
      llvm::hasSingleElement(body) && padding.getParentBlock() != &body) {
    copy(in, in.view(padding).broadcast(padded.sizes), padded);
  } else {
    generateElements(op.getRegion(), padded, in, [&](RegSpan at) {
      Reg isInside = in.emit.truth(true);
      for (auto [index, start, size] : llvm::zip(at, starts, inner.sizes))
        isInside = isInside & lessUnsigned(index - start, size);
      return !isInside;
    });
  }
  copy(in, inner, padded.slice(starts, inner.sizes));
  in.define(op, padded);
}

static void translate(tensor::ConcatOp op, Translator &in) {
  size_t dim = op.getDim();
  Regs sizes = in.view(op.getInputs()[0]).sizes;
  Reg length = in.emit.index(0);
  for (Value input : op.getInputs()) {
    View piece = in.view(input);
    sizes[dim] = piece.sizes[dim];
    checkSameShape(in, piece, {}, sizes);
    length = saturatingSum(length, sizes[dim]);
  }
  sizes[dim] = length;
  View joined = allocateAs(op.getType(), sizes, in);
  Regs starts(sizes.size(), in.emit.index(0));
  for (Value input : op.getInputs()) {
    View piece = in.view(input);
    copy(in, piece, joined.slice(starts, piece.sizes));
    starts[dim] = starts[dim] + piece.sizes[dim];
  }
  in.define(op, joined);
}

namespace {
/// What a gather reads or a scatter writes for each list of coordinates. Both
/// run in the runtime, where the first view has the coordinates and the second
/// is the whole tensor.
struct Coordinates {
  static IndexSpan outerSizes(const HostCall &call) {
    return IndexSpan(call.views[0].sizes).drop_back();
  }
  Indices pieceSizes(const HostCall &call) const {
    Indices sizes = call.views[1].sizes;
    for (int64_t dim : dims)
      sizes[dim] = 1;
    return sizes;
  }
  /// Gives the sizes of all pieces together, with or without the unit
  /// dimensions that the op's type may leave out.
  Indices allSizes(const HostCall &call, bool isReduced) const {
    Indices sizes(outerSizes(call));
    for (auto [dim, size] : llvm::enumerate(pieceSizes(call)))
      if (!isReduced || !llvm::is_contained(dims, dim))
        sizes.push_back(size);
    return sizes;
  }
  Shaped pieceAt(IndexSpan at, HostCall &call) const {
    const Shaped &view = call.views[1];
    const Program &program = call.machine.program;
    Indices starts(view.rank(), 0);
    Shaped list = call.views[0].part(at);
    for (auto [position, dim] : llvm::enumerate(dims)) {
      Cell cell = list.at(static_cast<int64_t>(position));
      if (!cell.isDefined())
        program.sites.failAtUse(cell, "an index in", program.nameOf(indices));
      starts[dim] = Element(indices.getType()).toSigned(cell.bits);
      if (starts[dim] < 0 || starts[dim] >= view.sizes[dim])
        failOutside(call.machine, view.storage.get(), whole, dim,
                    view.sizes[dim], starts[dim], FaultKind::AccessOutOfBounds);
    }
    Budget::spend(200);
    return view.slice(starts, pieceSizes(call));
  }

  Value indices;
  Value whole;
  Indices dims;
};
} // namespace

static void translate(tensor::GatherOp op, Translator &in) {
  bool isReduced = op.getType().getRank() < op.getIndicesType().getRank() - 1 +
                                                op.getSourceType().getRank();
  if (in.program.isForProof)
    return defineAsUnknownFunction(in);
  defineByHost(
      in, {in.view(op.getIndices()), in.view(op.getSource())}, {},
      [coordinates = Coordinates{op.getIndices(), op.getSource(),
                                 Indices(op.getGatherDims())},
       isReduced, type = op.getType(), site = in.site()](HostCall &call) {
        Shaped pieces = Shaped::dense(coordinates.allSizes(call, false),
                                      call.views[1].elementBytes());
        forEachIndex(Coordinates::outerSizes(call), [&](IndexSpan at) {
          copyElements(coordinates.pieceAt(at, call), pieces.part(at), site);
        });
        checkType(call.results.emplace_back(
                      pieces.reshaped(coordinates.allSizes(call, isReduced))),
                  type);
      });
}

static void translate(tensor::ScatterOp op, Translator &in) {
  bool isReduced =
      op.getSourceType().getRank() <
      op.getIndicesType().getRank() - 1 + op.getDestType().getRank();
  if (in.program.isForProof)
    return defineAsUnknownFunction(in);
  View whole = destinationOf(in, op.getDest());
  callHost(in, {in.view(op.getIndices()), whole, in.view(op.getSource())}, {},
           {},
           [coordinates = Coordinates{op.getIndices(), op.getDest(),
                                      Indices(op.getScatterDims())},
            source = Value(op.getSource()), isReduced,
            site = in.site()](HostCall &call) {
             requireSameShape(call.machine, source, call.views[2].sizes, {},
                              coordinates.allSizes(call, isReduced));
             Shaped pieces =
                 call.views[2].reshaped(coordinates.allSizes(call, false));
             llvm::DenseSet<int64_t> written;
             forEachIndex(Coordinates::outerSizes(call), [&](IndexSpan at) {
               Shaped target = coordinates.pieceAt(at, call);
               if (target.count() > 0 && !written.insert(target.offset).second)
                 fail(FaultKind::InvalidOperand,
                      "the indices at " + spellIndices(at) + " are not unique");
               copyElements(pieces.part(at), target, site);
             });
           });
  in.define(op, whole);
}

void addTensor(OpRegistry &registry) {
  using namespace tensor;
  registry.add<EmptyOp, SplatOp, FromElementsOp, ExtractOp, InsertOp,
               GenerateOp, PadOp, ConcatOp, GatherOp, ScatterOp>();
}

} // namespace slicewise::execution
