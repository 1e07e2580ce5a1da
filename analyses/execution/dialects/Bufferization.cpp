#include "execution/dialects/Dialects.h"
#include "execution/runtime/Data.h"
#include "execution/translate/BufferUses.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;

namespace slicewise::execution {

static void translate(bufferization::AllocTensorOp op, Translator &in) {
  if (!op.getCopy())
    return defineEmpty(op, op.getDynamicSizes(), in);
  in.define(op, copyOf(in, in.view(op.getCopy()), /*inRegisters=*/false));
}

static void translate(bufferization::DeallocTensorOp, Translator &) {}

static void copyToBuffer(Operation *op, Storage::Kind kind, Translator &in) {
  Type type = op->getResult(0).getType();
  if (!isShaped(type) || !isShaped(op->getOperand(0).getType()))
    return in.lack("of this type");
  // A tensor may share the buffer of `to_buffer`, so that must not be written.
  if (View source = in.view(op->getOperand(0));
      in.program.isForProof && !source.isUnranked && isa<MemRefType>(type) &&
      Layout(type).isIdentity) {
    View buffer = allocateForProof(in, type, source.sizes, kind);
    copyBufferForProof(in, source, buffer);
    if (kind == Storage::Kind::Materialized)
      callModel(in, {ModelKind::Seal}, buffer.storage);
    return in.define(op->getResult(0), castTo(in, buffer, type));
  }
  defineByHost(in, in.view(op->getOperand(0)), {},
               [type, kind, site = in.unwritten(),
                isOnlyRead = !mayBeWritten(op->getResult(0), in.program)](
                   HostCall &call) {
                 call.memory.willRead(call.views[0], site);
                 checkType(call.results.emplace_back(bufferOf(
                               call.views[0], type, kind, site, call.memory,
                               {.isOnlyRead = isOnlyRead})),
                           type);
               });
}

static void translate(bufferization::CloneOp op, Translator &in) {
  copyToBuffer(op, Storage::Kind::Heap, in);
}
static void translate(bufferization::ToBufferOp op, Translator &in) {
  copyToBuffer(op, Storage::Kind::Materialized, in);
}

static void translate(bufferization::ToTensorOp op, Translator &in) {
  if (!isShaped(op.getType()) || !isShaped(op.getBuffer().getType()))
    return in.lack("of this type");
  // The tensor may share the buffer, so that must not be written any more.
  if (View buffer = in.view(op.getBuffer());
      in.program.isForProof && !buffer.isUnranked && !op.getWritable()) {
    callModel(in, {ModelKind::CheckAlive}, buffer.storage);
    callModel(in, {ModelKind::Seal}, buffer.storage);
    return in.define(op, castTo(in, copyOf(in, buffer, /*inRegisters=*/false),
                                op.getType()));
  }
  defineByHost(
      in, in.view(op.getBuffer()), {},
      [isWritable = op.getWritable(), type = Type(op.getType()),
       site = in.unwritten("an update of this writable tensor may have "
                           "overwritten its buffer")](HostCall &call) {
        const Shaped &buffer = call.views[0];
        Storage &lender = *buffer.storage;
        call.memory.checkAllocation(buffer);
        checkType(buffer, type);
        Shaped &tensor = call.results.emplace_back(buffer);
        if (lender.isReadOnly() && buffer.isRowMajor() && !buffer.elementWidth)
          tensor.storage = Storage::borrow(lender.bytes(), lender.cellBytes,
                                           lender.baseTag, &lender);
        else
          tensor = buffer.copied();
        tensor.storage->madeAt = site;
        tensor.storage->lender = std::make_unique<Shaped>(buffer);
        tensor.storage->mayOverwriteLender = isWritable;
        ++lender.borrowers;
        lender.updateLimits();
      });
}

static void translate(bufferization::MaterializeInDestinationOp op,
                      Translator &in) {
  View value = in.take(op.getSource());
  // The tensor may be the last that shares the buffer which it is written to.
  if (in.isTemporary(value.holder) && !value.isUnranked)
    value = withoutLender(in, value);
  if (isa<UnrankedTensorType>(op.getDest().getType()))
    return in.lack("of this type");
  View target = destinationOf(in, op.getDest());
  for (Value result : op->getResults())
    in.define(result, target);
  if (in.program.isForProof)
    return copyBufferForProof(in, value, target);
  callHost(in, {value, target}, {}, {},
           [source = value.source, name = target.source,
            site = in.site()](HostCall &call) {
             requireSameShape(call.machine, source, call.views[0].sizes, name,
                              call.views[1].sizes);
             call.memory.copy(call.views[0], call.views[1], site);
           });
}

/// Frees each allocation once, unless it is retained, which passes on the duty.
static void translate(bufferization::DeallocOp op, Translator &in) {
  Views views;
  for (Value buffer : llvm::concat<Value>(SmallVector<Value>(op.getMemrefs()),
                                          SmallVector<Value>(op.getRetained())))
    views.push_back(in.view(buffer));
  Regs conditions;
  for (Value condition : op.getConditions())
    conditions.push_back(in.defined(condition, "the condition"));
  defineByHost(in, views, conditions, [site = in.site()](HostCall &call) {
    llvm::SmallMapVector<Storage *, const Shaped *, 4> owned;
    for (auto [buffer, condition] : llvm::zip(call.views, call.numbers))
      if (condition)
        owned.try_emplace(buffer.storage.get(), &buffer);
    ArrayRef<Shaped> retained =
        ArrayRef(call.views).drop_front(call.numbers.size());
    for (const Shaped &buffer : retained)
      call.results.push_back(
          Shaped::splat({}, 1, {owned.contains(buffer.storage.get())}));
    for (const Shaped &buffer : retained)
      owned.erase(buffer.storage.get());
    for (auto [storage, buffer] : owned)
      call.memory.free(*buffer, site);
  });
}

void addBufferization(OpRegistry &registry) {
  using namespace bufferization;
  registry.add<AllocTensorOp, DeallocTensorOp, CloneOp, ToBufferOp, ToTensorOp,
               MaterializeInDestinationOp, DeallocOp>();
}

} // namespace slicewise::execution
