#include "execution/debug/Controller.h"

using namespace mlir;

namespace slicewise::execution {

void Controller::setBreakpoints(const std::vector<Placed> &placed) {
  for (auto &[op, old] : breakpoints)
    llvm::append_range(replaced, old);
  breakpoints.clear();
  for (const Placed &each : placed)
    breakpoints[each.op].push_back(each);
  ++guardRevision;
  interrupts = true;
}

void Controller::pause(StopReason reason) {
  pendingPause = reason;
  interrupts = true;
}

Operation *Controller::statementOf(const CallState &call) const {
  const Instruction &instruction = call.instruction();
  Operation *op = instruction.opcode == Opcode::Probe
                      ? program.probes->probes[instruction.details[0]].op
                      : program.originalOf(instruction.op);
  return isa<FunctionOpInterface>(op) ? nullptr : op;
}

void Controller::resume(Resumption how) {
  Operation *op = statementOf(*stopped);
  stepCall = how == Resumption::Continue || !op ? nullptr : stopped;
  stepsInto = how == Resumption::StepInto;
  if (op)
    stepLevel = levelOf(op) - (how == Resumption::StepOut ? 1 : 0);
}

uint32_t Controller::steppedLevel(const CallState &call) const {
  if (pendingPause)
    return allLevels;
  if (!stepsInto)
    return &call == stepCall ? stepLevel : 0;
  for (const CallState *outer = &call; outer; outer = outer->caller)
    if (outer == stepCall)
      return allLevels;
  return 0;
}

void Controller::leave(const CallState &call) {
  if (&call != stepCall)
    return;
  Operation *op = call.caller ? statementOf(*call.caller) : nullptr;
  stepCall = op ? call.caller : nullptr;
  stepLevel = op ? levelOf(op) : 0;
}

ArrayRef<Controller::Placed> Controller::breakpointsAt(uint32_t number) const {
  const Probe &probe = program.probes->probes[number];
  auto found = breakpoints.find(probe.op);
  if (probe.kind != Probe::Kind::Statement || found == breakpoints.end())
    return {};
  return found->second;
}

void Controller::reach(uint32_t number, const CallState &call) {
  const Probe &probe = program.probes->probes[number];
  if (probe.kind != Probe::Kind::Statement)
    return;
  SmallVector<int64_t, 1> ids;
  // A message may make the debugger handle a request that changes the list.
  for (const Placed &placed : llvm::to_vector<1>(breakpointsAt(number))) {
    if (!placed.breakpoint->hit(call))
      continue;
    if (placed.breakpoint->onlyLogs())
      hooks.onMessage(placed.breakpoint->messageIn(call));
    else
      ids.push_back(placed.id);
  }
  if (pendingPause == StopReason::Entry || (pendingPause && ids.empty()))
    stop(call, *pendingPause, ids, nullptr);
  else if (!ids.empty())
    stop(call, StopReason::Breakpoint, ids, nullptr);
  else if (stepCall && levelOf(probe.op) <= steppedLevel(call))
    stop(call, StopReason::Step, ids, nullptr);
}

bool Controller::wantsBodyOf(Operation *op, int64_t /*points*/,
                             const CallState &call) const {
  return steppedLevel(call) > levelOf(op) ||
         llvm::any_of(
             llvm::make_first_range(breakpoints),
             [&](Operation *inner) { return op->isProperAncestor(inner); });
}

std::optional<Guard> Controller::guardOf(uint32_t number,
                                         const Function &function) {
  ArrayRef<Placed> placed = breakpointsAt(number);
  if (placed.empty())
    return std::nullopt;
  if (placed.size() == 1)
    return placed.front().breakpoint->guardIn(function, program);
  return Guard{std::vector<std::vector<Guard::Test>>(1)};
}

void Controller::fail(const Fault &fault, const CallState &call) {
  if (!std::exchange(hasFailed, true) && stopsAtFaults &&
      fault.kind != FaultKind::Cancelled)
    stop(call, StopReason::Fault, {}, &fault);
}

void Controller::stop(const CallState &call, StopReason reason,
                      ArrayRef<int64_t> ids, const Fault *fault) {
  pendingPause.reset();
  stepCall = nullptr;
  stopped = &call;
  hooks.onStop(reason, ids, fault);
  stopped = nullptr;
  KeptTensor::allowCopies();
}

} // namespace slicewise::execution
