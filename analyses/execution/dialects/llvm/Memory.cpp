// Addresses, loads and stores, and the stack.

#include "execution/dialects/llvm/Llvm.h"
#include "execution/runtime/RawMemory.h"
#include "execution/translate/BufferUses.h"

using namespace mlir;

namespace slicewise::execution {

namespace {

/// The offset that an `llvm.getelementptr` adds, as its indices are read.
class Displacement {
public:
  Displacement(LLVM::GEPOp op, Translator &in)
      : bytes(in.emit.index(0)), tag(in.emit.tag(0)),
        wraps(in.emit.truth(false)),
        hasNoSignedWrap(bitEnumContainsAny(op.getNoWrapFlags(),
                                           LLVM::GEPNoWrapFlags::nusw)),
        hasNoUnsignedWrap(bitEnumContainsAny(op.getNoWrapFlags(),
                                             LLVM::GEPNoWrapFlags::nuw)) {}

  void add(const Scalar &index, int64_t size) {
    Reg count = resizeSigned(index.bits, 64);
    // Any other count leads beyond all allocations, and one comparison costs
    // less than the exact conditions.
    int64_t limit = (int64_t{1} << 56) / std::max<int64_t>(size, 1);
    if (size > 0 && hasNoUnsignedWrap)
      wraps = wraps | !lessUnsigned(count, limit);
    else if (size > 0 && hasNoSignedWrap)
      wraps = wraps | !lessUnsigned(count + limit, 2 * limit);
    bytes = bytes + count * size;
    tag = maxUnsigned(tag, index.tag);
  }

  Reg bytes;
  Reg tag;
  /// Whether it breaks a promise not to wrap.
  Reg wraps;

private:
  bool hasNoSignedWrap;
  bool hasNoUnsignedWrap;
};

} // namespace

/// `indexOf` gives the value of an index that is no constant.
static Displacement displacementOf(LLVM::GEPOp op, Translator &in,
                                   function_ref<Scalar(Value)> indexOf) {
  Displacement moved(op, in);
  Type type = op.getElemType();
  for (auto [number, index] : llvm::enumerate(op.getIndices())) {
    auto known = dyn_cast<IntegerAttr>(index);
    if (auto record = dyn_cast<LLVM::LLVMStructType>(type);
        record && number > 0) {
      moved.add(Scalar::of(in.emit.index(
                    in.layout().memberOffsetsOf(type)[known.getInt()])),
                1);
      type = record.getBody()[known.getInt()];
      continue;
    }
    if (auto array = dyn_cast<LLVM::LLVMArrayType>(type); array && number > 0)
      type = array.getElementType();
    else if (number > 0)
      type = scalarTypeOf(type);
    moved.add(known ? Scalar::of(in.emit.index(known.getInt()))
                    : indexOf(cast<Value>(index)),
              in.layout().sizeOf(type));
  }
  return moved;
}

static Scalar movedAddress(const Scalar &base, const Displacement &moved,
                           Translator &in) {
  return breakPromiseIf(
      in, moved.wraps,
      Scalar::withTag(base.bits + moved.bytes,
                      maxUnsigned(base.tag, moved.tag)),
      "the offset of this address wraps around, against its flags");
}

static bool isOnlyAccessed(Value pointer) {
  return llvm::all_of(pointer.getUses(), [](OpOperand &use) {
    return isa<LLVM::LoadOp>(use.getOwner()) ||
           (isa<LLVM::StoreOp>(use.getOwner()) && use.getOperandNumber() == 1);
  });
}

/// Gives whether both pointers are in the allocation, or at its end.
static Reg areInBounds(Pointer from, Pointer to, Translator &in) {
  // The size of what is freed or is external is not known.
  Reg size = in.emit.callRuntime(
      {[](Frame &, const uint64_t *word, uint64_t *result) {
         const Storage &storage = *storageOf(*word);
         *result = storage.isFreed || storage.kind == Storage::Kind::External
                       ? UINT64_MAX
                       : storage.byteCount();
       },
       0, /*isPure=*/true},
      from.storage, RegType::index())[0];
  return equal(from.offset, to.offset) |
         binary(Opcode::LessEqualU, maxUnsigned(from.offset, to.offset), size);
}

static void translate(LLVM::GEPOp op, Translator &in) {
  if (isShaped(op.getType())) {
    View result = allocate(in, op.getType(), in.sizes(op.getType()));
    forEachLane(in, sizesOf(op.getType()), [&](RegSpan lane) {
      auto laneOf = [&](Value value) {
        View view = in.view(value);
        return loadAt(in, view, view.addressOf(lane));
      };
      storeAt(in, result, result.addressOf(lane),
              movedAddress(laneOf(op.getBase()), displacementOf(op, in, laneOf),
                           in));
    });
    return in.define(op, result);
  }
  Field base = in.fields(op.getBase())[0];
  Displacement moved =
      displacementOf(op, in, [&](Value index) { return in.scalar(index); });
  Field result = movedBy(base, moved.bytes);
  result.scalar = movedAddress(base.scalar, moved, in);
  // An access has a better message for what is outside.
  if (bitEnumContainsAll(op.getNoWrapFlags(), LLVM::GEPNoWrapFlags::inbounds) &&
      !isOnlyAccessed(op))
    result.scalar = breakPromiseIf(
        in, !areInBounds(base.pointer, result.pointer, in), result.scalar,
        "this address is outside its allocation, although it says inbounds");
  in.defineFields(op.getResult(), result);
}

static void translate(LLVM::LoadOp op, Translator &in) {
  in.defineFields(
      op.getResult(),
      loadFields(in, definedPointer(in, op.getAddr()), op.getType()));
}

static void translate(LLVM::StoreOp op, Translator &in) {
  bool isAtomic = op.getOrdering() != LLVM::AtomicOrdering::not_atomic;
  if (isAtomic)
    beginAtomic(op, in, /*dependsOnOrder=*/true);
  storeFields(in, definedPointer(in, op.getAddr()), op.getValue().getType(),
              in.fields(op.getValue()), isAtomic);
}

static Scalar atomicallyUpdated(LLVM::AtomicBinOp kind, Element type,
                                const Scalar &old, const Scalar &given,
                                Translator &in) {
  using enum LLVM::AtomicBinOp;
  using To = arith::AtomicRMWKind;
  static const std::map<LLVM::AtomicBinOp, To> combined = {
      {xchg, To::assign},       {add, To::addi},         {_and, To::andi},
      {_or, To::ori},           {_xor, To::xori},        {max, To::maxs},
      {min, To::mins},          {umax, To::maxu},        {umin, To::minu},
      {fadd, To::addf},         {fmax, To::maxnumf},     {fmin, To::minnumf},
      {fmaximum, To::maximumf}, {fminimum, To::minimumf}};
  if (auto known = combined.find(kind); known != combined.end())
    return Combiner(known->second, type)(in, old, given);
  if (kind == fsub)
    return applyLike<arith::SubFOp>(in, type, type, {old, given});
  Reg a = old.bits;
  Reg b = given.bits;
  Reg bits = kind == sub         ? a - b
             : kind == nand      ? !(a & b)
             : kind == uinc_wrap ? select(lessUnsigned(a, b), a + 1, 0)
             : kind == udec_wrap
                 ? select(equal(a, 0) | lessUnsigned(b, a), b, a - 1)
                 : select(lessUnsigned(a, b), kind == usub_cond ? a : a.like(0),
                          a - b);
  return Scalar::withTag(bits, maxUnsigned(old.tag, given.tag));
}

static void translate(LLVM::AtomicRMWOp op, Translator &in) {
  using enum LLVM::AtomicBinOp;
  if (isShaped(op.getType()))
    return in.lack("on vectors");
  beginAtomic(op, in,
              llvm::is_contained({xchg, nand, usub_cond}, op.getBinOp()));
  Element type(op.getType());
  Pointer pointer = definedPointer(in, op.getPtr());
  Scalar old = loadThrough(in, pointer, type);
  storeThrough(
      in, pointer, type,
      atomicallyUpdated(op.getBinOp(), type, old, in.scalar(op.getVal()), in),
      {.isAtomic = true});
  in.define(op, old);
}

static void translate(LLVM::AtomicCmpXchgOp op, Translator &in) {
  beginAtomic(op, in, /*dependsOnOrder=*/true);
  Element type(op.getVal().getType());
  Pointer pointer = definedPointer(in, op.getPtr());
  Scalar old = loadThrough(in, pointer, type);
  Reg isEqual = equal(in.defined(old, {}, "the value in memory"),
                      in.defined(op.getCmp(), "the expected value"));
  storeThrough(in, pointer, type, in.scalar(op.getVal()),
               {isEqual, /*isAtomic=*/true});
  in.defineFields(
      op.getResult(),
      Fields{in.fieldOf(type.type(), old),
             in.fieldOf(IntegerType::get(op.getContext(), 1), isEqual)});
}

static void translate(LLVM::AllocaOp op, Translator &in) {
  Type element = BufferUses::of(op, 0, in.program).element;
  Reg bytes = productOf(
      in.emit, {minUnsigned(definedSize(op.getArraySize(), in), INT64_MAX),
                in.emit.index(in.layout().sizeOf(op.getElemType()))});
  for (Type field : fieldTypesOf(op.getElemType()))
    element = element ? element : field;
  in.define(op, allocateBytes(in, bytes, element, Storage::Kind::Stack));
}

static void translate(LLVM::StackSaveOp op, Translator &in) {
  in.define(op, in.emit.callRuntime(
                    {[](Frame &frame, const uint64_t *, uint64_t *result) {
                      *result = frame.machine.memory.stackHeight();
                    }},
                    {}, RegType::index())[0]);
}

static void translate(LLVM::StackRestoreOp op, Translator &in) {
  callHost(in, {}, in.defined(op.getPtr(), "the pointer"), {},
           [site = in.site()](HostCall &call) {
             call.memory.endScope(call.numbers[0], site, {});
           });
}

/// Outside its lifetime, a stack buffer counts as unwritten.
static void translateLifetime(Operation *op, Translator &in) {
  callHost(in, {}, in.scalar(op->getOperand(0)).bits, {},
           [site = in.unwritten("its lifetime begins or ends here")](
               HostCall &call) {
             uint64_t address = call.numbers[0];
             const Storage &storage = call.memory.addresses.find(address);
             if (storage.kind == Storage::Kind::Stack)
               fillBytes(call.memory, address - AddressSpace::offsetOf(address),
                         storage.byteCount(), Cell::unwritten(site), site);
           });
}

void addLlvmMemory(OpRegistry &registry) {
  using namespace LLVM;
  registry.add<GEPOp, LoadOp, StoreOp, AtomicRMWOp, AtomicCmpXchgOp, AllocaOp,
               StackSaveOp, StackRestoreOp>();
  registry.add<LifetimeStartOp, LifetimeEndOp>(translateLifetime);
  registry.add<FenceOp>(translateFence);
}

} // namespace slicewise::execution
