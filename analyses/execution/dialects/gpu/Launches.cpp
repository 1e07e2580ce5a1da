#include "execution/backends/Stepper.h"
#include "execution/dialects/Loops.h"
#include "execution/dialects/gpu/Gpu.h"
#include "execution/translate/BufferUses.h"
#include "execution/translate/Conventions.h"

#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise::execution {

bool isKernel(FunctionOpInterface function) {
  return function->hasAttr(gpu::GPUDialect::getKernelFuncAttrName());
}

/// A subgroup has 32 lanes, unless the code or its target says that it has 64.
static unsigned subgroupSizeOf(Operation *kernel) {
  auto kernels = kernel->getParentOfType<gpu::GPUModuleOp>();
  if (kernels && kernels.getTargetsAttr())
    for (Attribute target : kernels.getTargetsAttr())
      if (auto amd = dyn_cast<ROCDL::ROCDLTargetAttr>(target))
        return amd.hasWave64() && amd.getChip().starts_with("gfx9") ? 64 : 32;
  auto needsWideSubgroup = [](Operation *op) {
    int64_t width = 0;
    if (auto shuffle = dyn_cast<gpu::ShuffleOp>(op))
      width = getConstantIntValue(shuffle.getWidth()).value_or(0);
    else if (auto rotate = dyn_cast<gpu::RotateOp>(op))
      width = rotate.getWidth();
    else if (auto reduce = dyn_cast<gpu::SubgroupReduceOp>(op))
      width = int64_t{reduce.getClusterSize().value_or(0)} *
              reduce.getClusterStride();
    return width > 32 || isa<ROCDL::MbcntHiOp>(op) ? WalkResult::interrupt()
                                                   : WalkResult::advance();
  };
  return (kernels ? kernels : kernel)->walk(needsWideSubgroup).wasInterrupted()
             ? 64
             : 32;
}

/// The lowering to the LLVM dialect puts the dialect's name before the
/// attribute.
static DenseI32ArrayAttr knownSizesOf(Operation *kernel, StringRef name) {
  auto sizes = kernel->getAttrOfType<DenseI32ArrayAttr>(name);
  if (!sizes)
    sizes = kernel->getAttrOfType<DenseI32ArrayAttr>(("gpu." + name).str());
  return sizes && sizes.size() == 3 ? sizes : nullptr;
}

static constexpr std::array<StringLiteral, 2> knownSizeNames{
    "known_grid_size", "known_block_size"};

/// Takes the sizes of the grid and then those of a block.
static void checkSizes(Operation *kernel, RegSpan sizes, Translator &in) {
  Reg isEmpty = in.emit.truth(false);
  for (Reg size : sizes) {
    checkAtLeast(in, size, 0, "a size of the launch is {0}");
    isEmpty = isEmpty | equal(size, 0);
  }
  for (auto [index, name] : llvm::enumerate(knownSizeNames)) {
    DenseI32ArrayAttr known = knownSizesOf(kernel, name);
    if (!known)
      continue;
    for (auto [dim, size] : llvm::enumerate(sizes.slice(3 * index, 3)))
      in.emit.check(
          isEmpty | equal(size, known[dim]), size,
          [name = name, dim = dim, stated = known[dim]](Machine &,
                                                        IndexSpan size) {
            fail(FaultKind::InvalidOperand,
                 llvm::formatv(
                     "the size in {0} is {1}, but the kernel's {2} says {3}",
                     "xyz"[dim], size[0], name, stated),
                 Demand{size[0], stated});
          });
  }
}

/// `sizes` ends with the bytes of dynamic workgroup memory.
static void emitLaunch(Operation *kernel, const Regs &sizes,
                       const SharedWrites &writes, ArrayRef<Field> arguments,
                       Translator &in) {
  if (in.isInKernel)
    return in.lack("in a kernel");
  checkSizes(kernel, RegSpan(sizes).drop_back(), in);
  checkAtLeast(in, sizes.back(), 0,
               "the size of the dynamic workgroup memory is {0}");
  unsigned subgroupSize = subgroupSizeOf(in.program.originalOf(kernel));
  in.program.subgroupSize = std::max(in.program.subgroupSize, subgroupSize);
  writes.beginWatching(in, /*allowsEqualWrites=*/true);
  Regs words = sizes;
  words.append(passToCall(in, arguments));
  in.emit.callRuntime(
      {[&code = in.program.functionOf(kernel, /*isInKernel=*/true),
        subgroupSize,
        site = in.site()](Frame &frame, const uint64_t *words, uint64_t *) {
         Machine &machine = frame.machine;
         const auto *numbers = reinterpret_cast<const int64_t *>(words);
         LaunchSizes sizes{.subgroupSize = subgroupSize};
         std::copy_n(numbers, 3, sizes.grid.begin());
         std::copy_n(numbers + 3, 3, sizes.block.begin());
         SmallVector<StorageRef> passed = std::exchange(machine.passed, {});
         GpuLaunch(machine, site, sizes, numbers[6]).run([&] {
           machine.passed.assign(passed);
           uint64_t exit = 0;
           runCore(code, machine, words + 7, &exit);
         });
         machine.memory.races.endLoop();
       },
       1000},
      words);
}

static void launchFunction(FunctionOpInterface kernel, const Regs &sizes,
                           ArrayRef<Field> arguments, Translator &in) {
  SharedWrites writes;
  const Field *next = arguments.begin();
  for (BlockArgument parameter :
       kernel.getArguments().take_front(kernel.getNumArguments()))
    for (size_t field = 0; field < fieldCountOf(parameter.getType());
         ++field, ++next)
      if ((isPointer(next->type) || isa<BaseMemRefType>(next->type)) &&
          BufferUses::of(parameter, field, in.program).mayBeWritten)
        writes.add(*next);
  writes.addWhatBodyReaches(kernel.getFunctionBody());
  emitLaunch(kernel, sizes, writes, arguments, in);
}

void launchWithKnownSizes(FunctionOpInterface kernel, ArrayRef<Field> arguments,
                          Translator &in) {
  Regs sizes;
  for (StringRef name : knownSizeNames) {
    DenseI32ArrayAttr known = knownSizesOf(kernel, name);
    if (!known)
      return in.lack(
          "without a launch, or known_grid_size and known_block_size");
    for (int32_t size : known.asArrayRef())
      sizes.push_back(in.emit.index(size));
  }
  sizes.push_back(in.emit.index(0));
  launchFunction(kernel, sizes, arguments, in);
}

template <typename Launch>
static Regs launchSizesOf(Launch op, Translator &in) {
  Regs sizes;
  for (Value size : {Value(op.getGridSizeX()), Value(op.getGridSizeY()),
                     Value(op.getGridSizeZ()), Value(op.getBlockSizeX()),
                     Value(op.getBlockSizeY()), Value(op.getBlockSizeZ()),
                     Value(op.getDynamicSharedMemorySize())})
    sizes.push_back(size ? resizeSigned(in.defined(size, "the size"), 64)
                         : in.emit.index(0));
  return sizes;
}

static void translate(gpu::LaunchFuncOp op, Translator &in) {
  auto kernel = dyn_cast_if_present<FunctionOpInterface>(
      in.program.lookUp(op, op.getKernel()));
  if (!kernel || kernel.isExternal())
    return translateOpaque(op, in);
  if (op.hasClusterSize())
    return in.lack("with clusters");
  std::optional<Convention> convention = Convention::match(
      FunctionType::get(op.getContext(), op.getKernelOperands().getTypes(), {}),
      kernel, in.program);
  if (!convention || kernel.getNumResults() > 0)
    return in.lack("of a kernel with other parameters");
  Regs sizes = launchSizesOf(op, in);
  callThrough(in, *convention, in.fields(op.getKernelOperands()),
              [&](ArrayRef<Field> arguments) {
                launchFunction(kernel, sizes, arguments, in);
                return Fields();
              });
  defineToken(op, in);
}

/// The body makes these again, so that it knows their values.
static bool isSmallConstant(Value value) {
  return !isa<TensorType, BaseMemRefType>(value.getType()) &&
         matchPattern(value, m_Constant());
}

static SmallVector<Value> capturedBy(Operation *launch, bool wantsConstants) {
  llvm::SetVector<Value> captured;
  getUsedValuesDefinedAbove(launch->getRegions(), captured);
  return llvm::filter_to_vector<6>(captured, [&](Value value) {
    return isSmallConstant(value) == wantsConstants;
  });
}

static void translate(gpu::LaunchOp op, Translator &in) {
  if (op.hasClusterSize())
    return in.lack("with clusters");
  SmallVector<Value> captured = capturedBy(op, /*wantsConstants=*/false);
  emitLaunch(op, launchSizesOf(op, in),
             SharedWrites(in, captured, op.getBody()), in.fields(captured), in);
  defineToken(op, in);
}

template <typename Kernel>
static void defineAttributions(Kernel kernel, Translator &in) {
  for (ArrayRef<BlockArgument> buffers :
       {kernel.getWorkgroupAttributions(), kernel.getPrivateAttributions()}) {
    for (Value buffer : buffers) {
      auto type = dyn_cast<MemRefType>(buffer.getType());
      if (!type || !type.hasStaticShape() || !in.isInKernel ||
          type.getLayout().getAffineMap().getNumSymbols() > 0) {
        in.lack("with this workgroup or private memory");
        definePlaceholder(in, buffer);
      } else if (llvm::is_contained(kernel.getWorkgroupAttributions(),
                                    buffer)) {
        defineWorkgroupBuffer(buffer, {}, in);
      } else {
        translateAllocation(buffer, {}, {}, Storage::Kind::Stack, in);
      }
    }
  }
}

static void enterLaunchBody(Operation *op, Translator &in) {
  auto launch = cast<gpu::LaunchOp>(op);
  for (Value constant : capturedBy(op, /*wantsConstants=*/true)) {
    {
      llvm::SaveAndRestore noStatement(in.probes.isOn, false);
      in.translateOp(constant.getDefiningOp());
    }
    in.probes.addCaptured(op, constant);
  }
  for (auto [fact, values] :
       {std::pair(ThreadFact::BlockId, launch.getBlockIds()),
        std::pair(ThreadFact::ThreadId, launch.getThreadIds()),
        std::pair(ThreadFact::GridSize, launch.getGridSize()),
        std::pair(ThreadFact::BlockSize, launch.getBlockSize())})
    for (auto [dim, value] :
         llvm::enumerate(std::array{values.x, values.y, values.z}))
      in.define(value, askThread(in, fact, dim));
  defineAttributions(launch, in);
}

void addGpuLaunches(OpRegistry &registry) {
  registry.add<gpu::LaunchOp, gpu::LaunchFuncOp>();
  registry.addEntry<gpu::LaunchOp>(
      {[](Operation *op) { return capturedBy(op, /*wantsConstants=*/false); },
       enterLaunchBody});
  registry.addEntry<gpu::GPUFuncOp>(
      {[](Operation *op) {
         auto function = cast<gpu::GPUFuncOp>(op);
         return SmallVector<Value>(
             function.getArguments().take_front(function.getNumArguments()));
       },
       [](Operation *op, Translator &in) {
         defineAttributions(cast<gpu::GPUFuncOp>(op), in);
       }});
}

} // namespace slicewise::execution
