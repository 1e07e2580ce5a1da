#include "execution/backends/Stepper.h"

#include "execution/backends/Accesses.h"
#include "execution/backends/Executable.h"
#include "support/Limits.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/SaveAndRestore.h"

namespace slicewise::execution {
namespace {

/// One call of a function.
class Stepper {
public:
  Stepper(Executable &code, Machine &machine, uint64_t *slots)
      : code(code), function(code.function), frame{machine}, slots(slots),
        scratch(slots + code.slotCount),
        state{function,    frame, machine.call,
              code.slotOf, slots, scratch + code.scratchCount} {
    frame.holders.resize(function.holderCount);
    llvm::copy(code.constants, slots);
  }

  void run(const uint64_t *arguments, uint64_t *results) {
    scatter(code.steps[0], arguments);
    Machine &machine = frame.machine;
    llvm::SaveAndRestore<const CallState *> innermost(machine.call, &state);
    try {
      gather(stepToReturn(), results);
    } catch (Fault &fault) {
      locate(fault);
      if (machine.observer)
        machine.observer->fail(fault, state);
      throw;
    }
    if (machine.observer)
      machine.observer->leave(state);
    code.hotLoops.finishCall(state);
  }

private:
  using Step = Executable::Step;

  const Step &stepToReturn() {
    const Step *steps = code.steps.data();
    for (bool isBackEdge = false;;) {
      const Step *next = steps + state.current;
      for (; next->primitive; ++next) {
        // Only a wide integer can throw, when it exhausts the budget.
        state.current = next - steps;
        next->primitive(next->slots, slots);
      }
      state.current = next - steps;
      const Step &step = *next;
      switch (step.opcode) {
      case Opcode::Label:
        enter(step, std::exchange(isBackEdge, false));
        break;
      case Opcode::Jump:
        gather(step, scratch);
        scatter(step, scratch);
        isBackEdge = step.targets[0] < state.current;
        state.current = step.targets[0];
        break;
      case Opcode::Branch:
        state.current = step.targets[slots[code.slotLists[step.first]] ? 0 : 1];
        break;
      case Opcode::Return:
        return step;
      default:
        perform(step, function.instructions[state.current]);
        ++state.current;
      }
    }
  }

  void enter(const Step &label, bool isBackEdge) {
    const CoreBlock &block =
        function.blocks[function.instructions[state.current].details[0]];
    if ((block.loop != noIndex || state.current == 0) &&
        code.hotLoops.runCompiled(block.loop, isBackEdge, state))
      return;
    state.heat += label.heat;
    Budget::fuel -= block.steps;
    if (block.checksBudget)
      Budget::spend(0);
    ++state.current;
  }

  void perform(const Step &step, const Instruction &instruction) {
    auto operandAt = [&](size_t number) {
      return wordsOf(instruction.operands[number]);
    };
    auto resultAt = [&](size_t number) {
      return wordsOf(instruction.results[number]);
    };
    switch (step.opcode) {
    case Opcode::Pack:
      return gather(step, resultAt(0));
    case Opcode::Load:
    case Opcode::Store: {
      RunningAccess access(function, instruction, operandAt);
      access.check(frame.machine.memory);
      if (step.opcode == Opcode::Load)
        return access.load(resultAt(0), resultAt(1), resultAt(2));
      return access.store(operandAt(Access::Bits), operandAt(Access::Tag),
                          operandAt(Access::Extra));
    }
    case Opcode::Check:
      return check(instruction);
    case Opcode::Note:
      for (size_t lane = 0; lane < step.operandCount; ++lane)
        frame.machine.notes |= operandAt(0)[lane] << instruction.details[0];
      return;
    case Opcode::Probe:
      return frame.machine.observer->reach(instruction.details[0], state);
    default:
      uint64_t *results = scratch + step.operandCount;
      gather(step, scratch);
      if (step.opcode == Opcode::Call)
        runCore(*function.callees[instruction.details[0]], frame.machine,
                scratch, results);
      else
        function.runtimeFunctions[instruction.details[0]].body(frame, scratch,
                                                               results);
      return scatter(step, results);
    }
  }

  void check(const Instruction &instruction) {
    auto lanesOf = [&](RegId reg) {
      return llvm::ArrayRef(wordsOf(reg), function.registers[reg].type.lanes);
    };
    llvm::ArrayRef<uint64_t> holds = lanesOf(instruction.operands[0]);
    size_t lane = llvm::find(holds, 0U) - holds.begin();
    if (lane == holds.size())
      return;
    Indices values;
    for (RegId reg : llvm::drop_begin(instruction.operands))
      values.push_back(lanesOf(reg)[lane % lanesOf(reg).size()]);
    function.failures[instruction.details[0]](frame.machine, values);
    llvm_unreachable("a failure throws");
  }

  void locate(Fault &fault) {
    const Instruction &instruction = function.instructions[state.current];
    if (fault.op && instruction.opcode == Opcode::Call)
      fault.notes.push_back({instruction.op, "in this call"});
    if (!fault.op)
      fault.op = instruction.op;
    llvm::append_range(fault.notes, state.iterations());
  }

  uint64_t *wordsOf(RegId reg) const { return slots + code.slotOf[reg]; }

  void gather(const Step &step, uint64_t *operands) const {
    for (uint32_t slot :
         llvm::ArrayRef(code.slotLists).slice(step.first, step.operandCount))
      *operands++ = slots[slot];
  }
  void scatter(const Step &step, const uint64_t *results) const {
    for (uint32_t slot :
         llvm::ArrayRef(code.slotLists)
             .slice(step.first + step.operandCount, step.resultCount))
      slots[slot] = *results++;
  }

  Executable &code;
  const Function &function;
  Frame frame;
  uint64_t *slots;
  uint64_t *scratch;
  CallState state;
};

} // namespace

void runCore(const Function &function, Machine &machine,
             const uint64_t *arguments, uint64_t *results) {
  if (unsigned limit =
          machine.launch ? limits::maxThreadCallDepth : limits::maxCallDepth;
      machine.callDepth == limit)
    fail(FaultKind::OverLimit,
         "its calls are nested more than " + std::to_string(limit) + " deep");
  if (!function.executable)
    function.executable = std::make_shared<Executable>(function);
  Executable &code = *function.executable;
  size_t count = code.slotCount + code.scratchCount + function.loops.size();
  auto bytes = static_cast<int64_t>(count * sizeof(uint64_t));
  reserveMemory(bytes, /*isFresh=*/false);
  ++machine.callDepth;
  llvm::scope_exit leave([&] {
    --machine.callDepth;
    releaseMemory(bytes);
  });
  llvm::SmallVector<uint64_t, 128> slots(count);
  Stepper(code, machine, slots.data()).run(arguments, results);
}

} // namespace slicewise::execution
