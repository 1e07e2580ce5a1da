#include "execution/dialects/Loops.h"

#include "execution/translate/Blocks.h"
#include "execution/translate/BufferUses.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise::execution {

LoopRange::LoopRange(Translator &in, Reg lower, Reg upper, Reg step,
                     bool isUnsigned)
    : lower(lower), upper(upper), step(step), isUnsigned(isUnsigned) {
  in.emit.check(
      isUnsigned ? unequal(step, 0) : step > 0, step,
      [](Machine &, IndexSpan step) {
        fail(FaultKind::InvalidOperand,
             llvm::formatv("the step is {0}, and must be positive", step[0]),
             Demand{step[0], 1, true});
      });
  count = select(isUnsigned ? lessUnsigned(lower, upper) : lower < upper,
                 binary(Opcode::DivU, upper - lower - 1, step) + 1, 0);
}

Reg LoopRange::at(Reg number) const {
  Emitter &emit = number.emitter();
  Reg value = lower + number * step;
  int64_t end = emit.rangeOf(upper).getSignedMax().getSExtValue();
  // An older register may also be used where the loop has no iteration.
  if (!isUnsigned && end > INT64_MIN && !number.constant() &&
      value.id() >= number.id())
    emit.assumeBetween(value, emit.rangeOf(lower).getSignedMin().getSExtValue(),
                       end - 1);
  return value;
}

void translateCountedLoop(Translator &in, const LoopRange &range,
                          ValueRange initial) {
  Operation *op = in.emit.op;
  Region &body = op->getRegion(0);
  BlockArgument variable = body.getArgument(0);
  Carried carried(in, op->getResultTypes());
  Regs last = in.emit.loop(
      range.count, carried.pass(initial), [&](Reg number, RegSpan values) {
        Reg index = range.at(number);
        in.firstIterations[op] = equal(number, 0);
        Emitter::Iteration iteration = noteIteration(in, index, variable);
        in.define(variable,
                  resizeUnsigned(index, Element(variable.getType()).width()));
        carried.receive(values, body.getArguments().drop_front());
        Regs next;
        in.translateRegion(body, [&](Operation *yield) {
          next = carried.pass(yield->getOperands());
        });
        return next;
      });
  carried.receive(last, op->getResults());
}

template <typename Action>
static void emitMemoryAction(Translator &in, Action action) {
  in.emit.callForBookkeeping(
      [action](Frame &frame, const uint64_t *, uint64_t *) {
        action(frame.machine.memory);
      },
      {});
}

SharedWrites::SharedWrites(Translator &in, ValueRange shared, Region &body) {
  for (Value value : shared)
    if (mayBeWritten(value, in.program, &body))
      for (const Field &field : in.fields(value))
        add(field);
  addWhatBodyReaches(body);
}

void SharedWrites::add(const Field &field) {
  if (isPointer(field.type))
    storages.push_back(field.pointer.storage);
  else if (isa<BaseMemRefType>(field.type))
    storages.push_back(field.shaped->storage);
}

void SharedWrites::addWhatBodyReaches(Region &body) {
  body.walk([&](Operation *op) {
    reachesGlobals |=
        isa<memref::GetGlobalOp, LLVM::AddressOfOp, CallOpInterface>(op);
    reachesAnyAddress |= isa<LLVM::LoadOp, LLVM::IntToPtrOp>(op) &&
                         holdsPointer(op->getResult(0).getType());
  });
}

void SharedWrites::beginWatching(Translator &in, bool allowsEqualWrites) const {
  callHost(in, {}, storages, {},
           [allowsEqualWrites, globals = reachesGlobals,
            all = reachesAnyAddress](HostCall &call) {
             RaceDetector &races = call.memory.races;
             races.beginLoop(allowsEqualWrites);
             for (int64_t word : call.numbers) {
               Storage *storage = storageOf(word);
               races.watch(storage->unranked ? storage->unranked->storage
                                             : storage);
             }
             if (globals)
               for (const auto &[name, buffer] : call.machine.globals)
                 if (buffer.storage->kind == Storage::Kind::Global)
                   races.watch(buffer.storage);
             if (all)
               for (const StorageRef &storage : call.memory.addresses.buffers())
                 races.watch(storage);
           });
}

/// Returns false if the body can write nothing that its iterations share.
static bool beginWatching(Translator &in, Region &body) {
  llvm::SetVector<Value> captured;
  getUsedValuesDefinedAbove(body, captured);
  SharedWrites writes(in, captured.getArrayRef(), body);
  bool isForall = isa<scf::ForallOp>(in.emit.op);
  if (writes.isEmpty() && (!isForall || in.emit.op->getNumResults() == 0))
    return false;
  writes.beginWatching(in, /*allowsEqualWrites=*/isForall);
  return true;
}

Regs translateParallelLoop(Translator &in, ArrayRef<LoopRange> ranges,
                           RegSpan initial, function_ref<void()> prepare,
                           function_ref<Regs(Operation *, RegSpan)> finish) {
  Region &body = in.emit.op->getRegion(0);
  ValueRange variables = body.getArguments().take_front(ranges.size());
  bool isForProof = in.program.isForProof;
  if (isForProof)
    callModel(in, {.kind = ModelKind::BeginParallel,
                   .number = isa<scf::ForallOp>(in.emit.op)});
  bool isWatched = !isForProof && beginWatching(in, body);
  llvm::SaveAndRestore depth(in.parallelDepth,
                             in.parallelDepth + (isWatched ? 1 : 0));
  Regs counts;
  for (const LoopRange &range : ranges)
    counts.push_back(minUnsigned(range.count, INT64_MAX));
  Regs last = forEachIteration(
      in, counts, initial, [&](RegSpan numbers, RegSpan values) {
        Reg isFirst = in.emit.truth(true);
        for (Reg number : numbers)
          isFirst = isFirst & equal(number, 0);
        in.firstIterations[body.getParentOp()] = isFirst;
        Regs indices;
        for (auto [variable, range, number] :
             llvm::zip(variables, ranges, numbers))
          in.define(variable, indices.emplace_back(range.at(number)));
        Emitter::Iteration iteration = noteIteration(in, indices, variables);
        if (isWatched)
          emitMemoryAction(
              in, [](Memory &memory) { memory.races.nextIteration(); });
        if (isForProof)
          callModel(in, {ModelKind::NextIteration}, numbers);
        StackScope scope(in, body);
        prepare();
        Regs next;
        in.translateRegion(body, [&](Operation *terminator) {
          next = finish(terminator, values);
        });
        scope.end();
        if (isWatched)
          emitMemoryAction(
              in, [](Memory &memory) { memory.checkRepeatedWrites(); });
        return next;
      });
  if (isWatched)
    emitMemoryAction(in, [](Memory &memory) { memory.races.endLoop(); });
  if (isForProof)
    callModel(in, {ModelKind::EndParallel});
  return last;
}

void translateChoiceOfRegion(Translator &in, RegSpan conditions,
                             ArrayRef<Region *> regions) {
  Join end(in, in.emit.op->getResultTypes());
  emitCases(in.emit, conditions,
            [&](size_t number) { end.leadFrom(*regions[number], in); });
  end.defineResults();
}

} // namespace slicewise::execution
