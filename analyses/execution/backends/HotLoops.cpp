#include "execution/backends/HotLoops.h"

#include "support/Limits.h"

#include "llvm/Support/Parallel.h"

namespace slicewise::execution {

static size_t sizeOf(const CoreLoop &range) { return range.end - range.begin; }

static int64_t heatToCompile(const CoreLoop &range) {
  return limits::heatToCompile + limits::heatToCompilePerInstruction *
                                     static_cast<int64_t>(sizeOf(range));
}

/// Takes the block that handles the most lanes at once for the one that runs
/// most often.
static double stepsPerPointOf(const CoreLoop &range, const Function &function) {
  std::pair<unsigned, int64_t> busiest{1, 1};
  int64_t steps = 0;
  for (const Instruction &instruction :
       llvm::ArrayRef(function.instructions)
           .slice(range.begin, sizeOf(range))) {
    if (instruction.opcode == Opcode::Label)
      steps = function.blocks[instruction.details[0]].steps;
    for (RegId reg : instruction.results)
      busiest = std::max(busiest, {function.registers[reg].type.lanes, steps});
  }
  return static_cast<double>(busiest.second) / busiest.first;
}

static auto probesIn(const CoreLoop &range, const Function &function) {
  return llvm::make_filter_range(
      llvm::ArrayRef(function.instructions).slice(range.begin, sizeOf(range)),
      [](const Instruction &any) { return any.opcode == Opcode::Probe; });
}

HotLoops::HotLoops(const Function &function) : function(function) {
  auto candidateOf = [&](const CoreLoop &range) {
    Candidate loop{.range = range,
                   .isCompilable =
                       sizeOf(range) <= limits::maxCompiledInstructions};
    if (loop.isCompilable)
      for (const Instruction &probe : probesIn(range, function))
        loop.probeLevel =
            std::min(loop.probeLevel.value_or(noIndex), probe.details[1]);
    // No observer lets a probe of level 0 be compiled.
    loop.isCompilable &= loop.probeLevel != 0U;
    return loop;
  };
  whole = candidateOf({0, static_cast<uint32_t>(function.instructions.size())});
  for (const CoreLoop &range : function.loops) {
    loops.push_back(candidateOf(range));
    if (!range.isIndependent())
      continue;
    loops.back().stepsPerPoint = stepsPerPointOf(range, function);
    if (range.parent != noIndex)
      loops[range.parent].hasIndependentChild = true;
  }
}

void HotLoops::addHeat(uint32_t number, bool isBackEdge, CallState &state) {
  Candidate &loop = loops[number];
  if (isBackEdge)
    loop.heat += state.heat - static_cast<int64_t>(state.heatAtHeaders[number]);
  else if (loop.range.parent != noIndex &&
           loops[loop.range.parent].isCompilable)
    loop.heat = 0;
  state.heatAtHeaders[number] = state.heat;
}

HotLoops::Plan HotLoops::planIndependent(const Candidate &loop,
                                         const CallState &state) const {
  double steps =
      static_cast<double>(state.wordOf(loop.range.points)) * loop.stepsPerPoint;
  auto count = static_cast<double>(state.wordOf(loop.range.count));
  if (steps < limits::minThreadedSteps)
    return Plan::AsAnyLoop;
  unsigned threads = llvm::parallel::strategy.compute_thread_count();
  if (threads == 1)
    return Plan::Compile;
  bool isTooCoarse = steps / count > limits::maxStepsPerThreadTask;
  if (loop.hasIndependentChild && (isTooCoarse || count < threads))
    return Plan::StepInto;
  return isTooCoarse ? Plan::Compile : Plan::UseThreads;
}

/// Returns whether the observer lets the loop run as compiled code, and drops
/// code whose guards are outdated.
bool HotLoops::prepareForObserver(Candidate &loop, const CallState &state) {
  Observer &observer = *state.frame.machine.observer;
  if (loop.probeLevel <= observer.steppedLevel(state))
    return false;
  observer.interrupts = false;
  if (std::exchange(loop.guardRevision, observer.guardRevision) !=
          observer.guardRevision &&
      loop.kernel &&
      (loop.kernel->hasGuards() ||
       llvm::any_of(probesIn(loop.range, function),
                    [&](const Instruction &probe) {
                      return observer.guardOf(probe.details[0], function);
                    })))
    replacedKernels.push_back(std::move(loop.kernel));
  return true;
}

void HotLoops::compile(Candidate &loop, const CallState &state) {
  // Strides that were 1 and then were not are no longer assumed.
  llvm::Expected<std::unique_ptr<Kernel>> kernel =
      Kernel::compile(function, loop.range, loop.kernel ? nullptr : &state,
                      loop.probeLevel ? state.frame.machine.observer : nullptr);
  if (loop.kernel)
    replacedKernels.push_back(std::move(loop.kernel));
  if (kernel) {
    loop.kernel = std::move(*kernel);
  } else {
    loop.isCompilable = false;
    std::string reason = llvm::toString(kernel.takeError());
    if (state.frame.machine.backend == Backend::Compiled)
      fail(FaultKind::Unsupported, "it cannot be compiled here: " + reason);
  }
  // The time that this loop took is no reason to compile those around it.
  int64_t heat = std::exchange(loop.heat, 0);
  whole.heat -= heat;
  for (uint32_t outer = loop.range.parent; outer != noIndex;
       outer = loops[outer].range.parent)
    loops[outer].heat -= heat;
}

bool HotLoops::runCompiled(uint32_t number, bool isBackEdge, CallState &state) {
  const Machine &machine = state.frame.machine;
  Candidate &loop = number == noIndex ? whole : loops[number];
  if (machine.backend == Backend::Stepped || !loop.isCompilable)
    return false;
  if (number != noIndex)
    addHeat(number, isBackEdge, state);
  if (loop.probeLevel && !prepareForObserver(loop, state))
    return false;
  Plan plan = loop.range.isIndependent() ? planIndependent(loop, state)
                                         : Plan::AsAnyLoop;
  if (plan == Plan::StepInto)
    return false;
  if (loop.kernel
          ? !loop.kernel->suits(state)
          : plan != Plan::AsAnyLoop || machine.backend == Backend::Compiled ||
                loop.heat >= heatToCompile(loop.range))
    compile(loop, state);
  if (!loop.kernel)
    return false;
  if (plan == Plan::UseThreads && loop.kernel->isThreadSafe() &&
      !machine.memory.races.isActive())
    loop.kernel->runOnThreads(
        state, static_cast<double>(state.wordOf(loop.range.points)) *
                   loop.stepsPerPoint);
  else
    loop.kernel->run(state);
  return true;
}

} // namespace slicewise::execution
