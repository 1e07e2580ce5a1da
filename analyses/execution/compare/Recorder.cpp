#include "execution/compare/Recorder.h"

#include "support/Limits.h"

using namespace mlir;

namespace slicewise::execution {

bool Recorder::hasRoom(int64_t more) const {
  return more < limits::maxRecordedPerStatement - (time - timeAtStatement) &&
         more < limits::maxRecordedValues - time;
}

const Recorder::History *Recorder::historyOf(Key key) const {
  const auto *found = histories.find(key);
  return found == histories.end() ? nullptr : &found->second;
}

bool Recorder::isComplete(Key key) const {
  const History *history = historyOf(key);
  return history && !history->isCut && !isInCutOp(key);
}

bool Recorder::isInCutOp(Key key) const {
  Operation *op = key.second ? key.second->getParentOp()
                             : key.first.getParentBlock()->getParentOp();
  for (; !isa<FunctionOpInterface>(op); op = op->getParentOp())
    if (cutOps.contains(op))
      return true;
  // A callee, or a loop of branches, may have run as compiled code.
  return hasCutAny &&
         (op != statement->getParentOp() || !op->getRegion(0).hasOneBlock());
}

bool Recorder::wantsBodyOf(Operation *op, int64_t points,
                           const CallState & /*call*/) const {
  Block &body = op->getRegion(0).front();
  bool wants = hasRoom(productOf(
      {points, body.getNumArguments() + std::ssize(body.getOperations())}));
  if (!wants)
    cutOps.insert(op);
  return wants;
}

void Recorder::record(Key key, const CallState &call) {
  History &history = histories[key];
  ++time;
  std::optional<Datum> datum = history.isCut || isInCutOp(key)
                                   ? std::nullopt
                                   : readValue(call, key.first);
  if (!datum || !datum->obstacle().empty()) {
    history.isCut = true;
    return;
  }
  if (std::optional<Cell> cell = datum->cell())
    return history.instances.push_back({*cell, nullptr, time});
  // A tensor never changes while this refers to it, but a buffer does.
  const Shaped &value = datum->value;
  bool isCopied = value.isBuffer() || value.count() < value.storage->size;
  int64_t size = productOf({isCopied ? value.count() : value.storage->size,
                            value.elementBytes() + 4});
  if (value.storage->isReadOnly())
    std::tie(isCopied, size) = std::pair(false, 0);
  history.isCut = size > limits::maxRecordedBytes - bytes;
  if (history.isCut)
    return;
  bytes += size;
  history.instances.push_back(
      {{}, std::make_unique<Shaped>(isCopied ? value.copied() : value), time});
}

void Recorder::reach(uint32_t number, const CallState &call) {
  const Program &program = call.frame.machine.program;
  const Probe &probe = program.probes->probes[number];
  if (probe.kind == Probe::Kind::Statement &&
      probe.op->getParentOp() == program.sourceOp()) {
    statement = probe.op;
    timeAtStatement = time;
  }
  for (Value value : probe.values)
    if (!program.nameOf(value).empty())
      record(
          keyOf(value, probe.kind == Probe::Kind::Results ? probe.op : nullptr),
          call);
  if (statement && !hasRoom()) {
    cutOps.insert(statement);
    hasCutAny = true;
  }
}

} // namespace slicewise::execution
