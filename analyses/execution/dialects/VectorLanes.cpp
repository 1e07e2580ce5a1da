// The ops that make vectors and move their lanes.

#include "execution/dialects/VectorLanes.h"
#include "execution/translate/Bitcasts.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace slicewise::execution {

static View newVector(Value result, Translator &in) {
  return allocate(in, result.getType(), in.sizes(result.getType()));
}

static View poisonLike(const View &view, std::string_view why, Translator &in) {
  return View::splat(
      view.element,
      Scalar::of(in.emit, view.element, Cell::poison(in.poison(why))),
      view.sizes);
}

void defineLanes(Value result, Translator &in,
                 function_ref<Scalar(RegSpan)> laneAt) {
  View vector = newVector(result, in);
  forEachLane(in, sizesOf(result.getType()), [&](RegSpan at) {
    storeAt(in, vector, vector.addressOf(at), laneAt(at));
  });
  in.define(result, vector);
}

static void translate(vector::BroadcastOp op, Translator &in) {
  in.define(op, in.take(op.getSource()).broadcast(in.sizes(op.getType())));
}

static void translate(vector::ShapeCastOp op, Translator &in) {
  in.define(op, reshaped(in, in.take(op.getSource()), in.sizes(op.getType())));
}

static void translate(vector::TransposeOp op, Translator &in) {
  in.define(op, in.take(op.getVector()).transposed(op.getPermutation()));
}

static void translate(vector::StepOp op, Translator &in) {
  defineLanes(op, in, [](RegSpan at) { return Scalar::of(at[0]); });
}

static void defineMask(Value result, ArrayRef<Scalar> bounds, Translator &in) {
  defineLanes(result, in, [&](RegSpan at) {
    Scalar lane = Scalar::of(in.emit.truth(true));
    for (auto [dim, bound] : llvm::enumerate(bounds))
      lane = Scalar::withTag(
          lane.bits &
              lanesBelow(at.empty() ? in.emit.index(0) : at[dim], bound.bits),
          maxUnsigned(lane.tag, bound.tag));
    return lane;
  });
}

static void translate(vector::CreateMaskOp op, Translator &in) {
  defineMask(op, Subscripts::of(op.getOperands(), in).values, in);
}

static void translate(vector::ConstantMaskOp op, Translator &in) {
  Scalars bounds;
  ArrayRef<bool> isScalable = op.getType().getScalableDims();
  for (auto [dim, size] : llvm::enumerate(op.getMaskDimSizes()))
    bounds.push_back(Scalar::of(in.emit.index(
        size * (dim < isScalable.size() && isScalable[dim] ? vscale : 1))));
  defineMask(op, bounds, in);
}

static void translate(vector::FromElementsOp op, Translator &in) {
  translateFromElements(op, in);
}

static void translate(vector::ToElementsOp op, Translator &in) {
  View list =
      reshaped(in, in.view(op.getSource()), in.emit.index(op.getNumResults()));
  for (OpResult result : op.getResults())
    in.define(result, list.part(in.emit.index(result.getResultNumber())));
}

/// Gives whether a position is in the vector, and makes it 0 if it is not.
static Reg confinePosition(Regs &position, const View &vector) {
  Reg isInside = vector.emitter().truth(true);
  for (auto [index, size] : llvm::zip(position, vector.sizes))
    isInside = isInside & lessUnsigned(index, size);
  for (Reg &index : position)
    index = select(isInside, index, 0);
  return isInside;
}

static constexpr std::string_view positionIsOutside =
    "the position is outside the vector here";

void extractLanes(Value result, Value vector, Regs position, Translator &in) {
  View source = in.take(vector);
  Reg isInside = confinePosition(position, source);
  View piece =
      (constantsOf(position) ? source : inStorage(in, source)).part(position);
  if (!isInside.is(true)) {
    View chosen = reshaped(in, newVector(result, in), piece.sizes);
    mapOver(in,
            {piece.sizes,
             {piece, poisonLike(piece, positionIsOutside, in)},
             {chosen}},
            [&](const Point &point) {
              return Scalars{
                  select(isInside, point.inputs[0], point.inputs[1])};
            });
    piece = chosen;
  }
  in.define(result, reshaped(in, piece, in.sizes(result.getType())));
}

static void translate(vector::ExtractOp op, Translator &in) {
  extractLanes(op, op.getSource(), in.indices(op.getMixedPosition()), in);
}

void insertLanes(Value result, Value inserted, Value vector, Regs position,
                 Translator &in) {
  Reg isInside = confinePosition(position, in.view(vector));
  View whole = destinationOf(
      in, vector,
      {.needsStorage = !constantsOf(position) || !isInside.constant()});
  View target = whole.part(position);
  copy(in, reshaped(in, in.view(inserted), target.sizes), target);
  in.emit.ifThen(!isInside, [&] {
    copy(in, poisonLike(whole, positionIsOutside, in), whole);
  });
  in.define(result, whole);
}

static void translate(vector::InsertOp op, Translator &in) {
  insertLanes(op, op.getValueToStore(), op.getDest(),
              in.indices(op.getMixedPosition()), in);
}

static View checkedPiece(const View &whole, IndexSpan offsets, RegSpan sizes,
                         Translator &in) {
  Regs starts = in.emit.indices(offsets);
  for (auto [dim, start] : llvm::enumerate(starts))
    checkIndex(in, whole, dim, start + sizes[dim] - 1,
               {FaultKind::SliceOutOfBounds});
  return whole.slice(starts, sizes);
}

void extractPiece(Value result, Value source, IndexSpan offsets,
                  Translator &in) {
  in.define(result, checkedPiece(in.take(source), offsets,
                                 in.sizes(result.getType()), in));
}

void insertPiece(Value result, Value source, Value destination,
                 IndexSpan offsets, Translator &in) {
  View piece = in.view(source);
  View whole = destinationOf(in, destination);
  Regs sizes(whole.rank() - piece.rank(), in.emit.index(1));
  sizes.append(piece.sizes);
  copy(in, piece.broadcast(sizes), checkedPiece(whole, offsets, sizes, in));
  in.define(result, whole);
}

static void translate(vector::ExtractStridedSliceOp op, Translator &in) {
  extractPiece(op, op.getSource(), getI64SubArray(op.getOffsets()), in);
}
static void translate(vector::InsertStridedSliceOp op, Translator &in) {
  insertPiece(op, op.getValueToStore(), op.getDest(),
              getI64SubArray(op.getOffsets()), in);
}

Indices scaledPosition(uint64_t position, VectorType piece) {
  return {static_cast<int64_t>(position) * (piece.isScalable() ? vscale : 1)};
}

static void translate(vector::ScalableExtractOp op, Translator &in) {
  extractPiece(op, op.getSource(), scaledPosition(op.getPos(), op.getType()),
               in);
}
static void translate(vector::ScalableInsertOp op, Translator &in) {
  insertPiece(op, op.getValueToStore(), op.getDest(),
              scaledPosition(op.getPos(), op.getSourceVectorType()), in);
}

void shuffleLanes(Value result, Value left, Value right, IndexSpan mask,
                  Translator &in) {
  View first = in.view(left).withOneDim();
  View second = in.view(right).withOneDim();
  int64_t length = *first.sizes[0].constant();
  View shuffled = newVector(result, in);
  for (auto [position, from] : llvm::enumerate(mask)) {
    View target = shuffled.part(in.emit.index(position));
    copy(in,
         from < 0
             ? poisonLike(target,
                          "the mask of this shuffle makes the lane poison", in)
         : from < length ? first.part(in.emit.index(from))
                         : second.part(in.emit.index(from - length)),
         target);
  }
  in.define(result, shuffled);
}

static void translate(vector::ShuffleOp op, Translator &in) {
  shuffleLanes(op, op.getV1(), op.getV2(), op.getMask(), in);
}

void translateInterleave(Operation *op, Translator &in) {
  View result = newVector(op->getResult(0), in);
  for (auto [side, operand] : llvm::enumerate(op->getOperands()))
    copy(in, in.view(operand).withOneDim(), result.everyNthLane(side, 2));
  in.define(op->getResult(0), result);
}

void translateDeinterleave(Operation *op, Translator &in) {
  View source = in.view(op->getOperand(0));
  in.defineFields(op->getResults(),
                  Views{source.everyNthLane(0, 2), source.everyNthLane(1, 2)});
}

static void translate(vector::BitCastOp op, Translator &in) {
  View result = newVector(op, in);
  bitcastLanes(in, in.view(op.getSource()), result);
  in.define(op, result);
}

void addVectorLanes(OpRegistry &registry) {
  using namespace vector;
  registry.add<BroadcastOp, ShapeCastOp, TransposeOp, StepOp, CreateMaskOp,
               ConstantMaskOp, FromElementsOp, ToElementsOp, ExtractOp,
               InsertOp, ExtractStridedSliceOp, InsertStridedSliceOp,
               ScalableExtractOp, ScalableInsertOp, ShuffleOp, BitCastOp>();
  registry.add<InterleaveOp>(translateInterleave);
  registry.add<DeinterleaveOp>(translateDeinterleave);
}

} // namespace slicewise::execution
