#include "execution/inputs/Execution.h"

#include "execution/backends/Stepper.h"
#include "execution/translate/Descriptor.h"
#include "support/Plural.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise::execution {

void Execution::call(std::vector<Shaped> values) {
  const Program &program = machine->program;
  FunctionType type = program.entryOp().getFunctionType();
  auto wordsFor = [](TypeRange types) {
    size_t count = 1;
    for (Type each : types)
      count += Descriptor::of(each).wordCount();
    return SmallVector<uint64_t>(count);
  };
  SmallVector<uint64_t> given = wordsFor(type.getInputs());
  SmallVector<uint64_t> returned = wordsFor(type.getResults());
  uint64_t *next = given.data();
  for (auto [value, parameter] : llvm::zip(values, type.getInputs())) {
    arguments.push_back(value.isBuffer() ? value : Shaped());
    if (StorageRef storage =
            Descriptor::of(parameter).write(std::move(value), next))
      machine->passed.push_back(std::move(storage));
  }
  values.clear();
  runCore(program.entry(), *machine, given.data(), returned.data());
  const uint64_t *words = returned.data();
  for (Type result : type.getResults())
    results.push_back(Descriptor::of(result).read(words));
  machine->passed.clear();
  returnOp = program.sites.opAt(*words);
}

Execution::Execution(const Program &program, const Input &input, int64_t steps,
                     Budget::Pulse pulse, Transcript::Printer printer,
                     ArrayRef<uint64_t> digestsToRepeat, Observer *observer)
    : machine(new Machine{program, Memory(program.sites),
                          Transcript(std::move(printer)), input.seed,
                          program.backend}) {
  Budget budget(steps, std::move(pulse));
  machine->opaque.digestsToRepeat = digestsToRepeat;
  machine->observer = observer;
  llvm::SaveAndRestore mode(keepsExtras, program.keepsExtras);
  try {
    for (; finishedCalls < input.callCount; ++finishedCalls)
      call(makeArguments(input, program.entryOp().getArgumentTypes(),
                         program.onlyReadParameters, machine->memory));
    // Whoever reads the results must be able to, however cheap they were to
    // make.
    for (const Shaped &result : results) {
      machine->memory.checkAllocation(result);
      Budget::spend(productOf({result.count(), 10}));
    }
    machine->transcript.finish();
  } catch (Fault &thrown) {
    fault = std::move(thrown);
    if (!fault->op)
      fault->op = returnOp ? returnOp : program.entryOp();
    // The call in the caller that the program was given is not the author's.
    std::erase_if(fault->notes, [&](const FaultNote &note) {
      return isa_and_present<func::CallOp>(note.op) &&
             program.originalOf(note.op) == program.sourceOp();
    });
  }
  spent = budget.spent();
  machine->memory.addresses.clear();
}

std::vector<Fault> Execution::usedUnwrittenSharedReads() const {
  std::vector<Fault> faults;
  if (!machine)
    return faults;
  for (const auto &[site, read] : machine->memory.unwrittenSharedReads) {
    uint32_t tag = Cell::unwritten(site).tag;
    auto hasValue = [&](const Shaped &output) {
      bool has = false;
      if (output.storage && !output.storage->isFreed)
        forEachAddress(output, [&](int64_t address) {
          has |= output.get(address).tag == tag;
        });
      return has;
    };
    bool isUsed =
        fault ? fault->kind == FaultKind::UninitializedRead &&
                    fault->notes.front().op == read.notes.front().op
              : llvm::any_of(results, hasValue) ||
                    llvm::any_of(arguments, hasValue) ||
                    llvm::any_of(llvm::make_second_range(machine->globals),
                                 hasValue);
    if (isUsed)
      faults.push_back(read);
  }
  return faults;
}

std::vector<Fault> Execution::leaks() const {
  std::map<uint32_t, Site> lost = machine->memory.heap();
  for (const Shaped &result : results)
    lost.erase(result.storage->number);
  llvm::MapVector<Site, size_t> counts;
  for (auto [number, site] : lost)
    ++counts[site];
  std::vector<Fault> faults;
  for (auto [site, count] : counts)
    faults.push_back({.kind = FaultKind::Leak,
                      .message = countOf(count, "buffer") + " made here " +
                                 (count == 1 ? "is" : "are") + " never freed",
                      .op = machine->program.sites.opAt(site)});
  return faults;
}

} // namespace slicewise::execution
