// The functions of the C library and of MLIR's runtime that work on memory, and
// the intrinsics that do the same.

#include "execution/dialects/llvm/Llvm.h"
#include "execution/runtime/RawMemory.h"
#include "execution/translate/BufferUses.h"

using namespace mlir;

namespace slicewise::execution {

static Reg defineAllocation(Operation *call, Reg bytes, Translator &in) {
  Value result = call->getResult(0);
  Reg address =
      allocateBytes(in, bytes, BufferUses::of(result, 0, in.program).element,
                    Storage::Kind::Heap);
  in.define(result, address);
  return address;
}

/// Each allocation is aligned to more than any program asks for.
template <unsigned sizeOperand>
static void translateMalloc(Operation *call, Translator &in) {
  defineAllocation(call, definedSize(call->getOperand(sizeOperand), in), in);
}

static void emitFill(Reg address, const View &byte, Reg count, Translator &in) {
  callHost(in, byte, {address, count}, {}, [site = in.site()](HostCall &call) {
    fillBytes(call.memory, call.numbers[0], call.numbers[1],
              call.views[0].at({}), site);
  });
}

static void translateCalloc(Operation *call, Translator &in) {
  Reg bytes = productOf(in.emit, {definedSize(call->getOperand(0), in),
                                  definedSize(call->getOperand(1), in)});
  Element byte(IntegerType::get(call->getContext(), 8));
  emitFill(defineAllocation(call, bytes, in),
           View::splat(byte, Scalar::of(in.emit, byte, {}), {}), bytes, in);
}

static void translateRealloc(Operation *call, Translator &in) {
  Reg old = in.defined(call->getOperand(0), "the pointer");
  Reg bytes = definedSize(call->getOperand(1), in);
  callHost(
      in, {}, {old, defineAllocation(call, bytes, in), bytes}, {},
      [site = in.site()](HostCall &call) {
        copyBytes(
            call.memory, call.numbers[0], call.numbers[1],
            std::min(call.numbers[2],
                     call.memory.addresses.find(call.numbers[0]).byteCount()),
            /*mayOverlap=*/false, site);
        freeBytes(call.memory, call.numbers[0], site);
      });
}

static void translateFree(Operation *call, Translator &in) {
  callHost(in, {}, in.defined(call->getOperand(0), "the pointer"), {},
           [site = in.site()](HostCall &call) {
             freeBytes(call.memory, call.numbers[0], site);
           });
}

/// The inline intrinsics have their length as an attribute.
static Reg lengthOf(Operation *op, Translator &in) {
  if (auto length = op->getAttrOfType<IntegerAttr>("len"))
    return in.emit.index(length.getInt());
  return definedSize(op->getOperand(2), in);
}

/// No pointer is used if the length is 0.
static Reg addressUnlessEmpty(Value pointer, Reg length, Translator &in) {
  return in.defined(in.scalar(pointer), pointer, "the pointer",
                    unequal(length, 0));
}

static void returnTarget(Operation *op, Translator &in) {
  if (op->getNumResults() > 0)
    translateAsFirstOperand(op, in);
}

template <bool mayOverlap>
static void translateMemcpy(Operation *op, Translator &in) {
  Reg length = lengthOf(op, in);
  callHost(in, {},
           {addressUnlessEmpty(op->getOperand(1), length, in),
            addressUnlessEmpty(op->getOperand(0), length, in), length},
           {}, [site = in.site()](HostCall &call) {
             copyBytes(call.memory, call.numbers[0], call.numbers[1],
                       call.numbers[2], mayOverlap, site);
           });
  returnTarget(op, in);
}

static void translateMemset(Operation *op, Translator &in) {
  Reg length = lengthOf(op, in);
  emitFill(addressUnlessEmpty(op->getOperand(0), length, in),
           in.view(op->getOperand(1)), length, in);
  returnTarget(op, in);
}

static void translateMemrefCopy(Operation *call, Translator &in) {
  callHost(in, {},
           {definedSize(call->getOperand(0), in),
            in.defined(call->getOperand(1), "the pointer"),
            in.defined(call->getOperand(2), "the pointer")},
           {}, [site = in.site()](HostCall &call) {
             copyMemRefs(call.memory, call.numbers[0], call.numbers[1],
                         call.numbers[2], site);
           });
}

/// The value has the size of one element, and the length counts elements.
static void translateDeviceMemset(Operation *call, Translator &in) {
  Pointer start = definedPointer(in, call->getOperand(0));
  Element element(call->getOperand(1).getType());
  in.emit.loop(
      definedSize(call->getOperand(2), in), {}, [&](Reg number, RegSpan) {
        storeThrough(in,
                     {start.storage, start.offset + number * element.bytes()},
                     element, in.scalar(call->getOperand(1)));
        return Regs();
      });
}

/// A stream or an event is a null pointer, since all work is done at once.
static void translateNewStream(Operation *call, Translator &in) {
  in.define(call->getResult(0), in.emit.index(0));
}

/// `gpu-to-llvm` makes calls of these.
static void addGpuRuntime(OpRegistry &registry) {
  registry.addFunction("mgpuMemAlloc", "p:ipi", translateMalloc<0>);
  registry.addFunction("mgpuMemFree", ":pp", translateFree);
  registry.addFunction("mgpuMemcpy", ":ppip", translateMemcpy<false>);
  for (StringRef name : {"mgpuMemset16", "mgpuMemset32"})
    registry.addFunction(name, ":piip", translateDeviceMemset);
  for (StringRef name : {"mgpuStreamCreate", "mgpuEventCreate"})
    registry.addFunction(name, "p:", translateNewStream);
  for (StringRef name :
       {"mgpuStreamDestroy", "mgpuStreamSynchronize", "mgpuStreamWaitEvent",
        "mgpuEventDestroy", "mgpuEventSynchronize", "mgpuEventRecord",
        "mgpuMemHostRegisterMemRef", "mgpuMemHostUnregisterMemRef",
        "mgpuSetDefaultDevice"})
    registry.addFunction(name, ":*", translateNothing);
}

void addLlvmLibrary(OpRegistry &registry) {
  for (std::string prefix : {"", "_mlir_memref_to_llvm_"}) {
    registry.addFunction(prefix.empty() ? "malloc" : prefix + "alloc", "p:i",
                         translateMalloc<0>);
    registry.addFunction(prefix + "aligned_alloc", "p:ii", translateMalloc<1>);
    registry.addFunction(prefix + "free", ":p", translateFree);
  }
  registry.addFunction("calloc", "p:ii", translateCalloc);
  registry.addFunction("realloc", "p:pi", translateRealloc);
  registry.addFunction("memcpy", "p:ppi", translateMemcpy<false>);
  registry.addFunction("memmove", "p:ppi", translateMemcpy<true>);
  registry.addFunction("memset", "p:pii", translateMemset);
  registry.addFunction("memrefCopy", ":ipp", translateMemrefCopy);
  using namespace LLVM;
  registry.add<MemcpyOp, MemcpyInlineOp>(translateMemcpy<false>);
  registry.add<MemmoveOp>(translateMemcpy<true>);
  registry.add<MemsetOp, MemsetInlineOp>(translateMemset);
  addGpuRuntime(registry);
}

} // namespace slicewise::execution
