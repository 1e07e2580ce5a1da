#include "execution/translate/Fields.h"

#include "support/Limits.h"

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"

using namespace mlir;

namespace slicewise::execution {

bool hasFields(Type type) {
  return isa<LLVM::LLVMStructType, LLVM::LLVMArrayType>(type) &&
         !isVectorLike(type);
}

bool isPointer(Type type) { return isa<LLVM::LLVMPointerType>(type); }

bool holdsPointer(Type type) {
  return llvm::any_of(fieldTypesOf(type), [](Type field) {
    return isPointer(scalarTypeOf(field));
  });
}

size_t fieldCountOf(Type type) {
  if (!hasFields(type))
    return 1;
  uint64_t count = 0;
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    count = llvm::SaturatingMultiply<uint64_t>(
        array.getNumElements(), fieldCountOf(array.getElementType()));
  else
    for (Type member : cast<LLVM::LLVMStructType>(type).getBody())
      if (count <= limits::maxAggregateFields)
        count += fieldCountOf(member);
  return std::min<uint64_t>(count, limits::maxAggregateFields + 1);
}

static void appendFieldTypes(Type type, size_t end, SmallVector<Type> &fields) {
  if (fields.size() == end)
    return;
  if (!hasFields(type))
    return fields.push_back(type);
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    for (size_t left = std::min(array.getNumElements(), end); left > 0; --left)
      appendFieldTypes(array.getElementType(), end, fields);
  else
    for (Type member : cast<LLVM::LLVMStructType>(type).getBody())
      appendFieldTypes(member, end, fields);
}

SmallVector<Type> fieldTypesOf(TypeRange types) {
  SmallVector<Type> fields;
  for (Type type : types)
    appendFieldTypes(type, fields.size() + fieldCountOf(type), fields);
  return fields;
}

FieldRange::FieldRange(Type type, IndexSpan position) : rest(position) {
  while (!rest.empty() && hasFields(type)) {
    int64_t index = rest.consume_front();
    if (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
      type = array.getElementType();
      first += index * fieldCountOf(type);
      continue;
    }
    ArrayRef<Type> members = cast<LLVM::LLVMStructType>(type).getBody();
    for (Type member : members.take_front(index))
      first += fieldCountOf(member);
    type = members[index];
  }
  count = fieldCountOf(type);
}

SmallVector<Type> typesOf(ArrayRef<Field> fields) {
  return llvm::map_to_vector(fields, std::mem_fn(&Field::type));
}

} // namespace slicewise::execution
