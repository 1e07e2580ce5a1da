#include "proof/control/Gpu.h"

#include "parse/StandIns.h"
#include "proof/symbolic/Known.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace slicewise::proof {

using namespace parse;

bool isGpuLaunch(Operation *op) { return isa<gpu::LaunchOp>(op); }

bool isAsyncGpuOp(Operation *op) {
  return llvm::any_of(op->getResultTypes(), llvm::IsaPred<gpu::AsyncTokenType>);
}

std::optional<ValueRange> sizesOfGpuAlloc(Operation *op) {
  auto allocation = dyn_cast<gpu::AllocOp>(op);
  return allocation ? std::optional<ValueRange>(allocation.getDynamicSizes())
                    : std::nullopt;
}

SmallVector<Value> launchSizesOf(Operation *op) {
  constexpr size_t sizeCount = 6;
  SmallVector<Value> sizes;
  // Only async tokens precede the sizes, so they are the first six index
  // operands. The op's accessors are not safe here, as it may not verify.
  if (isGpuLaunch(op))
    for (Value operand : op->getOperands())
      if (operand.getType().isIndex() && sizes.size() < sizeCount)
        sizes.push_back(operand);
  return sizes;
}

SmallVector<OpFoldResult> gridOf(Operation *kernel) {
  if (SmallVector<Value> given = launchSizesOf(kernel); !given.empty())
    return {given.begin(), given.end()};
  SmallVector<OpFoldResult> sizes;
  auto grid = kernel->getAttrOfType<DenseI32ArrayAttr>(
      gpu::GPUDialect::KnownGridSizeAttrHelper::getNameStr());
  auto block = kernel->getAttrOfType<DenseI32ArrayAttr>(
      gpu::GPUDialect::KnownBlockSizeAttrHelper::getNameStr());
  if (auto function = dyn_cast<gpu::GPUFuncOp>(kernel)) {
    grid = grid ? grid : function.getKnownGridSizeAttr();
    block = block ? block : function.getKnownBlockSizeAttr();
  }
  for (DenseI32ArrayAttr known : {grid, block})
    for (unsigned dim = 0; dim < firstThreadDim; ++dim)
      sizes.push_back(known && known.size() == firstThreadDim
                          ? Builder(kernel).getIndexAttr(known[dim])
                          : OpFoldResult());
  return sizes;
}

SmallVector<Value> threadIdsIn(Operation *kernel) {
  constexpr size_t idCount = size_t{2} * firstThreadDim;
  SmallVector<Value> ids(idCount);
  if (!launchSizesOf(kernel).empty())
    llvm::copy(kernel->getRegion(0).getArguments().take_front(idCount),
               ids.begin());
  kernel->walk([&](Operation *op) {
    std::optional<GridQuery> query = GridQuery::of(op);
    if (query && query->kind == GridQuery::Kind::Id &&
        (!ids[query->dim] || ids[query->dim].use_empty()))
      ids[query->dim] = op->getResult(0);
  });
  return ids;
}

bool isKernelFunction(Operation *op) {
  return isa<FunctionOpInterface>(op) && gpu::GPUDialect::isKernel(op);
}

std::optional<KernelLaunch> KernelLaunch::of(Operation *op) {
  auto launch = dyn_cast<gpu::LaunchFuncOp>(op);
  if (!launch)
    return std::nullopt;
  gpu::KernelDim3 grid = launch.getGridSizeOperandValues();
  gpu::KernelDim3 block = launch.getBlockSizeOperandValues();
  return KernelLaunch{launch.getKernel(),
                      launch.getKernelOperands(),
                      {grid.x, grid.y, grid.z, block.x, block.y, block.z}};
}

bool isKernelLaunch(Operation *op) { return isa<gpu::LaunchFuncOp>(op); }

bool isGpuBarrier(Operation *op) { return isa<gpu::BarrierOp>(op); }

bool isBarrierOfBlock(Operation *op) {
  // These are matched by name, to avoid compiling megabytes of their dialects'
  // headers. With operands, nvvm.barrier may meet another op of the same id.
  static constexpr StringLiteral names[] = {"amdgpu.lds_barrier",
                                            "nvvm.barrier", "nvvm.barrier0",
                                            "rocdl.barrier", "rocdl.s.barrier"};
  return isa<gpu::BarrierOp, gpu::AllReduceOp, gpu::SubgroupReduceOp>(op) ||
         (op->getNumOperands() == 0 &&
          llvm::is_contained(names, op->getName().getStringRef()));
}

std::optional<GridQuery> GridQuery::of(Operation *op) {
  if (op->getNumResults() != 1)
    return std::nullopt;
  auto asks = [](Kind kind, unsigned firstDim) {
    return [=](auto query) -> std::optional<GridQuery> {
      // An op that does not verify may lack its axis.
      gpu::DimensionAttr axis = query.getProperties().dimension;
      if (!axis)
        return std::nullopt;
      return GridQuery{kind, firstDim + static_cast<unsigned>(axis.getValue())};
    };
  };
  return TypeSwitch<Operation *, std::optional<GridQuery>>(op)
      .Case<gpu::BlockIdOp>(asks(Kind::Id, 0))
      .Case<gpu::ThreadIdOp>(asks(Kind::Id, firstThreadDim))
      .Case<gpu::GridDimOp>(asks(Kind::Size, 0))
      .Case<gpu::BlockDimOp>(asks(Kind::Size, firstThreadDim))
      .Case<gpu::GlobalIdOp>(asks(Kind::GlobalId, firstThreadDim))
      .Default([](Operation *) { return std::nullopt; });
}

Attribution attributionOf(Value buffer) {
  auto argument = dyn_cast<BlockArgument>(buffer);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return Attribution::None;
  Operation *kernel = argument.getOwner()->getParentOp();
  // The attributions follow a function's arguments, or a launch's ids and
  // sizes.
  int64_t first = 0;
  if (isa<gpu::GPUFuncOp>(kernel))
    first = cast<FunctionOpInterface>(kernel).getNumArguments();
  else if (isGpuLaunch(kernel))
    first = llvm::count_if(argument.getOwner()->getArgumentTypes(),
                           llvm::IsaPred<IndexType>);
  else
    return Attribution::None;
  auto shared = kernel->getAttrOfType<IntegerAttr>(
      gpu::GPUFuncOp::getNumWorkgroupAttributionsAttrName());
  int64_t position = argument.getArgNumber() - first;
  return position < 0                                ? Attribution::None
         : position < (shared ? shared.getInt() : 0) ? Attribution::Workgroup
                                                     : Attribution::Private;
}

bool isSharedMemory(Attribute memorySpace) {
  // NVVM and ROCDL both use this address space for shared memory.
  constexpr int64_t sharedAddressSpace = 3;
  if (!memorySpace)
    return false;
  if (isa<IntegerAttr>(memorySpace))
    return literalOf(memorySpace) == sharedAddressSpace;
  if (auto space = dyn_cast<gpu::AddressSpaceAttr>(memorySpace))
    return space.getValue() == gpu::AddressSpace::Workgroup;
  // Any other dialect's memory space, known or not, is judged by its spelling.
  std::string printed;
  llvm::raw_string_ostream(printed) << memorySpace;
  printed = withoutStandIns(std::move(printed));
  return StringRef(printed).contains_insensitive("workgroup") ||
         StringRef(printed).contains_insensitive("shared");
}

bool isGlobalMemory(Attribute memorySpace) {
  // NVVM and ROCDL both use this address space for global memory.
  constexpr int64_t globalAddressSpace = 1;
  if (auto space = dyn_cast<gpu::AddressSpaceAttr>(memorySpace))
    return space.getValue() == gpu::AddressSpace::Global;
  return isa<IntegerAttr>(memorySpace) &&
         literalOf(memorySpace) == globalAddressSpace;
}

bool isDynamicSharedBuffer(Value buffer) {
  return isa_and_nonnull<gpu::DynamicSharedMemoryOp>(buffer.getDefiningOp());
}

} // namespace slicewise::proof
