#include "execution/translate/ProbeEmitter.h"

#include "execution/backends/Observer.h"
#include "execution/translate/Translator.h"
#include "parse/StandIns.h"
#include "support/Limits.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;

namespace slicewise::execution {

static constexpr StringLiteral markerAttribute = "slicewise.marker";

/// An implicit terminator counts too, so that one can stop after the last
/// statement of a loop.
static bool isStatement(Operation *op, const Program &program) {
  return program.spelling.isWritten(op) ||
         (!op->getNextNode() && op->getPrevNode() &&
          program.spelling.isWritten(op->getPrevNode()));
}

static bool hasStatements(Block &block, const Program &program) {
  return !block.empty() && program.spelling.isWritten(&block.front());
}

/// Whether other probes may be reached while the op runs. Its loops are then
/// always stepped, so that the values of its call can be read meanwhile.
static bool mayReachOtherProbes(Operation *op, const Translator &in) {
  if (isa<CallOpInterface>(op)) {
    FunctionOpInterface callee = in.program.calleeOf(op);
    return !callee || !callee.isExternal();
  }
  return isa<gpu::LaunchOp, gpu::LaunchFuncOp>(op) ||
         (in.isInKernel && !isPure(op) &&
          llvm::is_contained({"gpu", "nvvm", "rocdl"},
                             op->getName().getDialectNamespace()));
}

bool isMarker(Operation *op) {
  return parse::isStandIn(op) && op->hasAttr(markerAttribute);
}

void addMarkers(Operation *function, const IRMapping &copies,
                Program &program) {
  MLIRContext *context = function->getContext();
  context->getOrLoadDialect(parse::standInName.split('.').first);
  std::vector<Probe> &markers = program.probes->markers;
  OpBuilder builder(context);
  auto mark = [&](Probe probe) {
    // A use would keep the lowering from removing a shape.
    llvm::erase_if(probe.values, [](Value value) {
      return value.getType().getDialect().getNamespace() == "tosa";
    });
    OperationState state(copies.lookup(probe.op)->getLoc(), parse::standInName);
    for (Value value : probe.values)
      state.addOperands(copies.lookup(value));
    state.addAttribute(markerAttribute,
                       builder.getIndexAttr(std::ssize(markers)));
    builder.create(state);
    markers.push_back(std::move(probe));
  };
  function->walk([&](Block *block) {
    if (!hasStatements(*block, program) ||
        isa<vector::MaskOp>(block->getParentOp()))
      return;
    builder.setInsertionPointToStart(copies.lookup(block));
    mark({Probe::Kind::Arguments, block->getParentOp(),
          SmallVector<Value, 1>(block->getArguments())});
    for (Operation &op : *block) {
      builder.setInsertionPoint(copies.lookup(&op));
      mark({Probe::Kind::Statement, &op});
      builder.setInsertionPointAfter(copies.lookup(&op));
      if (!op.hasTrait<OpTrait::IsTerminator>())
        mark({Probe::Kind::Results, &op, observedValuesOf(&op)});
    }
  });
}

FieldPlace ProbeEmitter::placeOf(const View &view, Type type,
                                 Regs &visible) const {
  auto show = [&](Reg reg) { return visible.emplace_back(reg).id(); };
  FieldPlace place{type};
  if (view.isInRegisters()) {
    place.cells = *view.cells;
    for (const auto &cell : place.cells)
      for (Emitter::Lane part : cell)
        show({in.emit, part.reg});
  } else {
    place.storage = show(view.storage);
    place.byteShift = show(view.byteShift);
  }
  if (!isShaped(type))
    return place;
  place.offset = show(view.offset);
  place.sizes = llvm::map_to_vector<2>(view.sizes, show);
  place.strides = llvm::map_to_vector<2>(view.strides, show);
  return place;
}

void ProbeEmitter::add(Probe probe, ValueRange own) {
  ProbeTable &table = *in.program.probes;
  Regs visible;
  for (auto [value, stand] : llvm::zip(probe.values, own)) {
    if (!in.isDefined(stand) || hidden.contains(stand) ||
        table.placeOf(in.emit.function, value))
      continue;
    ValuePlace place;
    for (const Field &field : in.fields(stand))
      place.push_back(placeOf(field.view(), field.type, visible));
    if (auto entry = keptEntries.find(stand); entry != keptEntries.end())
      place.front().kept = entry->second;
    table.places[{&in.emit.function, value}] = std::move(place);
  }
  llvm::sort(visible, [](Reg a, Reg b) { return a.id() < b.id(); });
  visible.erase(llvm::unique(visible), visible.end());
  bool isInside = probe.kind == Probe::Kind::Arguments &&
                  !isa<FunctionOpInterface, gpu::LaunchOp>(probe.op);
  in.emit.probe(
      table.probes.size(),
      probe.kind == Probe::Kind::Statement && mayReachOtherProbes(probe.op, in)
          ? 0
          : (isa<FunctionOpInterface>(probe.op) ? 1 : levelOf(probe.op)) +
                (isInside ? 1 : 0),
      visible);
  table.probes.push_back(std::move(probe));
}

bool ProbeEmitter::isAuthors(Operation *op) const {
  return isOn && in.program.originalOf(op) == op;
}

void ProbeEmitter::addCaptured(Operation *launch, ValueRange values) {
  if (isAuthors(launch))
    add({Probe::Kind::Arguments, launch, values}, values);
}

void ProbeEmitter::enterBlock(Block &block) {
  if (isAuthors(block.getParentOp()) && block.getNumArguments() > 0 &&
      hasStatements(block, in.program))
    add({Probe::Kind::Arguments, block.getParentOp(),
         SmallVector<Value, 1>(block.getArguments())},
        block.getArguments());
}

void ProbeEmitter::beforeOp(Operation *op) {
  if (isAuthors(op) && isStatement(op, in.program))
    add({Probe::Kind::Statement, op}, {});
}

void ProbeEmitter::afterOp(Operation *op) {
  if (!isAuthors(op) || !isStatement(op, in.program))
    return;
  if (SmallVector<Value, 1> values = observedValuesOf(op); !values.empty())
    add({Probe::Kind::Results, op, values}, values);
}

void ProbeEmitter::translateMarker(Operation *marker) {
  if (isOn)
    add(in.program.probes->markers
            [marker->getAttrOfType<IntegerAttr>(markerAttribute).getInt()],
        marker->getOperands());
}

void ProbeEmitter::keep(Value tensor, const View &view) {
  if (!isOn || view.isInRegisters() || hidden.contains(tensor) ||
      isa<BaseMemRefType>(tensor.getType()))
    return;
  unsigned entry =
      keptEntries.try_emplace(tensor, keptEntries.size()).first->second;
  in.emit.callForBookkeeping(
      [entry](Frame &frame, const uint64_t *operands, uint64_t *) {
        Storage &storage = *storageOf(operands[0]);
        if (frame.kept.size() <= entry)
          frame.kept.resize(entry + 1);
        // Looking at all tensors of the call is worth it only for a large new
        // one.
        if (storage.keptCount == 0 &&
            storage.byteCount() > limits::maxKeptTensorBytes / 1024)
          KeptTensor::trim(frame.kept);
        frame.kept[entry] = KeptTensor(storage);
      },
      view.storage);
}

void ProbeEmitter::defineLoopIndices(RegSpan indices) {
  if (isOn)
    in.program.probes
        ->loopIndices[{&in.emit.function, in.program.originalOf(in.emit.op)}] =
        llvm::map_to_vector(indices, std::mem_fn(&Reg::id));
}

Reg ProbeEmitter::wantsBody(RegSpan ranges) {
  Operation *op = in.program.originalOf(in.emit.op);
  if (!isOn || op->getNumRegions() == 0 ||
      !hasStatements(op->getRegion(0).front(), in.program))
    return in.emit.truth(false);
  return in.emit.callRuntime(
      {[op](Frame &frame, const uint64_t *points, uint64_t *result) {
        Machine &machine = frame.machine;
        *result = machine.observer->wantsBodyOf(
            op, static_cast<int64_t>(*points), *machine.call);
      }},
      productOf(in.emit, ranges), RegType::boolean())[0];
}

} // namespace slicewise::execution
