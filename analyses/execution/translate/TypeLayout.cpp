#include "execution/translate/TypeLayout.h"

#include "execution/translate/Fields.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/Error.h"

using namespace mlir;

namespace slicewise::execution {

TypeLayout::TypeLayout(Operation *op) : stated("e-i64:64-i128:128") {
  for (; op; op = op->getParentOp()) {
    if (auto text = op->getAttrOfType<StringAttr>(
            LLVM::LLVMDialect::getDataLayoutAttrName())) {
      // The verifier has checked the text.
      llvm::consumeError(llvm::DataLayout::parse(text).moveInto(stated));
      return;
    }
    if (llvm::any_of(op->getAttrs(), [](NamedAttribute attribute) {
          return isa<DataLayoutSpecInterface>(attribute.getValue());
        })) {
      auto order = dyn_cast_if_present<StringAttr>(
          spec.emplace(mlir::DataLayout::closest(op)).getEndianness());
      isSpecBigEndian = order && order == "big";
      return;
    }
  }
}

unsigned TypeLayout::widthOf(Type type) const {
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
  return !pointer ? Element(type).width()
         : spec   ? spec->getTypeSizeInBits(type).getFixedValue()
                  : stated.getPointerSizeInBits(pointer.getAddressSpace());
}

static int64_t storedBytesOf(Type type, const TypeLayout &layout) {
  return llvm::divideCeilSigned(
      productOf({productOf(sizesOf(type)), layout.widthOf(scalarTypeOf(type))}),
      8);
}

int64_t TypeLayout::alignmentOf(Type type) const {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return alignmentOf(array.getElementType());
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type)) {
    int64_t alignment = 1;
    if (!record.isPacked())
      for (Type member : record.getBody())
        alignment = std::max(alignment, alignmentOf(member));
    return alignment;
  }
  if (spec && (type.isIntOrFloat() || isPointer(type)))
    return static_cast<int64_t>(spec->getTypeABIAlignment(type));
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type))
    return static_cast<int64_t>(
        stated.getPointerABIAlignment(pointer.getAddressSpace()).value());
  return static_cast<int64_t>(
      type.isInteger()
          ? stated.getABIIntegerTypeAlignment(widthOf(type)).value()
          : std::bit_ceil<uint64_t>(storedBytesOf(type, *this)));
}

/// Sizes stop growing here, which is more than any run may have.
static constexpr int64_t hugeSize = int64_t{1} << 60;

static int64_t alignedTo(int64_t offset, int64_t alignment) {
  return static_cast<int64_t>(
      llvm::alignTo(std::min(offset, hugeSize), std::min(alignment, hugeSize)));
}

int64_t TypeLayout::sizeOf(Type type) const {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return std::min(productOf({static_cast<int64_t>(array.getNumElements()),
                               sizeOf(array.getElementType())}),
                    hugeSize);
  if (isa<LLVM::LLVMStructType>(type))
    return memberOffsetsOf(type).back();
  return alignedTo(storedBytesOf(type, *this), alignmentOf(type));
}

Indices TypeLayout::memberOffsetsOf(Type type) const {
  auto record = cast<LLVM::LLVMStructType>(type);
  Indices offsets;
  int64_t end = 0;
  for (Type member : record.getBody())
    end = offsets.emplace_back(
              alignedTo(end, record.isPacked() ? 1 : alignmentOf(member))) +
          sizeOf(member);
  offsets.push_back(alignedTo(end, alignmentOf(type)));
  return offsets;
}

Indices TypeLayout::fieldOffsetsOf(Type type) const {
  if (!hasFields(type))
    return {0};
  Indices offsets;
  auto append = [&](IndexSpan inner, uint64_t start) {
    for (int64_t offset : inner)
      offsets.push_back(static_cast<int64_t>(start + offset));
  };
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
    Indices inner = fieldOffsetsOf(array.getElementType());
    uint64_t size = sizeOf(array.getElementType());
    for (uint64_t index = 0; !inner.empty() && index < array.getNumElements();
         ++index)
      append(inner, index * size);
    return offsets;
  }
  for (auto [member, start] : llvm::zip(
           cast<LLVM::LLVMStructType>(type).getBody(), memberOffsetsOf(type)))
    append(fieldOffsetsOf(member), start);
  return offsets;
}

Indices TypeLayout::stridesOf(Type type) const {
  Indices strides;
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    strides.push_back(sizeOf(type = array.getElementType()));
  if (isa<VectorType>(type))
    strides.push_back(widthOf(scalarTypeOf(type)) / 8);
  return strides;
}

} // namespace slicewise::execution
