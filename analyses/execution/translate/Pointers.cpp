#include "execution/translate/Pointers.h"

#include "execution/runtime/RawMemory.h"
#include "execution/translate/Bitcasts.h"
#include "execution/translate/Elements.h"
#include "execution/translate/Traversal.h"

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"

using namespace mlir;

namespace slicewise::execution {

Pointer locate(Translator &in, Reg address) {
  Reg storage = in.emit.callRuntime(
      {[holder = in.emit.addHolder()](Frame &frame, const uint64_t *address,
                                      uint64_t *result) {
         // The address space forgets a buffer when that is freed.
         frame.holders[holder] = &frame.machine.memory.addresses.find(*address);
         *result = wordOf(frame.holders[holder].get());
       },
       20, /*isPure=*/true},
      address, RegType::storage())[0];
  constexpr int64_t numberBits = 64 - AddressSpace::offsetBits;
  return {storage, binary(Opcode::ShrS, address << numberBits, numberBits)};
}

Field pointerTo(Translator &in, Type type, Reg storage) {
  Reg address = in.emit.callRuntime(
      {[](Frame &frame, const uint64_t *storage, uint64_t *result) {
         *result = frame.machine.memory.addresses.expose(*storageOf(*storage));
       },
       20, /*isPure=*/true},
      storage, RegType::index())[0];
  return {type, Scalar::of(address), nullptr, {storage, in.emit.index(0)}};
}

Field movedBy(const Field &pointer, Reg bytes) {
  Field moved = pointer;
  moved.scalar.bits = pointer.scalar.bits + bytes;
  moved.pointer.offset = pointer.pointer.offset + bytes;
  return moved;
}

Pointer definedPointer(Translator &in, Value pointer) {
  in.defined(pointer, "the pointer");
  return in.fields(pointer)[0].pointer;
}

Reg allocateBytes(Translator &in, Reg count, Type element, Storage::Kind kind) {
  return in.emit.callRuntime(
      {[cellBytes = element ? Element(element).bytes() : 4, kind,
        site = in.unwritten()](Frame &frame, const uint64_t *count,
                               uint64_t *result) {
         *result =
             allocateBytes(frame.machine.memory, static_cast<int64_t>(*count),
                           cellBytes, kind, site);
       },
       200},
      count, RegType::index())[0];
}

static Access accessOf(Translator &in, unsigned bytes, bool isAtomic = false) {
  if (in.layout().isBigEndian())
    in.lack("with a big-endian data layout");
  return {.cellBytes = bytes,
          .countsBytes = true,
          .site = in.site(),
          .keepsExtras = in.program.keepsExtras,
          .isAtomic = isAtomic,
          .isInParallelLoop = in.parallelDepth > 0};
}

/// Gives the offset and the size of each access that a scalar takes. There are
/// several only if its size is no power of two, or more than 8 bytes.
static SmallVector<std::pair<unsigned, unsigned>, 1> piecesOf(Element element,
                                                              Translator &in) {
  if (element.isForeign() &&
      (!isPointer(element.type()) || in.layout().widthOf(element.type()) != 64))
    in.lack(llvm::formatv("of {0} in this data layout", element.type()));
  SmallVector<std::pair<unsigned, unsigned>, 1> pieces;
  unsigned bytes = llvm::divideCeil(element.width(), 8);
  for (unsigned offset = 0; offset < bytes; offset += pieces.back().second)
    pieces.emplace_back(offset, std::min(std::bit_floor(bytes - offset), 8U));
  return pieces;
}

Scalar loadThrough(Translator &in, Pointer pointer, Element element,
                   PointerOptions options) {
  Reg mask = options.mask.isNull() ? in.emit.truth(true) : options.mask;
  auto pieces = piecesOf(element, in);
  auto load = [&](unsigned offset, unsigned bytes, RegType type) -> Scalar {
    Regs parts = in.emit.load(accessOf(in, bytes), pointer.storage,
                              pointer.offset + offset, mask, type);
    return {parts[0], parts[1], parts[2]};
  };
  if (pieces.size() == 1)
    return withKeptExtra(in, load(0, pieces[0].second, regTypeOf(element)));
  Scalar whole = Scalar::of(in.emit, element, {});
  for (auto [offset, bytes] : pieces) {
    Scalar piece = load(offset, bytes, RegType::integer(8 * bytes));
    whole.bits = whole.bits | resizeUnsigned(piece.bits, element.width())
                                  << int64_t{8} * offset;
    whole.tag = maxUnsigned(whole.tag, piece.tag);
  }
  return whole;
}

void storeThrough(Translator &in, Pointer pointer, Element element,
                  const Scalar &value, PointerOptions options) {
  Scalar written = withKeptExtra(in, value.writtenAt(in.site()));
  auto pieces = piecesOf(element, in);
  for (auto [offset, bytes] : pieces)
    in.emit.store(accessOf(in, bytes, options.isAtomic), pointer.storage,
                  pointer.offset + offset,
                  options.mask.isNull() ? in.emit.truth(true) : options.mask,
                  (pieces.size() == 1
                       ? written
                       : Scalar::withTag(
                             resizeUnsigned(written.bits >> int64_t{8} * offset,
                                            8 * bytes),
                             written.tag))
                      .parts());
}

/// The lanes of a vector have no gaps in memory. Unless they are whole cells,
/// this gives the one integer that has them all, and otherwise null.
static Type packedTypeOf(Type type, Translator &in) {
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    type = array.getElementType();
  Element element(type);
  if (!isa<VectorType>(type) ||
      (element.width() % 8 == 0 && std::has_single_bit(element.width())))
    return {};
  int64_t width = productOf({productOf(sizesOf(type)), element.width()});
  if (width <= IntegerType::kMaxWidth)
    return IntegerType::get(type.getContext(), width);
  in.lack("of this type");
  return {};
}

/// Visits what is accessed as one scalar: each lane, or each packed vector.
static void forEachUnitAt(Translator &in, Pointer pointer, Type type,
                          bool isPacked,
                          function_ref<void(RegSpan, Pointer)> visit) {
  Indices strides = in.layout().stridesOf(type);
  Indices sizes = sizesOf(type);
  if (isPacked && !sizes.empty())
    sizes.pop_back();
  auto atPosition = [&](RegSpan position) {
    Reg offset = pointer.offset;
    for (auto [index, stride] : llvm::zip(position, strides))
      offset = offset + index * stride;
    visit(position, {pointer.storage, offset});
  };
  if (!isPacked)
    return forEachLane(in, sizes, atPosition);
  forEachLane(in, sizes, /*lanes=*/1, {}, [&](RegSpan position, RegSpan) {
    atPosition(position);
    return Regs();
  });
}

static View loadField(Translator &in, Pointer pointer, Type type) {
  View value = allocate(in, type, in.sizes(type));
  Type packed = packedTypeOf(type, in);
  Element unit = packed ? Element(packed) : value.element;
  forEachUnitAt(
      in, pointer, type, packed != nullptr, [&](RegSpan position, Pointer at) {
        Scalar loaded = loadThrough(in, at, unit);
        if (packed)
          bitcastLanes(in, View::splat(unit, loaded, {}), value.part(position));
        else
          storeAt(in, value, value.addressOf(position), loaded,
                  {.keepsTags = true});
      });
  return value;
}

static void storeField(Translator &in, Pointer pointer, Type type,
                       const View &value, bool isAtomic) {
  Type packed = packedTypeOf(type, in);
  forEachUnitAt(
      in, pointer, type, packed != nullptr, [&](RegSpan position, Pointer at) {
        View whole = packed ? allocate(in, packed, {}) : value;
        if (packed)
          bitcastLanes(in, value.part(position), whole);
        storeThrough(in, at, whole.element,
                     loadAt(in, whole,
                            packed ? whole.offset : whole.addressOf(position)),
                     {.isAtomic = isAtomic});
      });
}

Fields loadFields(Translator &in, Pointer pointer, Type type) {
  Fields fields;
  for (auto [field, offset] :
       llvm::zip(fieldTypesOf(type), in.layout().fieldOffsetsOf(type)))
    fields.push_back(in.fieldOf(
        field,
        loadField(in, {pointer.storage, pointer.offset + offset}, field)));
  return fields;
}

void storeFields(Translator &in, Pointer pointer, Type type,
                 ArrayRef<Field> fields, bool isAtomic) {
  for (auto [field, offset] :
       llvm::zip(fields, in.layout().fieldOffsetsOf(type)))
    storeField(in, {pointer.storage, pointer.offset + offset}, field.type,
               field.view(), isAtomic);
}

} // namespace slicewise::execution
