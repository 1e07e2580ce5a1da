// The ops that move, reduce, load and store the lanes of vectors.

#include "execution/dialects/VectorLanes.h"
#include "execution/dialects/llvm/Llvm.h"

using namespace mlir;

namespace slicewise::execution {

static Scalar laneOf(Value vector, RegSpan lane, Translator &in) {
  View view = in.view(vector);
  return loadAt(in, view, view.addressOf(lane));
}

/// A position that is undefined gives poison, like one that is outside.
static Reg positionOf(Value index, Translator &in) {
  Scalar position = in.scalar(index);
  return select(position.isDefined(), resizeUnsigned(position.bits, 64), -1);
}

static void translate(LLVM::ExtractElementOp op, Translator &in) {
  extractLanes(op, op.getVector(), {positionOf(op.getPosition(), in)}, in);
}

static void translate(LLVM::InsertElementOp op, Translator &in) {
  insertLanes(op, op.getValue(), op.getVector(),
              {positionOf(op.getPosition(), in)}, in);
}

static void translate(LLVM::ShuffleVectorOp op, Translator &in) {
  Indices mask(op.getMask().begin(), op.getMask().end());
  // The mask of a scalable vector has one number in all its lanes.
  mask.resize(sizesOf(op.getType())[0], mask[0]);
  shuffleLanes(op, op.getV1(), op.getV2(), mask, in);
}

static void translate(LLVM::vector_extract op, Translator &in) {
  extractPiece(op, op.getSrcvec(),
               scaledPosition(op.getPos(), cast<VectorType>(op.getType())), in);
}

static void translate(LLVM::vector_insert op, Translator &in) {
  insertPiece(
      op, op.getSrcvec(), op.getDstvec(),
      scaledPosition(op.getPos(), cast<VectorType>(op.getSrcvec().getType())),
      in);
}

static void translate(LLVM::StepVectorOp op, Translator &in) {
  defineLanes(op, in, [&](RegSpan at) {
    return Scalar::of(resizeUnsigned(at[0], Element(op.getType()).width()));
  });
}

static void translate(LLVM::vscale op, Translator &in) {
  in.program.remarks.insert("vscale is " + std::to_string(vscale));
  in.define(
      op, resizeUnsigned(in.emit.index(vscale), Element(op.getType()).width()));
}

static void translate(LLVM::GetActiveLaneMaskOp op, Translator &in) {
  Scalar base = in.scalar(op.getBase());
  Scalar end = in.scalar(op.getN());
  Reg left = select(lessUnsigned(base.bits, end.bits), end.bits - base.bits, 0);
  defineLanes(op, in, [&](RegSpan at) {
    return Scalar::withTag(lessUnsigned(at[0], resizeUnsigned(left, 64)),
                           maxUnsigned(base.tag, end.tag));
  });
}

/// The lanes of a matrix are in column-major order.
static View matrixOf(const View &vector, int64_t rows, int64_t columns,
                     Translator &in) {
  return reshaped(in, vector, in.emit.indices({columns, rows}))
      .transposed({1, 0});
}

static void translate(LLVM::MatrixTransposeOp op, Translator &in) {
  in.define(op, reshaped(in,
                         matrixOf(in.view(op.getMatrix()), op.getRows(),
                                  op.getColumns(), in),
                         in.sizes(op.getType())));
}

static void translate(LLVM::MatrixMultiplyOp op, Translator &in) {
  Element element(op.getType());
  using enum vector::CombiningKind;
  View result = allocate(in, op.getType(), in.sizes(op.getType()));
  copy(in, View::splat(element, Scalar::of(in.emit, element, {}), result.sizes),
       result);
  int64_t rows = op.getLhsRows();
  int64_t depth = op.getLhsColumns();
  int64_t columns = op.getRhsColumns();
  Regs space = in.emit.indices({rows, columns, depth});
  llvm::SmallBitVector reduced(3);
  reduced.set(2);
  mapOver(
      in,
      {.sizes = space,
       .inputs =
           {matrixOf(in.view(op.getLhs()), rows, depth, in).over(space, {0, 2}),
            matrixOf(in.view(op.getRhs()), depth, columns, in)
                .over(space, {2, 1})},
       .outputs = {matrixOf(result, rows, columns, in).over(space, {0, 1})},
       .reduced = reduced,
       .readsOutputs = true},
      [&](const Point &point) {
        return Scalars{combinerOf(ADD, element)(
            in, point.outputs[0],
            combinerOf(MUL, element)(in, point.inputs[0], point.inputs[1]))};
      });
  in.define(op, result);
}

/// A sum or a product of floats has a start value as its first operand.
template <vector::CombiningKind kind>
static void translateReduce(Operation *op, Translator &in) {
  translateReduction(kind, op->getOperands().back(),
                     op->getNumOperands() > 1 ? op->getOperand(0) : Value(),
                     nullptr, in);
}

/// The operands are the start value, the vector, a mask and a length.
template <vector::CombiningKind kind>
static void translatePredicatedReduce(Operation *op, Translator &in) {
  Type type = op->getOperand(2).getType();
  Reg length = definedSize(op->getOperand(3), in);
  View mask = allocate(in, type, in.sizes(type));
  forEachLane(in, sizesOf(type), [&](RegSpan lane) {
    storeAt(in, mask, mask.addressOf(lane),
            select(lanesBelow(lane[0], length),
                   laneOf(op->getOperand(2), lane, in),
                   Scalar::of(in.emit.truth(false))));
  });
  translateReduction(kind, op->getOperand(1), op->getOperand(0), &mask, in);
}

/// Visits the lanes of a masked access, with their places and whether they are
/// enabled. `where` is a pointer or a vector of them.
static void forEachMaskedLane(Type vector, Value where, Value mask,
                              bool isCompressed, Translator &in,
                              function_ref<void(RegSpan, Pointer, Reg)> visit) {
  Element element(vector);
  if (element.width() != 8 * element.bytes())
    return in.lack("of this type");
  bool isScattered = isShaped(where.getType());
  forEachLane(
      in, sizesOf(vector), isScattered || isCompressed ? 1 : 16,
      in.emit.index(0), [&](RegSpan lane, RegSpan setBefore) {
        Reg enabled =
            in.defined(laneOf(mask, lane, in), mask, "a lane of the mask");
        Reg address =
            in.defined(laneOf(where, lane, in), where, "the pointer", enabled);
        Pointer place =
            isScattered ? locate(in, address) : in.fields(where)[0].pointer;
        if (!isScattered)
          place.offset =
              place.offset +
              (isCompressed ? setBefore[0] : lane[0]) * element.bytes();
        visit(lane, place, enabled);
        return Regs{isCompressed ? setBefore[0] + resizeUnsigned(enabled, 64)
                                 : setBefore[0]};
      });
}

/// The operands are the pointers, the mask, and perhaps the other lanes.
template <bool isCompressed>
static void translateMaskedLoad(Operation *op, Translator &in) {
  Value result = op->getResult(0);
  View vector = allocate(in, result.getType(), in.sizes(result.getType()));
  forEachMaskedLane(
      result.getType(), op->getOperand(0), op->getOperand(1), isCompressed, in,
      [&](RegSpan lane, Pointer place, Reg enabled) {
        Scalar other =
            op->getNumOperands() > 2
                ? laneOf(op->getOperand(2), lane, in)
                : Scalar::of(in.emit, vector.element,
                             Cell::poison(in.poison(
                                 "the mask of this load disables the lane")));
        storeAt(in, vector, vector.addressOf(lane),
                select(enabled,
                       loadThrough(in, place, vector.element, {enabled}),
                       other));
      });
  in.define(result, vector);
}

/// The operands are the value, the pointers and the mask.
template <bool isCompressed>
static void translateMaskedStore(Operation *op, Translator &in) {
  Value value = op->getOperand(0);
  forEachMaskedLane(value.getType(), op->getOperand(1), op->getOperand(2),
                    isCompressed, in,
                    [&](RegSpan lane, Pointer place, Reg enabled) {
                      storeThrough(in, place, Element(value.getType()),
                                   laneOf(value, lane, in), {enabled});
                    });
}

static void addLlvmReductions(OpRegistry &registry) {
  using namespace LLVM;
  using enum vector::CombiningKind;
  registry.add<vector_reduce_add>(translateReduce<ADD>);
  registry.add<vector_reduce_mul>(translateReduce<MUL>);
  registry.add<vector_reduce_and>(translateReduce<AND>);
  registry.add<vector_reduce_or>(translateReduce<OR>);
  registry.add<vector_reduce_xor>(translateReduce<XOR>);
  registry.add<vector_reduce_smax>(translateReduce<MAXSI>);
  registry.add<vector_reduce_smin>(translateReduce<MINSI>);
  registry.add<vector_reduce_umax>(translateReduce<MAXUI>);
  registry.add<vector_reduce_umin>(translateReduce<MINUI>);
  registry.add<vector_reduce_fadd>(translateReduce<ADD>);
  registry.add<vector_reduce_fmul>(translateReduce<MUL>);
  registry.add<vector_reduce_fmax>(translateReduce<MAXNUMF>);
  registry.add<vector_reduce_fmin>(translateReduce<MINNUMF>);
  registry.add<vector_reduce_fmaximum>(translateReduce<MAXIMUMF>);
  registry.add<vector_reduce_fminimum>(translateReduce<MINIMUMF>);
  registry.add<VPReduceAddOp>(translatePredicatedReduce<ADD>);
  registry.add<VPReduceMulOp>(translatePredicatedReduce<MUL>);
  registry.add<VPReduceAndOp>(translatePredicatedReduce<AND>);
  registry.add<VPReduceOrOp>(translatePredicatedReduce<OR>);
  registry.add<VPReduceXorOp>(translatePredicatedReduce<XOR>);
  registry.add<VPReduceSMaxOp>(translatePredicatedReduce<MAXSI>);
  registry.add<VPReduceSMinOp>(translatePredicatedReduce<MINSI>);
  registry.add<VPReduceUMaxOp>(translatePredicatedReduce<MAXUI>);
  registry.add<VPReduceUMinOp>(translatePredicatedReduce<MINUI>);
  registry.add<VPReduceFAddOp>(translatePredicatedReduce<ADD>);
  registry.add<VPReduceFMulOp>(translatePredicatedReduce<MUL>);
  registry.add<VPReduceFMaxOp>(translatePredicatedReduce<MAXNUMF>);
  registry.add<VPReduceFMinOp>(translatePredicatedReduce<MINNUMF>);
}

void addLlvmVectors(OpRegistry &registry) {
  using namespace LLVM;
  registry.add<ExtractElementOp, InsertElementOp, ShuffleVectorOp,
               vector_extract, vector_insert, StepVectorOp, LLVM::vscale,
               GetActiveLaneMaskOp, MatrixTransposeOp, MatrixMultiplyOp>();
  registry.add<vector_interleave2>(translateInterleave);
  registry.add<vector_deinterleave2>(translateDeinterleave);
  registry.add<MaskedLoadOp, masked_gather>(translateMaskedLoad<false>);
  registry.add<masked_expandload>(translateMaskedLoad<true>);
  registry.add<MaskedStoreOp, masked_scatter>(translateMaskedStore<false>);
  registry.add<masked_compressstore>(translateMaskedStore<true>);
  addLlvmReductions(registry);
}

} // namespace slicewise::execution
