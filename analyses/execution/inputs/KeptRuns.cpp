#include "execution/inputs/KeptRuns.h"

#include "support/Limits.h"

namespace slicewise::execution {

static int64_t bytesHeldBy(const Execution &run) {
  int64_t bytes = 0;
  auto add = [&](const Shaped &value) {
    if (const Storage *storage = value.storage.get())
      bytes += storage->size *
               (storage->cellBytes + (storage->isReadOnly() ? 0 : 8));
  };
  llvm::for_each(run.arguments, add);
  llvm::for_each(run.results, add);
  llvm::for_each(llvm::make_second_range(run.machine->globals), add);
  for (const Observation &printed : run.machine->transcript.printed)
    add(printed.value);
  return bytes;
}

Execution KeptRuns::run(const Program &program, const Input &input,
                        int64_t steps, Budget::Pulse pulse,
                        llvm::ArrayRef<uint64_t> digests) {
  auto known = llvm::find_if(runs, [&](const Run &run) {
    return &run.execution.machine->program == &program && run.input == input &&
           run.execution.spent < steps;
  });
  if (known != runs.end()) {
    runs.splice(runs.begin(), runs, known);
    return known->execution;
  }
  Execution run(program, input, steps, std::move(pulse), {}, digests);
  const Transcript &transcript = run.machine->transcript;
  // The logs of opaque ops may be long, and a wide run depends on them.
  if (run.fault || run.spent < limits::minKeptRunSteps ||
      !transcript.calls.events.empty() || !transcript.foreignOps.events.empty())
    return run;
  runs.push_front({input, run, bytesHeldBy(run)});
  int64_t bytes = 0;
  runs.remove_if([&](const Run &kept) {
    return (bytes += kept.bytes) > limits::maxKeptRunBytes;
  });
  return run;
}

const Program &KeptRuns::widened(const Program &program,
                                 const WideRules &rules) {
  for (const auto &[native, wide] : widePrograms)
    if (native == &program && wide->wideRules == rules)
      return *wide;
  return *widePrograms
              .emplace_back(&program, std::make_unique<Program>(program, rules))
              .wide;
}

void KeptRuns::forget(const Program &program) {
  runs.remove_if([&](const Run &run) {
    return &run.execution.machine->program == &program;
  });
  for (const auto &[native, wide] : widePrograms)
    if (native == &program)
      forget(*wide);
  widePrograms.remove_if(
      [&](const WideProgram &kept) { return kept.native == &program; });
}

} // namespace slicewise::execution
