// The ops of tensor and memref that see the same elements in another way, and
// those that ask for a shape.

#include "execution/dialects/Dialects.h"
#include "execution/translate/BufferUses.h"

using namespace mlir;

namespace slicewise::execution {

static Regs laneSizes(Type type, Translator &in) {
  return in.emit.indices(laneSizesOf(type));
}

static Reg askShape(const View &unranked, Reg dim, Translator &in) {
  View answer =
      callHost(in, unranked, dim, IndexType::get(in.emit.op->getContext()),
               [](HostCall &call) {
                 IndexSpan sizes = call.views[0].sizes;
                 auto dim = static_cast<uint64_t>(call.numbers[0]);
                 call.results.push_back(Shaped::splat(
                     {}, sizeof(int64_t),
                     {dim < sizes.size() ? sizes[dim] : sizes.size()}));
               })[0];
  return loadAt(in, answer, answer.offset).bits;
}

static Reg rankOf(Value value, Translator &in) {
  View view = in.view(value);
  return (view.isUnranked ? askShape(view, in.emit.index(-1), in)
                          : in.emit.index(view.rank())) -
         std::ssize(laneSizesOf(value.getType()));
}

template <OneOf<tensor::DimOp, memref::DimOp> Op>
static void translate(Op op, Translator &in) {
  View view = in.view(op.getSource());
  Reg dim = in.index(Value(op.getIndex()));
  in.emit.check(
      lessUnsigned(dim, rankOf(op.getSource(), in)), dim,
      [name = view.source](Machine &machine, IndexSpan dim) {
        fail(FaultKind::InvalidOperand,
             llvm::formatv("{0} has no dimension {1}",
                           machine.program.nameOf(name, "the operand"), dim[0]),
             Demand{dim[0], 0});
      });
  Reg size = view.isUnranked ? askShape(view, dim, in) : in.emit.index(0);
  for (auto [number, candidate] : llvm::enumerate(view.sizes))
    size = select(equal(dim, number), candidate, size);
  in.define(op, size);
}

template <OneOf<tensor::RankOp, memref::RankOp> Op>
static void translate(Op op, Translator &in) {
  in.define(op, rankOf(op.getOperand(), in));
}

/// The view must fit the type of the op's result.
static void defineView(const View &view, Translator &in) {
  Value result = in.emit.op->getResult(0);
  in.define(result, castTo(in, view, result.getType()));
}

template <OneOf<tensor::CastOp, memref::CastOp, memref::MemorySpaceCastOp,
                vector::TypeCastOp>
              Op>
static void translate(Op op, Translator &in) {
  defineView(in.take(op->getOperand(0)), in);
}

static void translate(tensor::BitcastOp op, Translator &in) {
  defineView(inStorage(in, in.take(op.getSource())), in);
}

template <OneOf<memref::AssumeAlignmentOp, memref::DistinctObjectsOp> Op>
static void translate(Op op, Translator &in) {
  for (auto [result, source] : llvm::zip(op->getResults(), op->getOperands()))
    in.define(result, in.view(source));
}

/// Gives the stride of the group's dimensions as one, and checks that there is
/// such a stride.
static Reg collapsedStride(const View &view, const ReassociationIndices &group,
                           bool endsDynamically, Translator &in) {
  Reg size = in.emit.index(1);
  Reg stride = view.strides[group.back()];
  Reg isContiguous = in.emit.truth(true);
  for (int64_t dim : llvm::reverse(group)) {
    Reg isLong = view.sizes[dim] > 1;
    stride = select(isLong & equal(size, 1), view.strides[dim], stride);
    isContiguous =
        isContiguous & (!isLong | equal(view.strides[dim], size * stride));
    size = productOf(in.emit, {size, view.sizes[dim]});
  }
  in.emit.check(isContiguous | view.isEmpty(), view.storage,
                [group](Machine &machine, IndexSpan storage) {
                  machine.memory.failAt(
                      *storageOf(storage[0]), FaultKind::ImpossibleCast,
                      "the dimensions " + spellIndices(group) +
                          " are not contiguous");
                });
  if (endsDynamically)
    noteAmbiguityIf(
        in, unequal(stride, view.strides[group.back()]),
        "dimensions are contiguous only because a dynamic size is 1");
  return stride;
}

/// In a proof, a collapse and an expansion then count elements in the same way.
static bool needsCopyToReshape(const View &view, Translator &in) {
  return in.program.isForProof && !view.isBuffer && !view.isInRegisters();
}

template <typename Op>
static ReshapeGroups groupsOf(Op op, size_t laneRank) {
  size_t sourceRank = op.getSrcType().getRank();
  size_t resultRank = op.getType().getRank();
  ReshapeGroups groups;
  for (const ReassociationIndices &group : op.getReassociationIndices())
    groups.push_back(sourceRank > resultRank
                         ? std::pair<size_t, size_t>(group.size(), 1)
                         : std::pair<size_t, size_t>(1, group.size()));
  if (groups.empty())
    groups.emplace_back(sourceRank, resultRank);
  groups.append(laneRank, {1, 1});
  return groups;
}

template <OneOf<tensor::CollapseShapeOp, memref::CollapseShapeOp> Op>
static void translate(Op op, Translator &in) {
  View view = in.take(op.getSrc());
  Regs lanes = laneSizes(op.getType(), in);
  Regs sizes;
  Regs strides;
  for (const ReassociationIndices &group : op.getReassociationIndices()) {
    sizes.push_back(productOf(
        in.emit, RegSpan(view.sizes).slice(group.front(), group.size())));
    if (view.isBuffer)
      strides.push_back(collapsedStride(
          view, group, op.getSrcType().isDynamicDim(group.back()), in));
  }
  if (sizes.empty())
    checkSameCount(in, productOf(in.emit, view.sizes), lanes);
  sizes.append(lanes);
  strides.append(rowMajorStrides(lanes));
  if (!view.isBuffer)
    return defineView(
        needsCopyToReshape(view, in)
            ? reshapeForProof(in, view, sizes, groupsOf(op, lanes.size()))
            : reshaped(in, view, sizes),
        in);
  view.sizes = sizes;
  view.strides = strides;
  defineView(view, in);
}

template <OneOf<tensor::ExpandShapeOp, memref::ExpandShapeOp> Op>
static void translate(Op op, Translator &in) {
  View view = in.take(op.getSrc());
  Regs lanes = laneSizes(op.getType(), in);
  Regs sizes = in.indices(op.getMixedOutputShape());
  Regs strides(sizes.size(), in.emit.index(1));
  SmallVector<ReassociationIndices> groups = op.getReassociationIndices();
  if (groups.empty())
    checkSameCount(in, in.emit.index(1), sizes);
  for (auto [group, size, stride] :
       llvm::zip(groups, view.sizes, view.strides)) {
    RegSpan parts = RegSpan(sizes).slice(group.front(), group.size());
    checkSameCount(in, size, parts);
    for (auto [dim, factor] : llvm::zip(group, rowMajorStrides(parts)))
      strides[dim] = factor * stride;
  }
  sizes.append(lanes);
  if (needsCopyToReshape(view, in))
    return defineView(
        reshapeForProof(in, view, sizes, groupsOf(op, lanes.size())), in);
  llvm::append_range(strides, RegSpan(view.strides).take_back(lanes.size()));
  view.sizes = sizes;
  view.strides = strides;
  defineView(view, in);
}

/// Takes a tensor and a list of sizes whose length is a constant.
static void reshapeByList(const View &view, Value shape, Translator &in) {
  View list = in.view(shape);
  Regs sizes;
  for (int64_t dim = 0; dim < *list.sizes[0].constant(); ++dim)
    sizes.push_back(resizeSigned(
        in.defined(loadAt(in, list, list.addressOf(in.emit.index(dim))), shape,
                   "a size in"),
        64));
  sizes.append(laneSizes(in.emit.op->getResult(0).getType(), in));
  checkSameCount(in, productOf(in.emit, view.sizes), sizes);
  defineView(reshaped(in, view, sizes), in);
}

template <OneOf<tensor::ReshapeOp, memref::ReshapeOp> Op>
static void translate(Op op, Translator &in) {
  if (in.program.isForProof && isa<RankedTensorType>(op.getType()) &&
      isa<RankedTensorType>(op.getSource().getType()))
    return reshapeByList(in.view(op.getSource()), op.getShape(), in);
  defineByHost(
      in, {in.view(op.getSource()), in.view(op.getShape())}, {},
      [shape = Value(op.getShape()), type = Type(op.getType()),
       site = in.site()](HostCall &call) {
        Shaped &view = call.results.emplace_back(std::move(call.views[0]));
        const Shaped &list = call.views[1];
        const Program &program = call.machine.program;
        call.memory.willRead(list, site);
        Indices sizes;
        forEachAddress(list, [&](int64_t address) {
          Cell size = list.get(address);
          if (!size.isDefined())
            program.sites.failAtUse(size, "a size in", program.nameOf(shape));
          sizes.push_back(Element(shape.getType()).toSigned(size.bits));
        });
        sizes.append(laneSizesOf(type));
        requireSameCount(view.count(), sizes);
        if (view.isBuffer()) {
          view.strides = rowMajorStrides(sizes);
          view.sizes = sizes;
        } else {
          view = view.reshaped(sizes);
        }
        checkType(view, type);
      });
}

static void translate(memref::TransposeOp op, Translator &in) {
  Indices permutation;
  for (unsigned dim = 0; dim < op.getPermutation().getNumResults(); ++dim)
    permutation.push_back(op.getPermutation().getDimPosition(dim));
  defineView(in.view(op.getIn()).transposed(permutation), in);
}

static void translate(memref::ReinterpretCastOp op, Translator &in) {
  View view = in.view(op.getSource());
  if (view.isUnranked)
    view = callHost(in, view, {}, MemRefType::get({}, view.element.type()),
                    [](HostCall &call) {
                      Shaped &base = call.results.emplace_back(call.views[0]);
                      base.sizes = base.strides = {};
                    })[0];
  Regs lanes = laneSizes(op.getType(), in);
  Reg laneCount = productOf(in.emit, lanes);
  view.sizes = in.indices(op.getMixedSizes());
  for (Reg size : view.sizes)
    checkAtLeast(in, size, 0, "a size is {0}");
  view.strides = in.indices(op.getMixedStrides());
  view.offset = in.index(op.getMixedOffsets()[0]) * laneCount;
  for (Reg &stride : view.strides)
    stride = stride * laneCount;
  view.sizes.append(lanes);
  view.strides.append(rowMajorStrides(lanes));
  defineView(view, in);
}

static void translate(memref::ViewOp op, Translator &in) {
  Element element(op.getType());
  if (!regTypeOf(element).isNative() ||
      (!element.isInteger() && !element.isFloat()))
    return in.lack("of this element type");
  in.program.viewsBytes = true;
  View pool = in.view(op.getSource());
  View view = pool;
  view.sizes = in.sizes(op.getType(), op.getSizes());
  view.strides = rowMajorStrides(view.sizes);
  view.offset = in.emit.index(0);
  Reg start = in.index(Value(op.getByteShift()));
  Reg length = productOf(in.emit, {productOf(in.emit, view.sizes),
                                   in.emit.index(element.bytes())});
  Reg last = start + minSigned(length, start.like(INT64_MAX) - start) - 1;
  checkInside(in, (start >= 0) & (length <= pool.sizes[0] - start), pool, 0,
              select(start < 0, start, last), {FaultKind::SliceOutOfBounds});
  view.byteShift =
      maxSigned(maxSigned(pool.byteShift, 0) + pool.offset + start, 0);
  defineView(view, in);
}

static void translate(memref::ExtractStridedMetadataOp op, Translator &in) {
  // What leads to no element is not kept, so the type has the last word.
  View view =
      withStatedLayout(in.view(op.getSource()), op.getSource().getType());
  Regs lanes = laneSizes(op.getSource().getType(), in);
  Reg laneCount = productOf(in.emit, lanes);
  // A proof follows a stride to its elements only while it is part of a view.
  auto inElements = [&](Reg cells) {
    return (in.program.isForProof ? convert(Opcode::Copy, cells, cells.type())
                                  : cells) /
           laneCount;
  };
  in.define(op.getOffset(), inElements(view.offset));
  for (auto [dim, size, stride] :
       llvm::enumerate(op.getSizes(), op.getStrides())) {
    in.define(size, view.sizes[dim]);
    in.define(stride, inElements(view.strides[dim]));
  }
  view.offset = in.emit.index(0);
  view.sizes = lanes;
  view.strides = rowMajorStrides(lanes);
  in.define(op.getBaseBuffer(), view);
}

static void translate(memref::ExtractAlignedPointerAsIndexOp op,
                      Translator &in) {
  if (isUsedAsNumber(op))
    in.program.doubt = "computes with the address of a buffer";
  defineByHost(in, in.view(op.getSource()), {}, [](HostCall &call) {
    const Shaped &view = call.views[0];
    call.results.push_back(Shaped::splat(
        {}, sizeof(int64_t),
        {call.memory.addresses.expose(*view.storage) + view.byteShift}));
  });
}

void addViews(OpRegistry &registry) {
  registry
      .add<tensor::DimOp, memref::DimOp, tensor::RankOp, memref::RankOp,
           tensor::CastOp, tensor::BitcastOp, memref::CastOp,
           memref::MemorySpaceCastOp, vector::TypeCastOp,
           memref::AssumeAlignmentOp, memref::DistinctObjectsOp,
           tensor::CollapseShapeOp, memref::CollapseShapeOp,
           tensor::ExpandShapeOp, memref::ExpandShapeOp, tensor::ReshapeOp,
           memref::ReshapeOp, memref::TransposeOp, memref::ReinterpretCastOp,
           memref::ViewOp, memref::ExtractStridedMetadataOp,
           memref::ExtractAlignedPointerAsIndexOp>();
}

} // namespace slicewise::execution
