// NVIDIA's ids, barriers and warp ops, as the PTX manual defines them.

#include "execution/dialects/gpu/Gpu.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"

using namespace mlir;

namespace slicewise::execution {

static Reg memberMaskOf(Value mask, Translator &in) {
  return resizeUnsigned(in.defined(mask, "the mask"), 64);
}

static void translate(NVVM::Barrier0Op, Translator &in) {
  meet(in, Meeting::Kind::Barrier);
}

static void translate(NVVM::BarrierOp op, Translator &in) {
  if (op.getNumberOfThreads() || op.getReductionOp())
    return in.lack("with a number of threads or a reduction");
  meet(in, Meeting::Kind::Barrier);
}

static void translate(NVVM::SyncWarpOp op, Translator &in) {
  meet(in, Meeting::Kind::SubgroupBarrier, memberMaskOf(op.getMask(), in));
}

/// The last operand splits the warp into segments, and limits the source lane.
/// A lane whose source is beyond that limit gets its own value.
static void translate(NVVM::ShflOp op, Translator &in) {
  constexpr int64_t laneBits = 31;
  Reg lane = askThread(in, ThreadFact::LaneId) & laneBits;
  Reg offset =
      resizeUnsigned(in.defined(op.getOffset(), "the offset"), 64) & laneBits;
  Reg limits = resizeUnsigned(in.defined(op.getMaskAndClamp(), "the mask"), 64);
  Reg segment = limits >> 8 & laneBits;
  Reg limit = (lane & segment) | (limits & laneBits & !segment);
  using enum NVVM::ShflKind;
  Reg source = op.getKind() == up     ? lane - offset
               : op.getKind() == down ? lane + offset
               : op.getKind() == bfly ? lane ^ offset
                                      : (lane & segment) | (offset & !segment);
  Reg isValid = op.getKind() == up ? source >= limit : source <= limit;
  source = select(isValid, source, lane);
  Reg members = memberMaskOf(op.getThreadMask(), in);
  Views results{readLane(in, op.getVal(), source,
                         resizeUnsigned(members >> source & members >> lane, 1),
                         members)};
  results.push_back(View::splat(Element(IntegerType::get(op.getContext(), 1)),
                                Scalar::of(isValid), {}));
  in.defineFields(op.getResult(), results);
}

static void translate(NVVM::VoteSyncOp op, Translator &in) {
  Reg members = memberMaskOf(op.getMask(), in);
  Reg present;
  Reg votes = ballot(in, op.getPred(), members, &present) & members;
  Reg isAll = equal(votes, present & members);
  using Kind = NVVM::VoteSyncKind;
  in.define(op, op.getKind() == Kind::ballot ? resizeUnsigned(votes, 32)
                : op.getKind() == Kind::any  ? unequal(votes, 0)
                : op.getKind() == Kind::all  ? isAll
                                             : isAll | equal(votes, 0));
}

static void translate(NVVM::ReduxOp op, Translator &in) {
  if (op.getAbs())
    return in.lack("of absolute values");
  using From = NVVM::ReduxKind;
  using enum vector::CombiningKind;
  const std::map<From, vector::CombiningKind> kinds = {
      {From::ADD, ADD},
      {From::AND, AND},
      {From::OR, OR},
      {From::XOR, XOR},
      {From::MAX, MAXSI},
      {From::MIN, MINSI},
      {From::UMAX, MAXUI},
      {From::UMIN, MINUI},
      {From::FMAX, op.getNan() ? MAXIMUMF : MAXNUMF},
      {From::FMIN, op.getNan() ? MINIMUMF : MINNUMF}};
  Element element(op.getType());
  Combiner combine = combinerOf(kinds.at(op.getKind()), element);
  if (!combine.isValid())
    return in.lack("of this kind");
  Reg members = memberMaskOf(op.getMaskAndClamp(), in);
  in.define(op, reduceLanes(in, combine,
                            exchange(in, Meeting::Kind::Subgroup, element,
                                     in.scalar(op.getVal()), members),
                            members));
}

void addNvvm(OpRegistry &registry) {
  using namespace NVVM;
  registry.addPartlyKnownDialect(
      "nvvm", {"abs", "kind", "nan", "operandSegmentSizes", "range",
               "reductionOp", "return_value_and_is_valid"});
  addThreadFact<ThreadFact::ThreadId, ThreadIdXOp, ThreadIdYOp, ThreadIdZOp>(
      registry);
  addThreadFact<ThreadFact::BlockId, BlockIdXOp, BlockIdYOp, BlockIdZOp>(
      registry);
  addThreadFact<ThreadFact::BlockSize, BlockDimXOp, BlockDimYOp, BlockDimZOp>(
      registry);
  addThreadFact<ThreadFact::GridSize, GridDimXOp, GridDimYOp, GridDimZOp>(
      registry);
  registry.add<LaneIdOp>(translateThreadFact<ThreadFact::LaneId>);
  registry.add<WarpIdOp>(translateThreadFact<ThreadFact::SubgroupId>);
  registry.add<WarpSizeOp>(translateThreadFact<ThreadFact::SubgroupSize>);
  addThreadOps<Barrier0Op, BarrierOp, SyncWarpOp, ShflOp, VoteSyncOp, ReduxOp>(
      registry);
}

} // namespace slicewise::execution
