// What a thread knows of its launch.

#include "execution/dialects/gpu/Gpu.h"

#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"

using namespace mlir;

namespace slicewise::execution {

static int64_t valueOf(ThreadFact fact, unsigned dimension,
                       const GpuLaunch &launch) {
  const LaunchSizes &sizes = launch.sizes;
  switch (fact) {
  case ThreadFact::ThreadId:
    return idsOf(launch.threadNumber(), sizes.block)[dimension];
  case ThreadFact::BlockId:
    return idsOf(launch.blockNumber(), sizes.grid)[dimension];
  case ThreadFact::BlockSize:
    return sizes.block[dimension];
  case ThreadFact::GridSize:
    return sizes.grid[dimension];
  case ThreadFact::LaneId:
    return launch.threadNumber() % sizes.subgroupSize;
  case ThreadFact::SubgroupId:
    return launch.threadNumber() / sizes.subgroupSize;
  case ThreadFact::SubgroupSize:
    return sizes.subgroupSize;
  case ThreadFact::SubgroupCount:
    return llvm::divideCeilSigned(productOf(sizes.block),
                                  int64_t{sizes.subgroupSize});
  }
  llvm_unreachable("there is no other fact");
}

Reg askThread(Translator &in, ThreadFact fact, unsigned dimension) {
  in.program.usesSubgroups |= fact >= ThreadFact::LaneId;
  Reg value = in.emit.callRuntime(
      {[=](Frame &frame, const uint64_t *, uint64_t *result) {
         *result = valueOf(fact, dimension, *frame.machine.launch);
       },
       10, /*isPure=*/true},
      {}, RegType::index())[0];
  in.emit.assumeBetween(value, 0, INT64_MAX);
  return value;
}

void defineThreadFact(Operation *op, ThreadFact fact, unsigned dimension,
                      Translator &in) {
  Value result = op->getResult(0);
  Scalar value = Scalar::of(resizeUnsigned(askThread(in, fact, dimension),
                                           Element(result.getType()).width()));
  if (auto range = op->getAttrOfType<LLVM::ConstantRangeAttr>("range");
      range && range.getLower() != range.getUpper()) {
    auto bound = [&](const APInt &number) {
      return value.bits.like(number.getSExtValue());
    };
    value = breakPromiseIf(
        in,
        !lessUnsigned(value.bits - bound(range.getLower()),
                      bound(range.getUpper()) - bound(range.getLower())),
        value, "the launch gives this op a value outside its range");
  }
  in.define(result, value);
}

/// An id must be below the op's upper bound, and a size may reach it.
static void defineBounded(Operation *op, Reg value, bool isSize,
                          Translator &in) {
  if (auto bound = op->getAttrOfType<IntegerAttr>("upper_bound"))
    in.emit.check(
        isSize ? value <= bound.getInt() : value < bound.getInt(), value,
        [bound = bound.getInt()](Machine &, IndexSpan value) {
          fail(FaultKind::InvalidOperand,
               llvm::formatv(
                   "it is {0} in this launch, but its upper bound is {1}",
                   value[0], bound));
        });
  in.define(op->getResult(0), value);
}

template <
    OneOf<gpu::ThreadIdOp, gpu::BlockIdOp, gpu::BlockDimOp, gpu::GridDimOp> Op>
static void translate(Op op, Translator &in) {
  ThreadFact fact = std::is_same_v<Op, gpu::ThreadIdOp>  ? ThreadFact::ThreadId
                    : std::is_same_v<Op, gpu::BlockIdOp> ? ThreadFact::BlockId
                    : std::is_same_v<Op, gpu::BlockDimOp>
                        ? ThreadFact::BlockSize
                        : ThreadFact::GridSize;
  defineBounded(op, askThread(in, fact, llvm::to_underlying(op.getDimension())),
                fact >= ThreadFact::BlockSize, in);
}

static void translate(gpu::GlobalIdOp op, Translator &in) {
  auto ask = [&](ThreadFact fact) {
    return askThread(in, fact, llvm::to_underlying(op.getDimension()));
  };
  Reg block = ask(ThreadFact::BlockId);
  Reg start = block * ask(ThreadFact::BlockSize);
  defineBounded(op, start + ask(ThreadFact::ThreadId), /*isSize=*/false, in);
}

static void translate(gpu::LaneIdOp op, Translator &in) {
  defineBounded(op, askThread(in, ThreadFact::LaneId), /*isSize=*/false, in);
}
static void translate(gpu::SubgroupIdOp op, Translator &in) {
  defineBounded(op, askThread(in, ThreadFact::SubgroupId), /*isSize=*/false,
                in);
}
static void translate(gpu::SubgroupSizeOp op, Translator &in) {
  defineBounded(op, askThread(in, ThreadFact::SubgroupSize), /*isSize=*/true,
                in);
}
static void translate(gpu::NumSubgroupsOp op, Translator &in) {
  defineBounded(op, askThread(in, ThreadFact::SubgroupCount), /*isSize=*/true,
                in);
}

static void translate(gpu::PrintfOp op, Translator &in) {
  emitPrintf(in, {}, op.getFormat(), op.getArgs());
}

void addGpu(OpRegistry &registry) {
  using namespace gpu;
  registry.addPartlyKnownDialect(
      "gpu",
      {"broadcast_type", "cluster_size", "cluster_stride", "dimension",
       "format", "function", "hostShared", "kernel", "mode", "module", "offset",
       "op", "operandSegmentSizes", "uniform", "upper_bound", "width"});
  registry.addTerminators<ReturnOp, TerminatorOp, YieldOp>();
  addThreadOps<ThreadIdOp, BlockIdOp, BlockDimOp, GridDimOp, GlobalIdOp,
               LaneIdOp, SubgroupIdOp, SubgroupSizeOp, NumSubgroupsOp>(
      registry);
  registry.add<PrintfOp>();
  for (auto add :
       {addGpuCollectives, addGpuLaunches, addGpuMemory, addNvvm, addRocdl})
    add(registry);
}

} // namespace slicewise::execution
