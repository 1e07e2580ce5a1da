#include "execution/backends/AccessCode.h"

#include "llvm/IR/MDBuilder.h"

namespace slicewise::execution {

using llvm::Value;

static unsigned laneCountOf(const llvm::Type *type) {
  const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

static llvm::Type *asVectorType(llvm::Type *type) {
  return type->isVectorTy() ? type : llvm::FixedVectorType::get(type, 1);
}

AccessCode::AccessCode(const Access &access, llvm::ArrayRef<Value *> operands,
                       llvm::IRBuilder<> &builder)
    : access(access), operands(operands), builder(builder),
      index(operands[Access::Index]), stride(operands[Access::Stride]),
      mask(operands[Access::Mask]), lanes(laneCountOf(mask->getType())) {
  auto *known = llvm::dyn_cast<llvm::Constant>(mask);
  isMasked = !known || !known->isAllOnesValue();
  mask = builder.CreateBitCast(mask, asVectorType(mask->getType()));
  if (!access.countsBytes || access.cellBytes == 1)
    return;
  // The rotation moves an index that is inside a cell beyond any limit.
  uint64_t shift = std::countr_zero(access.cellBytes);
  index = builder.CreateIntrinsic(
      llvm::Intrinsic::fshr, index->getType(),
      {index, index, llvm::ConstantInt::get(index->getType(), shift)});
  stride = builder.CreateAShr(stride, shift);
}

llvm::MDNode *AccessCode::aliasClass(llvm::StringRef name) const {
  llvm::MDBuilder metadata(builder.getContext());
  llvm::MDNode *parent = metadata.createTBAARoot("storage");
  if (name != "planes" && name != "contents")
    parent = metadata.createTBAAScalarTypeNode("contents", parent);
  llvm::MDNode *type = metadata.createTBAAScalarTypeNode(name, parent);
  return metadata.createTBAAStructTagNode(type, type, 0);
}

Value *AccessCode::field(llvm::Type *type, size_t offset) {
  llvm::LoadInst *value = builder.CreateAlignedLoad(
      type,
      builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(),
                                         operands[Access::Base], offset),
      llvm::Align(1));
  value->setMetadata(llvm::LLVMContext::MD_tbaa, aliasClass("planes"));
  return value;
}

AccessCode::Plane AccessCode::dataPlane() {
  return {field(builder.getPtrTy(), offsetof(Planes, data)), nullptr,
          access.cellBytes, aliasClass("data")};
}

AccessCode::Plane AccessCode::tagPlane() {
  // Storage that may be written has all its tags.
  bool isWrite = operands.size() > Access::Bits;
  return {field(builder.getPtrTy(), offsetof(Planes, tags)),
          isWrite ? nullptr
                  : field(builder.getInt64Ty(), offsetof(Planes, tagMask)),
          sizeof(uint32_t), aliasClass("tags")};
}

AccessCode::Plane AccessCode::extraPlane() {
  return {field(builder.getPtrTy(), offsetof(Planes, extras)),
          field(builder.getInt64Ty(), offsetof(Planes, extraMask)),
          sizeof(uint32_t), aliasClass("extras")};
}

Value *AccessCode::splatLike(Value *model, Value *scalar) {
  return model->getType()->isVectorTy()
             ? builder.CreateVectorSplat(laneCountOf(model->getType()), scalar)
             : scalar;
}

Value *AccessCode::isWithinLimits() {
  Value *limit =
      field(builder.getInt64Ty(),
            (operands.size() > Access::Bits ? offsetof(Planes, writable)
                                            : offsetof(Planes, readable)) +
                sizeof(uint64_t) * std::countr_zero(access.cellBytes));
  auto isBelowLimit = [&](Value *first, Value *reach) {
    Value *end = builder.CreateBinaryIntrinsic(
        llvm::Intrinsic::usub_sat, limit,
        builder.CreateAdd(reach, builder.getInt64(access.cellsPerElement - 1)));
    return builder.CreateICmpULT(first, splatLike(first, end));
  };
  if (index->getType()->isVectorTy())
    return builder.CreateAndReduce(builder.CreateOr(
        isBelowLimit(index, builder.getInt64(0)), builder.CreateNot(mask)));
  Value *span = builder.CreateMul(stride, builder.getInt64(lanes - 1));
  Value *isBackward = builder.CreateIsNeg(stride);
  // With a larger stride, the lanes could wrap around between the two ends.
  constexpr uint64_t largestStride = uint64_t{1} << 48;
  return builder.CreateAnd(
      isBelowLimit(
          builder.CreateAdd(index, builder.CreateSelect(isBackward, span,
                                                        builder.getInt64(0))),
          builder.CreateSelect(isBackward, builder.CreateNeg(span), span)),
      builder.CreateICmpULT(
          builder.CreateAdd(stride, builder.getInt64(largestStride)),
          builder.getInt64(2 * largestStride)));
}

void AccessCode::skipIfRepeated(llvm::BasicBlock *repeated) {
  if (!access.isInParallelLoop || lanes > 1 || access.cellsPerElement > 1)
    return;
  // The runtime changes these in calls that claim to write no memory.
  auto read = [&](llvm::Type *type, Value *base, size_t offset) {
    return builder.CreateAlignedLoad(
        type, builder.CreateConstGEP1_64(builder.getInt8Ty(), base, offset),
        llvm::Align(1), /*isVolatile=*/true);
  };
  Value *planes = operands[Access::Base];
  auto *tracked =
      llvm::BasicBlock::Create(builder.getContext(), "", repeated->getParent());
  auto *other =
      llvm::BasicBlock::Create(builder.getContext(), "", repeated->getParent());
  builder.CreateCondBr(
      builder.CreateICmpULT(
          index,
          read(builder.getInt64Ty(), planes,
               offsetof(Planes, tracked) +
                   sizeof(uint64_t) * std::countr_zero(access.cellBytes))),
      tracked, other);
  builder.SetInsertPoint(tracked);
  Value *last = builder.CreateGEP(
      llvm::ArrayType::get(builder.getInt8Ty(), sizeof(CellAccesses)),
      read(builder.getPtrTy(), planes, offsetof(Planes, lastAccesses)), index);
  Value *now = read(builder.getInt32Ty(),
                    read(builder.getPtrTy(), planes, offsetof(Planes, now)), 0);
  Value *isRepeated = builder.CreateICmpEQ(
      read(builder.getInt32Ty(), last, offsetof(CellAccesses, writeTime)), now);
  if (operands.size() > Access::Bits && !access.isAtomic)
    isRepeated = builder.CreateAnd(
        isRepeated, builder.CreateICmpEQ(read(builder.getInt32Ty(), last,
                                              offsetof(CellAccesses, writer)),
                                         builder.getInt32(access.site)));
  builder.CreateCondBr(
      isRepeated, repeated, other,
      llvm::MDBuilder(builder.getContext()).createLikelyBranchWeights());
  builder.SetInsertPoint(other);
}

Value *AccessCode::addressOf(const Plane &plane, Value *cell) {
  if (plane.indexMask)
    cell = builder.CreateAnd(cell, splatLike(cell, plane.indexMask));
  return builder.CreateGEP(builder.getIntNTy(8 * plane.cellBytes), plane.start,
                           cell);
}

Value *AccessCode::cellAt(unsigned lane, unsigned part) {
  Value *distance =
      builder.CreateAdd(builder.CreateMul(stride, builder.getInt64(lane)),
                        builder.getInt64(part));
  return lane == 0 && part == 0 ? index : builder.CreateAdd(index, distance);
}

Value *AccessCode::cells(unsigned part) {
  Value *all = index;
  if (!all->getType()->isVectorTy()) {
    all = builder.CreateVectorSplat(lanes, index);
    all = builder.CreateAdd(
        all, builder.CreateMul(splatLike(all, stride),
                               builder.CreateStepVector(all->getType())));
  }
  return builder.CreateAdd(all, splatLike(all, builder.getInt64(part)));
}

bool AccessCode::isContiguous(const Plane &plane, llvm::Type *type) const {
  auto *known = llvm::dyn_cast<llvm::ConstantInt>(stride);
  return !index->getType()->isVectorTy() &&
         (lanes == 1 || (known && known->equalsInt(type->getScalarSizeInBits() /
                                                   8 / plane.cellBytes)));
}

Value *AccessCode::read(const Plane &plane, llvm::Type *type, unsigned part) {
  auto marked = [&](llvm::Instruction *load) -> Value * {
    load->setMetadata(llvm::LLVMContext::MD_tbaa, plane.aliasClass);
    return load;
  };
  auto readAt = [&](llvm::Type *read, unsigned lane) {
    return marked(builder.CreateAlignedLoad(
        read, addressOf(plane, cellAt(lane, part)), llvm::Align(1)));
  };
  llvm::Type *vector = asVectorType(type);
  Value *value = llvm::Constant::getNullValue(vector);
  if (isContiguous(plane, type) && !isMasked)
    return readAt(type, 0);
  if (isContiguous(plane, type))
    value = marked(builder.CreateMaskedLoad(vector,
                                            addressOf(plane, cellAt(0, part)),
                                            llvm::Align(1), mask, value));
  else if (isMasked || index->getType()->isVectorTy())
    value = marked(builder.CreateMaskedGather(
        vector, addressOf(plane, cells(part)), llvm::Align(1), mask, value));
  else
    for (unsigned lane = 0; lane < lanes; ++lane)
      value = builder.CreateInsertElement(
          value, readAt(type->getScalarType(), lane), lane);
  return builder.CreateBitCast(value, type);
}

void AccessCode::write(const Plane &plane, Value *value, unsigned part) {
  auto mark = [&](llvm::Instruction *store) {
    store->setMetadata(llvm::LLVMContext::MD_tbaa, plane.aliasClass);
  };
  auto writeAt = [&](Value *written, unsigned lane) {
    mark(builder.CreateAlignedStore(
        written, addressOf(plane, cellAt(lane, part)), llvm::Align(1)));
  };
  if (isContiguous(plane, value->getType()) && !isMasked)
    return writeAt(value, 0);
  value = builder.CreateBitCast(value, asVectorType(value->getType()));
  if (isContiguous(plane, value->getType()))
    mark(builder.CreateMaskedStore(value, addressOf(plane, cellAt(0, part)),
                                   llvm::Align(1), mask));
  else if (isMasked || index->getType()->isVectorTy())
    mark(builder.CreateMaskedScatter(value, addressOf(plane, cells(part)),
                                     llvm::Align(1), mask));
  else
    for (unsigned lane = 0; lane < lanes; ++lane)
      writeAt(builder.CreateExtractElement(value, lane), lane);
}

std::array<Value *, 3> AccessCode::load(llvm::Type *type) {
  unsigned width = 8 * access.cellBytes * access.cellsPerElement;
  llvm::Type *words = type->getWithNewType(builder.getInt32Ty());
  Value *bits =
      type->isFPOrFPVectorTy()
          ? read(dataPlane(), type)
          : builder.CreateTrunc(
                read(dataPlane(), type->getWithNewBitWidth(width)), type);
  Value *base =
      splatLike(bits, field(builder.getInt32Ty(), offsetof(Planes, baseTag)));
  Value *tags = builder.CreateXor(read(tagPlane(), words), base);
  for (unsigned part = 1; part < access.cellsPerElement; ++part)
    tags = builder.CreateBinaryIntrinsic(
        llvm::Intrinsic::umax, tags,
        builder.CreateXor(read(tagPlane(), words, part), base));
  return {bits, tags,
          access.keepsExtras && width <= 32
              ? read(extraPlane(), words)
              : llvm::Constant::getNullValue(words)};
}

void AccessCode::store() {
  Value *bits = operands[Access::Bits];
  if (bits->getType()->isIntOrIntVectorTy())
    bits = builder.CreateZExt(
        bits, bits->getType()->getWithNewBitWidth(8 * access.cellBytes *
                                                  access.cellsPerElement));
  write(dataPlane(), bits);
  Value *tags = builder.CreateXor(
      operands[Access::Tag],
      splatLike(bits, field(builder.getInt32Ty(), offsetof(Planes, baseTag))));
  for (unsigned part = 0; part < access.cellsPerElement; ++part) {
    write(tagPlane(), tags, part);
    if (access.keepsExtras)
      write(extraPlane(), operands[Access::Extra], part);
  }
}

} // namespace slicewise::execution
