// AMD's ids, barriers and wave ops.

#include "execution/dialects/gpu/Gpu.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"

using namespace mlir;

namespace slicewise::execution {

/// A wave that has ended no longer counts for a barrier.
template <OneOf<ROCDL::BarrierOp, ROCDL::SBarrierOp, amdgpu::LDSBarrierOp> Op>
static void translate(Op, Translator &in) {
  meet(in, Meeting::Kind::BarrierOfLiveThreads);
}

/// It adds how many bits of one half of a mask are set below the lane's own.
template <OneOf<ROCDL::MbcntLoOp, ROCDL::MbcntHiOp> Op>
static void translate(Op op, Translator &in) {
  Reg below = (in.emit.index(1) << askThread(in, ThreadFact::LaneId)) - 1;
  Scalar mask = in.scalar(op->getOperand(0));
  Scalar start = in.scalar(op->getOperand(1));
  Reg bits = mask.bits &
             resizeUnsigned(
                 below >> (std::is_same_v<Op, ROCDL::MbcntHiOp> ? 32 : 0), 32);
  in.define(op, Scalar::withTag(
                    start.bits + convert(Opcode::CountOnes, bits, bits.type()),
                    maxUnsigned(mask.tag, start.tag)));
}

static Reg wrappedLane(Reg lane, Translator &in) {
  return resizeUnsigned(lane, 64) &
         (askThread(in, ThreadFact::SubgroupSize) - 1);
}

/// The index counts bytes.
static void translate(ROCDL::DsBpermuteOp op, Translator &in) {
  in.define(
      op, readLane(in, op.getSrc(),
                   wrappedLane(in.defined(op.getIndex(), "the index") >> 2, in),
                   in.emit.truth(true), {}));
}

static void translate(ROCDL::ReadlaneOp op, Translator &in) {
  in.define(op, readLane(in, op.getSrc0(),
                         wrappedLane(in.defined(op.getSrc1(), "the lane"), in),
                         in.emit.truth(true), {}));
}

static void translate(ROCDL::ReadfirstlaneOp op, Translator &in) {
  in.define(op, readLane(in, op.getSrc(), firstActiveLane(in),
                         in.emit.truth(true), {}));
}

static void translate(ROCDL::BallotOp op, Translator &in) {
  in.define(op, resizeUnsigned(ballot(in, op.getPred(), {}),
                               Element(op.getType()).width()));
}

/// These only tell the hardware when to do what.
template <
    OneOf<ROCDL::SWaitcntOp, ROCDL::SchedBarrier, ROCDL::SchedGroupBarrier> Op>
static void translate(Op, Translator &) {}

void addRocdl(OpRegistry &registry) {
  using namespace ROCDL;
  registry.addPartlyKnownDialect("rocdl",
                                 {"arg_attrs", "bitfield", "groupId", "mask",
                                  "range", "res_attrs", "size"});
  addThreadFact<ThreadFact::ThreadId, ThreadIdXOp, ThreadIdYOp, ThreadIdZOp>(
      registry);
  addThreadFact<ThreadFact::BlockId, BlockIdXOp, BlockIdYOp, BlockIdZOp>(
      registry);
  addThreadFact<ThreadFact::BlockSize, BlockDimXOp, BlockDimYOp, BlockDimZOp>(
      registry);
  addThreadFact<ThreadFact::GridSize, GridDimXOp, GridDimYOp, GridDimZOp>(
      registry);
  registry.add<WavefrontSizeOp>(translateThreadFact<ThreadFact::SubgroupSize>);
  addThreadOps<BarrierOp, SBarrierOp, amdgpu::LDSBarrierOp, MbcntLoOp,
               MbcntHiOp, DsBpermuteOp, ReadlaneOp, ReadfirstlaneOp, BallotOp,
               SWaitcntOp, SchedBarrier, SchedGroupBarrier>(registry);
}

} // namespace slicewise::execution
