#include "execution/observe/Tracer.h"

#include "execution/observe/Summary.h"
#include "execution/runtime/GpuLaunch.h"
#include "support/Limits.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace slicewise::execution {

void Tracer::print(std::string_view text) {
  size_t end = text.rfind('\n') + 1;
  if (end > 0)
    printer(std::exchange(unfinished, {}).append(text.substr(0, end)));
  unfinished += text.substr(end);
}

void Tracer::reach(uint32_t number, const CallState &call) {
  const Machine &machine = call.frame.machine;
  const Program &program = machine.program;
  const Probe &probe = program.probes->probes[number];
  bool isEntry = probe.kind == Probe::Kind::Arguments;
  Operation *owner = isEntry ? probe.op : probe.op->getParentOp();
  if (probe.values.empty() || isa<linalg::LinalgOp>(owner) ||
      (isEntry && isa<gpu::LaunchOp>(owner)))
    return;
  // The arguments of a block are at the line of its op or its first statement.
  Block *block = Value(probe.values.front()).getParentBlock();
  std::string place =
      std::to_string(lineOf(isEntry && !block->isEntryBlock() ? &block->front()
                                                              : probe.op)) +
      ": ";
  if (machine.launch)
    place += machine.launch->describeRunningThread() + ": ";
  for (Value value : probe.values) {
    std::string name = program.nameOf(value);
    std::optional<Datum> datum = readValue(call, value);
    if (name.empty() || !datum)
      continue;
    std::string line = llvm::formatv(
        "line {0}{1} = {2}\n", place, name,
        summaryOf(*datum, program.sites, limits::maxScannedElements));
    Transcript::payFor(line);
    printer(line);
  }
}

} // namespace slicewise::execution
