#include "execution/backends/Kernel.h"

#include "execution/backends/Accesses.h"
#include "execution/backends/Stepper.h"
#include "execution/core/Primitives.h"
#include "support/Limits.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/Parallel.h"

#include <mutex>

namespace slicewise::execution {

/// One execution of the machine code.
struct Kernel::Launch {
  void start() {
    auto entry = reinterpret_cast<KernelEntry>(kernel.code->address);
    exit = kernel.range.begin + entry(ports.data(), this, callBack);
  }

  int64_t fuel() const {
    return static_cast<int64_t>(ports[KernelInterface::fuelPort]);
  }

  /// No exception may pass through the machine code.
  static int64_t callBack(void *context, uint32_t offset,
                          const uint64_t *operands, uint64_t *results,
                          int64_t fuel) noexcept {
    auto &launch = *static_cast<Launch *>(context);
    Budget::fuel = fuel;
    try {
      launch.perform(launch.kernel.function
                         .instructions[launch.kernel.range.begin + offset],
                     operands, results);
      return Budget::fuel;
    } catch (...) {
      launch.failure = std::current_exception();
      launch.fuelAtFailure = Budget::fuel;
      return KernelInterface::failed;
    }
  }

  void perform(const Instruction &instruction, const uint64_t *operands,
               uint64_t *results) const {
    const Function &function = kernel.function;
    switch (instruction.opcode) {
    case Opcode::Runtime:
      return function.runtimeFunctions[instruction.details[0]].body(
          frame, operands, results);
    case Opcode::Load:
    case Opcode::Store:
      return checkAccess(instruction, operands, results);
    case Opcode::Call:
      return runCore(*function.callees[instruction.details[0]], frame.machine,
                     operands, results);
    case Opcode::Label:
      return Budget::spend(0);
    default:
      return compute(instruction, operands, results);
    }
  }

  /// An access that counts bytes is also made here, since the storage may have
  /// other cells than the compiled code expects.
  [[gnu::noinline]] void checkAccess(const Instruction &instruction,
                                     const uint64_t *operands,
                                     uint64_t *results) const {
    size_t indexLanes =
        kernel.function.registers[instruction.operands[Access::Index]]
            .type.lanes;
    RunningAccess access(kernel.function, instruction, [&](size_t number) {
      return operands + number + (number > Access::Index ? indexLanes - 1 : 0);
    });
    std::unique_lock<std::mutex> lock;
    if (sharedMemory)
      lock = std::unique_lock(*sharedMemory);
    access.check(frame.machine.memory);
    if (!kernel.function.accesses[instruction.details[0]].countsBytes)
      return;
    size_t lanes = access.lanes();
    if (instruction.opcode == Opcode::Load)
      return access.load(results, results + lanes, results + 2 * lanes);
    const uint64_t *bits = operands + 2 + indexLanes + lanes;
    access.store(bits, bits + lanes, bits + 2 * lanes);
  }

  [[gnu::noinline]] void compute(const Instruction &instruction,
                                 const uint64_t *operands,
                                 uint64_t *results) const {
    RegType from = kernel.function.registers[instruction.operands.back()].type;
    RegType to = kernel.function.registers[instruction.results[0]].type;
    uint32_t lanes = to.lanes;
    std::array<uint64_t, size_t{4} * limits::maxLanes> words;
    std::copy_n(operands, instruction.operands.size() * lanes,
                words.begin() + lanes);
    primitiveOf(instruction.opcode, from, to)(
        {0, {lanes, 2 * lanes, 3 * lanes}, lanes, from.width, to.width},
        words.data());
    std::copy_n(words.begin(), lanes, results);
  }

  const Kernel &kernel;
  Frame &frame;
  llvm::SmallVector<uint64_t, 64> ports;
  /// It is null unless other threads run the same loop.
  std::mutex *sharedMemory = nullptr;
  uint32_t exit = 0;
  std::exception_ptr failure;
  int64_t fuelAtFailure = 0;
};

llvm::Expected<std::unique_ptr<Kernel>>
Kernel::compile(const Function &function, const CoreLoop &range,
                const CallState *state, Observer *observer) {
  std::unique_ptr<Kernel> kernel(new Kernel(function, range));
  auto isOne = [&](RegId reg) { return state && state->wordOf(reg) == 1; };
  auto generate = [&](llvm::Module &module, bool hasFloatExtensions) {
    kernel->interface = generateKernel(function, range, isOne,
                                       hasFloatExtensions, observer, module);
  };
  if (llvm::Error error = compileModule(generate).moveInto(kernel->code))
    return error;
  return kernel;
}

bool Kernel::suits(const CallState &state) const {
  return llvm::all_of(interface.unitStrides,
                      [&](RegId reg) { return state.wordOf(reg) == 1; });
}

Kernel::Launch Kernel::prepare(CallState &state) const {
  Launch launch{*this, state.frame};
  launch.ports.resize_for_overwrite(interface.portCount);
  launch.ports[KernelInterface::fuelPort] = Budget::fuel;
  for (auto [reg, port] : interface.ports)
    std::copy_n(&state.wordOf(reg), function.registers[reg].type.lanes,
                &launch.ports[port]);
  return launch;
}

void Kernel::finish(const Launch &launch, CallState &state) const {
  for (auto [reg, port] : interface.ports)
    std::copy_n(&launch.ports[port], function.registers[reg].type.lanes,
                &state.wordOf(reg));
  state.frame.machine.notes |= launch.ports[KernelInterface::notesPort];
  state.current = launch.exit;
  if (launch.failure)
    std::rethrow_exception(launch.failure);
}

void Kernel::run(CallState &state) const {
  Launch launch = prepare(state);
  launch.start();
  Budget::fuel = launch.failure ? launch.fuelAtFailure : launch.fuel();
  finish(launch, state);
}

void Kernel::runOnThreads(CallState &state, double steps) const {
  constexpr int64_t ampleFuel = INT64_MAX / 2;
  const Instruction &header = function.instructions[range.begin];
  uint64_t &next = state.wordOf(header.results[0]);
  uint64_t count = state.wordOf(range.count);
  uint64_t taskCount =
      uint64_t{4} * llvm::parallel::strategy.compute_thread_count();
  auto perTask = std::clamp<uint64_t>(
      static_cast<uint64_t>(limits::maxStepsPerThreadTask / 8.0 / steps *
                            static_cast<double>(count)),
      1, llvm::divideCeil(count, taskCount));
  std::mutex sharedMemory;
  while (next < count) {
    std::vector<Launch> tasks;
    for (; next < count && tasks.size() < taskCount;
         next = std::min(next + perTask, count)) {
      Launch &task = tasks.emplace_back(prepare(state));
      task.sharedMemory = &sharedMemory;
      task.ports[KernelInterface::fuelPort] = ampleFuel;
      task.ports[interface.ports.lookup(range.count)] =
          std::min(next + perTask, count);
    }
    int64_t fuel = Budget::fuel;
    llvm::parallelForEach(tasks, std::mem_fn(&Launch::start));
    Budget::fuel = fuel;
    // The tasks count in their order, as if one thread had run them.
    for (const Launch &task : tasks) {
      Budget::fuel -=
          ampleFuel - (task.failure ? task.fuelAtFailure : task.fuel());
      if (task.exit != range.end)
        return finish(task, state);
      Budget::fuel += function.blocks[header.details[0]].steps;
      state.frame.machine.notes |= task.ports[KernelInterface::notesPort];
    }
    Budget::spend(0);
  }
  run(state);
}

} // namespace slicewise::execution
