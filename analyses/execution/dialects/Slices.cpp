// The slices of tensor and memref.

#include "execution/dialects/Dialects.h"
#include "execution/runtime/Copying.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace slicewise::execution {

/// Any unit dimensions will do, and MLIR's own choice crashes on some subviews.
static llvm::SmallBitVector droppedDimsOf(ArrayRef<int64_t> sizes,
                                          Value piece) {
  llvm::SmallBitVector dropped(sizes.size());
  ArrayRef<int64_t> kept = cast<ShapedType>(piece.getType()).getShape();
  for (auto [dim, size] : llvm::enumerate(sizes)) {
    dropped[dim] = size == 1 && (kept.empty() || kept.front() != 1) &&
                   sizes.size() - dim > kept.size();
    kept = kept.drop_front(!dropped[dim]);
  }
  return dropped;
}

/// Gives the op's slice of the view, with the rank of `piece`, and checks that
/// it lies in the view.
template <typename Op>
static View checkedSlice(Op op, const View &view, Value piece, Translator &in) {
  bool isWritten = piece == op->getOperand(0);
  Regs starts = in.indices(op.getMixedOffsets());
  Regs counts = in.indices(op.getMixedSizes());
  Regs steps = in.indices(op.getMixedStrides());
  for (auto [dim, start, count, step] :
       llvm::enumerate(starts, counts, steps)) {
    in.emit.check(count >= 0, count, [dim = dim](Machine &, IndexSpan count) {
      fail(FaultKind::InvalidOperand,
           llvm::formatv("the slice has the size {0} in dimension {1}",
                         count[0], dim),
           Demand{count[0], 0, true});
    });
    Reg isEmpty = equal(count, 0);
    in.emit.note(RunNote::WasLenient,
                 isEmpty & lessUnsigned(view.sizes[dim], start));
    checkReach(in, view, dim, reachOf(start, count, step),
               {FaultKind::SliceOutOfBounds, !isEmpty});
    if (isWritten)
      in.emit.check(
          unequal(step, 0) | (count <= 1), count,
          [dim = dim](Machine &, IndexSpan count) {
            fail(FaultKind::ZeroStrideInsert,
                 llvm::formatv("with a stride of 0 in dimension {0}, {1} "
                               "elements go to one place",
                               dim, count[0]),
                 Demand{0, 1});
          });
  }
  return view.slice(starts, counts, steps)
      .without(droppedDimsOf(op.getStaticSizes(), piece));
}

template <typename Op>
  requires llvm::is_one_of<Op, tensor::ExtractSliceOp, memref::SubViewOp>::value
static void translate(Op op, Translator &in) {
  in.define(op, checkedSlice(op, in.take(op.getSource()), op.getResult(), in));
}

/// A piece that is a view of the destination would force a copy of all of that,
/// so the piece is copied instead.
static View detachedFrom(const View &piece, const View &whole, Translator &in) {
  if (piece.isInRegisters() || whole.isInRegisters() ||
      !in.isTemporary(piece.holder))
    return piece;
  if (piece.storage == whole.storage)
    return ownCopyOf(in, piece);
  if (!piece.isSurelyRowMajor())
    return piece;
  View detached = piece;
  Regs place = in.emit.ifElse(
      equal(piece.storage, whole.storage),
      {RegType::storage(), RegType::index()},
      [&] {
        View own = ownCopyOf(in, piece);
        return Regs{own.storage, own.offset};
      },
      [&] { return Regs{piece.storage, piece.offset}; });
  detached.storage = place[0];
  detached.offset = place[1];
  return detached;
}

static void translate(tensor::InsertSliceOp op, Translator &in) {
  View piece = detachedFrom(in.take(op.getSource()), in.view(op.getDest()), in);
  View whole = destinationOf(in, op.getDest());
  View target = checkedSlice(op, whole, op.getSource(), in);
  checkSameShape(in, piece, {}, target.sizes);
  copy(in, piece, target);
  in.define(op, whole);
}

static void translate(tensor::ParallelInsertSliceOp op, Translator &in) {
  if (!in.sharedOutputs.contains(op.getDest()))
    return in.lack("outside scf.forall");
  View piece = in.view(op.getSource());
  View whole = in.sharedOutputs.at(op.getDest());
  View target = checkedSlice(op, whole, op.getSource(), in);
  checkSameShape(in, piece, {}, target.sizes);
  if (in.program.isForProof)
    return copy(in, piece, target);
  callHost(
      in, {piece, target, whole}, {}, {},
      [name = whole.source, site = in.site()](HostCall &call) {
        const Shaped &target = call.views[1];
        const Shaped &whole = call.views[2];
        const Program &program = call.machine.program;
        forEachAddress(target, [&](int64_t address) {
          auto conflict = call.memory.races.access(*target.storage, address,
                                                   /*isWrite=*/true, site);
          if (conflict)
            throw Fault{
                FaultKind::ParallelInsertOverlap,
                llvm::formatv("two iterations insert into element {0} of {1}",
                              spellIndices(delinearize(address - whole.offset,
                                                       whole.strides)),
                              program.nameOf(name, "the operand")),
                std::nullopt,
                {{program.sites.opAt(conflict->site),
                  "the other iteration accesses the element here"}}};
        });
        copyElements(call.views[0], target, site);
      });
}

void addSlices(OpRegistry &registry) {
  registry.add<tensor::ExtractSliceOp, memref::SubViewOp, tensor::InsertSliceOp,
               tensor::ParallelInsertSliceOp>();
}

} // namespace slicewise::execution
