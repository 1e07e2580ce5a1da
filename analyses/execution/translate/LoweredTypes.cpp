#include "execution/translate/LoweredTypes.h"

#include "execution/runtime/RawMemory.h"
#include "execution/translate/Checks.h"
#include "execution/translate/Elements.h"
#include "execution/translate/HostCalls.h"
#include "execution/translate/Pointers.h"
#include "execution/translate/Traversal.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"

using namespace mlir;

namespace slicewise::execution {

static bool areScalarsAlike(Type type, Type lowered) {
  if (type == lowered)
    return true;
  if (isa<FunctionType, gpu::AsyncTokenType>(type))
    return isPointer(lowered);
  // LLVM has no type for most narrow floats, and they become integers.
  Element element(type);
  return lowered.isInteger() &&
         (type.isIndex()
              ? !Element(lowered).isWide() && !lowered.isInteger(1)
              : !element.isForeign() &&
                    regTypeOf(element) == regTypeOf(Element(lowered)));
}

/// Whether the scalars of a memref's elements are where LLVM has them.
static bool hasLayoutOfLlvm(BaseMemRefType type) {
  Element element(type);
  Indices lanes = laneSizesOf(type);
  return !element.isWide() &&
         (!element.isForeign() || isPointer(element.type())) &&
         (lanes.empty() || (element.width() == 8 * element.bytes() &&
                            llvm::isPowerOf2_64(lanes.back()))) &&
         (isUnranked(type) || cast<MemRefType>(type).isStrided());
}

static size_t countMemRefParts(BaseMemRefType type, ArrayRef<Type> parts,
                               MemRefForm form) {
  if (!hasLayoutOfLlvm(type))
    return 0;
  if (form != MemRefForm::Descriptor)
    return isPointer(parts[0]) &&
           (form == MemRefForm::DescriptorPointer ||
            (type.hasRank() && Layout(type).isIdentity &&
             (type.hasStaticShape() || type.getRank() == 1)));
  if (!type.hasRank())
    return parts.size() >= 2 && parts[0].isInteger(64) && isPointer(parts[1])
               ? 2
               : 0;
  size_t count = 3 + 2 * type.getRank();
  bool fits =
      parts.size() >= count && isPointer(parts[0]) && isPointer(parts[1]) &&
      llvm::all_equal(parts.slice(2, count - 2)) &&
      areScalarsAlike(IndexType::get(type.getContext()), parts[2]) &&
      (!Element(type).type().isIndex() || Element(parts[2]).width() == 64);
  return fits ? count : 0;
}

size_t countLoweredParts(Type type, ArrayRef<Type> parts, MemRefForm form) {
  if (parts.empty() || parts[0] == type)
    return parts.empty() ? 0 : 1;
  if (isa<TensorType, BaseMemRefType>(parts[0]))
    return isa<TensorType, BaseMemRefType>(type) &&
           isa<TensorType>(type) == isa<TensorType>(parts[0]) &&
           getElementTypeOrSelf(type) == getElementTypeOrSelf(parts[0]) &&
           succeeded(verifyCompatibleShape(type, parts[0]));
  if (auto memref = dyn_cast<BaseMemRefType>(type))
    return countMemRefParts(memref, parts, form);
  if (auto complex = dyn_cast<ComplexType>(type))
    return parts.size() >= 2 && parts[0] == complex.getElementType() &&
                   parts[1] == parts[0]
               ? 2
               : 0;
  return !isa<TensorType>(type) && !isa<ComplexType>(parts[0]) &&
         isShaped(type) == isShaped(parts[0]) &&
         productOf(sizesOf(type)) == productOf(sizesOf(parts[0])) &&
         areScalarsAlike(scalarTypeOf(type), scalarTypeOf(parts[0]));
}

static Type usualLoweringOf(Type type) {
  MLIRContext *context = type.getContext();
  Type pointer = LLVM::LLVMPointerType::get(context);
  Type word = IntegerType::get(context, 64);
  SmallVector<Type> members;
  if (auto memref = dyn_cast<MemRefType>(type)) {
    members = {pointer, pointer};
    members.append(1 + 2 * memref.getRank(), word);
  } else if (isa<UnrankedMemRefType>(type)) {
    members = {word, pointer};
  } else if (auto complex = dyn_cast<ComplexType>(type)) {
    members.append(2, complex.getElementType());
  } else if (auto vector = dyn_cast<VectorType>(type)) {
    Indices sizes = vector.getRank() > 0 ? sizesOf(type) : Indices{1};
    type = VectorType::get(sizes.pop_back_val(),
                           usualLoweringOf(vector.getElementType()));
    while (!sizes.empty())
      type = LLVM::LLVMArrayType::get(type, sizes.pop_back_val());
  } else if (type.isIntOrIndex()) {
    type = IntegerType::get(context, Element(type).width());
  }
  return members.empty() ? type
                         : LLVM::LLVMStructType::getLiteral(context, members);
}

Type loweredStructOf(TypeRange types, MLIRContext *context) {
  return LLVM::LLVMStructType::getLiteral(
      context, llvm::map_to_vector(types, usualLoweringOf));
}

std::optional<int64_t> rankOfDescriptor(Type type) {
  auto record = dyn_cast<LLVM::LLVMStructType>(type);
  ArrayRef<Type> members = record ? record.getBody() : ArrayRef<Type>();
  if (members.size() < 3 || !isPointer(members[0]) || !isPointer(members[1]) ||
      !members[2].isInteger())
    return std::nullopt;
  if (members.size() == 3)
    return 0;
  auto sizes = dyn_cast<LLVM::LLVMArrayType>(members[3]);
  if (members.size() != 5 || !sizes || members[4] != sizes ||
      sizes.getElementType() != members[2] || !hasFields(sizes))
    return std::nullopt;
  return sizes.getNumElements();
}

/// Takes a scalar, a vector, or a tensor or memref that only needs a cast.
static Field converted(Translator &in, const Field &value, Type type) {
  if (value.type == type)
    return value;
  if (isa<TensorType, BaseMemRefType>(type))
    return in.fieldOf(type, castTo(in, value.view(), type));
  Element element(type);
  View source = reshaped(in, value.view(), in.sizes(type));
  if (element.width() == source.element.width()) {
    source.element = element;
    return in.fieldOf(type, source);
  }
  in.program.narrowsIndex = true;
  View result = allocate(in, type, source.sizes);
  mapOver(in, {source.sizes, {source}, {result}}, [&](const Point &point) {
    const Scalar &index = point.inputs[0];
    return Scalars{
        Scalar::withTag(resizeSigned(index.bits, element.width()), index.tag)};
  });
  return in.fieldOf(type, result);
}

static ElementLayout elementLayoutOf(Type memref) {
  return {Element(memref).width(), laneSizesOf(memref)};
}

static Fields lowerUnranked(Translator &in, const Field &value,
                            ArrayRef<Type> parts) {
  Views words = callHost(
      in, value.view(), {}, parts,
      [element = elementLayoutOf(value.type),
       site = in.site()](HostCall &call) {
        const Shaped &view = call.views[0];
        for (uint64_t word : {uint64_t{view.rank() - element.lanes.size()},
                              storeMemRef(call.memory, view, element, site)})
          call.results.push_back(Shaped::splat({}, sizeof word, {word}));
      });
  return {in.fieldOf(parts[0], words[0]), in.fieldOf(parts[1], words[1])};
}

static Fields lowerMemRef(Translator &in, const Field &value,
                          ArrayRef<Type> parts, MemRefForm form) {
  if (form == MemRefForm::DescriptorPointer) {
    Type descriptor = usualLoweringOf(value.type);
    Field pointer = in.fieldOf(
        parts[0],
        allocateBytes(in, in.emit.index(in.layout().sizeOf(descriptor)),
                      parts[0], Storage::Kind::Outside));
    storeFields(in, pointer.pointer, descriptor,
                lower(in, value, fieldTypesOf(descriptor)));
    return {pointer};
  }
  if (isUnranked(value.type))
    return lowerUnranked(in, value, parts);
  View view = withStatedLayout(value.view(), value.type);
  Field allocated = pointerTo(in, parts[0], view.storage);
  Field aligned = movedBy(allocated, maxSigned(view.byteShift, 0));
  if (form == MemRefForm::BarePointer)
    return {aligned};
  Indices lanes = laneSizesOf(value.type);
  Regs numbers{view.offset / productOf(lanes)};
  llvm::append_range(numbers, llvm::drop_end(view.sizes, lanes.size()));
  for (Reg stride : llvm::drop_end(view.strides, lanes.size()))
    numbers.push_back(stride / productOf(lanes));
  Fields fields{allocated, aligned};
  for (Reg number : numbers)
    fields.push_back(converted(
        in, in.fieldOf(IndexType::get(value.type.getContext()), number),
        parts[2]));
  return fields;
}

Fields lower(Translator &in, const Field &value, ArrayRef<Type> parts,
             MemRefForm form) {
  if (isa<BaseMemRefType>(value.type) && !isa<BaseMemRefType>(parts[0]))
    return lowerMemRef(in, value, parts, form);
  if (parts.size() == 1)
    return {converted(in, value, parts[0])};
  Fields halves;
  for (auto [index, part] : llvm::enumerate(parts))
    halves.push_back(in.fieldOf(part, value.view().part(in.emit.index(index))));
  return halves;
}

static Shaped memRefAtPointer(Memory &memory, uint64_t address, Type type) {
  Shaped view = memory.addresses.viewAt(address, Element(type).width());
  view.sizes = sizesOf(type);
  if (view.rank() > 0 && ShapedType::isDynamic(view.sizes[0]))
    view.sizes[0] =
        std::max<int64_t>(view.storage->byteCount() - view.byteShift, 0) /
        view.elementBytes() / productOf(laneSizesOf(type));
  view.strides = rowMajorStrides(view.sizes);
  return view;
}

static Field raiseMemRef(Translator &in, Type type, ArrayRef<Field> parts,
                         MemRefForm form) {
  if (form == MemRefForm::DescriptorPointer) {
    in.defined(parts[0].scalar, {}, "the pointer to the descriptor");
    return raise(in, type,
                 loadFields(in, parts[0].pointer, usualLoweringOf(type)));
  }
  in.program.viewsBytes = true;
  bool isRanked = form == MemRefForm::Descriptor && !isUnranked(type);
  Regs numbers;
  // A memref knows its allocation, and so has no use for that pointer.
  for (const Field &part : parts.drop_front(isRanked ? 1 : 0))
    numbers.push_back(resizeSigned(
        in.defined(part.scalar, {}, "a field of the descriptor"), 64));
  return in.fieldOf(
      type,
      callHost(in, {}, numbers, type,
               [type, form, element = elementLayoutOf(type),
                site = in.site()](HostCall &call) {
                 IndexSpan fields = call.numbers;
                 checkType(
                     call.results.emplace_back(
                         form == MemRefForm::BarePointer
                             ? memRefAtPointer(call.memory, fields[0], type)
                         : isUnranked(type)
                             ? loadMemRef(call.memory, fields[0], fields[1],
                                          element, site)
                             : memRefOf(call.memory, fields, element)),
                     type);
               })[0]);
}

Field raise(Translator &in, Type type, ArrayRef<Field> parts, MemRefForm form) {
  if (isa<BaseMemRefType>(type) && !isa<BaseMemRefType>(parts[0].type))
    return raiseMemRef(in, type, parts, form);
  if (parts.size() == 1)
    return converted(in, parts[0], type);
  View complex = allocate(in, type, in.sizes(type));
  for (auto [index, part] : llvm::enumerate(parts))
    storeAt(in, complex, in.emit.index(index), part.scalar);
  return in.fieldOf(type, complex);
}

} // namespace slicewise::execution
