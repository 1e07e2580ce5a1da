// The memory of a GPU, and its atomics. The host and the device share all
// buffers here.

#include "execution/dialects/gpu/Gpu.h"
#include "execution/translate/Global.h"

using namespace mlir;

namespace slicewise::execution {

void defineToken(Operation *op, Translator &in) {
  for (Value result : op->getResults())
    if (isa<gpu::AsyncTokenType>(result.getType()))
      in.define(result, in.emit.index(0));
}

bool isInWorkgroupMemory(Type memref) {
  return isWorkgroupSpace(cast<BaseMemRefType>(memref).getMemorySpace());
}

static Site unwrittenInBlock(Translator &in) {
  return in.unwritten(
      "no thread of the block has written this workgroup memory");
}

void defineWorkgroupBuffer(Value buffer, ValueRange dynamicSizes,
                           Translator &in) {
  Type type = buffer.getType();
  in.define(
      buffer,
      callHost(in, {}, in.sizes(type, dynamicSizes), type,
               [key = buffer.getAsOpaquePointer(), layout = Layout(type),
                bytes = Element(type).bytes(),
                site = unwrittenInBlock(in)](HostCall &call) {
                 call.results.push_back(call.machine.launch->workgroupBuffer(
                     key, layout.viewOf(call.numbers, /*hasGaps=*/false), bytes,
                     site));
               })[0]);
}

static void translate(gpu::DynamicSharedMemoryOp, Translator &in) {
  defineByHost(in, {}, {}, [site = unwrittenInBlock(in)](HostCall &call) {
    call.results.push_back(call.machine.launch->dynamicWorkgroupBuffer(site));
  });
}

void beginAtomic(Operation *op, Translator &in, bool dependsOnOrder) {
  in.markAtomic();
  if (in.isInKernel && (dependsOnOrder || !op->use_empty()))
    in.emit.callRuntime(
        {[](Frame &frame, const uint64_t *, uint64_t *) {
          frame.machine.launch->noteUnorderedEffect(
              "the result depends on the order of several threads' atomics");
        }},
        {});
}

void translateFence(Operation *, Translator &in) {
  // With atomics, fences order accesses that would be taken for races.
  if (in.isInKernel)
    in.lack("in a kernel");
}

static void translate(gpu::AllocOp op, Translator &in) {
  translateAllocation(op.getMemref(), op.getDynamicSizes(),
                      op.getSymbolOperands(), Storage::Kind::Heap, in);
  defineToken(op, in);
}

static void translate(gpu::DeallocOp op, Translator &in) {
  callHost(in, in.view(op.getMemref()), {}, {},
           [site = in.site()](HostCall &call) {
             call.memory.free(call.views[0], site);
           });
  defineToken(op, in);
}

static void translate(gpu::MemcpyOp op, Translator &in) {
  emitBufferCopy(op.getSrc(), op.getDst(), in);
  defineToken(op, in);
}

static void translate(gpu::MemsetOp op, Translator &in) {
  View target = in.view(op.getDst());
  copy(in, in.view(op.getValue()).broadcast(target.sizes), target);
  defineToken(op, in);
}

void addGpuMemory(OpRegistry &registry) {
  using namespace gpu;
  addThreadOps<DynamicSharedMemoryOp>(registry);
  registry.add<AllocOp, DeallocOp, MemcpyOp, MemsetOp>();
  registry.add<WaitOp, HostRegisterOp, HostUnregisterOp, SetDefaultDeviceOp>(
      defineToken);
}

} // namespace slicewise::execution
