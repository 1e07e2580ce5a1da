#include "execution/dialects/Dialects.h"

using namespace mlir;

namespace slicewise::execution {

void loadElement(Value result, const View &source, const Subscripts &at,
                 Translator &in) {
  View element = source.part(checkedIndices(in, source, at.values, at.names));
  if (isShaped(result.getType())) {
    View lanes = allocate(in, result.getType(), element.sizes);
    copy(in, element, lanes, /*keepsTags=*/true);
    element = lanes;
  }
  in.define(result, element);
}

void storeElement(Value value, const View &target, const Subscripts &at,
                  Translator &in) {
  View element = target.part(checkedIndices(in, target, at.values, at.names));
  if (isShaped(value.getType()))
    copy(in, in.view(value), element);
  else
    storeAt(in, element, element.offset, in.scalar(value));
}

static void translate(memref::LoadOp op, Translator &in) {
  loadElement(op, in.view(op.getMemRef()), Subscripts::of(op.getIndices(), in),
              in);
}

static void translate(memref::StoreOp op, Translator &in) {
  storeElement(op.getValue(), in.view(op.getMemRef()),
               Subscripts::of(op.getIndices(), in), in);
}

/// Gives the layout of the type, with these numbers for its symbols.
static Layout layoutOf(MemRefType type, IndexSpan symbols) {
  AffineMap map = type.getLayout().getAffineMap();
  map = map.replaceDimsAndSymbols(
      {}, getAffineConstantExprs(symbols, type.getContext()), map.getNumDims(),
      0);
  return Layout(MemRefType::get(type.getShape(), type.getElementType(), map));
}

void translateAllocation(Value result, ValueRange dynamicSizes,
                         ValueRange symbolValues, Storage::Kind kind,
                         Translator &in) {
  auto type = cast<MemRefType>(result.getType());
  Regs numbers = in.sizes(type, dynamicSizes);
  if (in.program.isForProof)
    return in.define(result, allocateForProof(in, type, numbers, kind));
  size_t rank = numbers.size();
  numbers.append(in.indices(symbolValues));
  in.define(
      result,
      callHost(
          in, {}, numbers, type,
          [type, layout = Layout(type), rank, bytes = Element(type).bytes(),
           kind, site = in.unwritten()](HostCall &call) {
            IndexSpan symbols = call.numbers.drop_front(rank);
            call.results.push_back(call.memory.allocate(
                (symbols.empty() ? layout : layoutOf(type, symbols))
                    .viewOf(call.numbers.take_front(rank), /*hasGaps=*/false),
                bytes, kind, site));
          })[0]);
}

template <OneOf<memref::AllocOp, memref::AllocaOp> Op>
static void translate(Op op, Translator &in) {
  if (in.isInKernel && isInWorkgroupMemory(op.getType()))
    return defineWorkgroupBuffer(op, op.getDynamicSizes(), in);
  translateAllocation(op, op.getDynamicSizes(), op.getSymbolOperands(),
                      std::is_same_v<Op, memref::AllocOp>
                          ? Storage::Kind::Heap
                          : Storage::Kind::Stack,
                      in);
}

static void translate(memref::AllocaScopeOp op, Translator &in) {
  StackScope scope(in, op.getBodyRegion());
  Join end(in, op.getResultTypes());
  end.leadFrom(op.getBodyRegion(), in);
  end.defineResults();
  scope.end(op.getResults());
}

static void translate(memref::DeallocOp op, Translator &in) {
  // Other threads of the block may still use it.
  if (in.isInKernel && isInWorkgroupMemory(op.getMemref().getType()))
    return;
  if (in.program.isForProof)
    return (void)callModel(in, {ModelKind::Free},
                           in.view(op.getMemref()).storage);
  defineByHost(in, in.view(op.getMemref()), {},
               [site = in.site()](HostCall &call) {
                 call.memory.free(call.views[0], site);
               });
}

static void translate(memref::ReallocOp op, Translator &in) {
  defineByHost(in, in.view(op.getSource()),
               in.sizes(op.getType(), op->getOperands().drop_front()),
               [site = in.unwritten()](HostCall &call) {
                 const Shaped &old = call.views[0];
                 const Shaped &grown =
                     call.results.emplace_back(call.memory.allocate(
                         Shaped::over(nullptr, call.numbers),
                         old.elementBytes(), Storage::Kind::Heap, site));
                 int64_t kept = std::min(old.sizes[0], grown.sizes[0]);
                 call.memory.copy(old.slice(int64_t{0}, kept),
                                  grown.slice(int64_t{0}, kept), site);
                 call.memory.free(old, site);
               });
}

void emitBufferCopy(Value source, Value target, Translator &in) {
  if (in.program.isForProof)
    return copyBufferForProof(in, in.view(source), in.view(target));
  callHost(in, {in.view(source), in.view(target)}, {}, {},
           [source, target, site = in.site()](HostCall &call) {
             requireSameShape(call.machine, source, call.views[0].sizes, target,
                              call.views[1].sizes);
             call.memory.copy(call.views[0], call.views[1], site);
           });
}

static void translate(memref::CopyOp op, Translator &in) {
  emitBufferCopy(op.getSource(), op.getTarget(), in);
}

/// `update` gives the new value for the old one, which is the result.
template <typename Op>
static void updateAtomically(Op op, Translator &in,
                             function_ref<Scalar(const Scalar &)> update) {
  if (isShaped(op.getType()))
    return in.lack("on vectors");
  auto simple = dyn_cast<memref::AtomicRMWOp>(*op);
  beginAtomic(op, in,
              !simple || simple.getKind() == arith::AtomicRMWKind::assign);
  View buffer = in.view(op.getMemref());
  Subscripts at = Subscripts::of(op.getIndices(), in);
  Reg address =
      buffer.addressOf(checkedIndices(in, buffer, at.values, at.names));
  Scalar old = loadAt(in, buffer, address);
  storeAt(in, buffer, address, update(old), {.isAtomic = true});
  in.define(op, old);
}

static void translate(memref::AtomicRMWOp op, Translator &in) {
  Combiner combine(op.getKind(), Element(op.getType()));
  if (!combine.isValid())
    return in.lack("of this kind");
  updateAtomically(op, in, [&](const Scalar &old) {
    return combine(in, old, in.scalar(op.getValue()));
  });
}

static void translate(memref::GenericAtomicRMWOp op, Translator &in) {
  updateAtomically(op, in, [&](const Scalar &old) {
    return in.translateScalarRegion(op.getRegion(), old)[0];
  });
}

static void translate(memref::PrefetchOp, Translator &) {}

void addMemRef(OpRegistry &registry) {
  using namespace memref;
  registry
      .add<LoadOp, StoreOp, AllocOp, AllocaOp, AllocaScopeOp, DeallocOp,
           ReallocOp, CopyOp, AtomicRMWOp, GenericAtomicRMWOp, PrefetchOp>();
}

} // namespace slicewise::execution
