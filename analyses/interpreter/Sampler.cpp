#include "interpreter/Sampler.h"

#include "interpreter/Data.h"

namespace slicewise::interpreter {

Sampler::Sampler(const Program &program, llvm::ArrayRef<mlir::Type> types,
                 const Input &given, Effort limits, bool prints)
    : program(program), search(program.entryOp(), types, given),
      effort(std::move(limits)), prints(prints), allowance(effort.steps) {
  bool usesSeed =
      !program.opaqueOps.empty() ||
      llvm::any_of(given.arguments, llvm::IsaAndPresentPred<mlir::TypeAttr>);
  bool isAllGiven = given.arguments.size() == types.size();
  if (search.hasKnobs())
    allowance /= 1024;
  else if (!program.opaqueOps.empty())
    effort.attempts = std::min<unsigned>(effort.attempts, 6 * dataKindCount);
  else
    effort.attempts = std::min<unsigned>(
        effort.attempts, isAllGiven && !usesSeed ? 1 : 2 * dataKindCount);
}

Sample Sampler::attempt() {
  Input input = search.next();
  std::string output;
  Transcript::Printer printer;
  if (prints)
    printer = [&](std::string_view text) { output += text; };
  Execution run(
      program, input, std::min(allowance, effort.steps - spent),
      [&](int64_t steps) {
        return !effort.pulse || effort.pulse(spent + steps);
      },
      printer);
  spent += run.spent;
  return {std::move(input), std::move(run), std::move(output)};
}

std::optional<Sample> Sampler::next() {
  while (effort.attempts > 0 &&
         spent < effort.steps / (hasFound ? effort.searchDivisor : 2) + 1) {
    --effort.attempts;
    Sample sample = attempt();
    size_t position = search.learn(sample.run);
    const std::optional<Fault> &fault = sample.run.fault;
    if (!fault) {
      hasFound = true;
      return sample;
    }
    bool mayTakeMore = allowance < effort.steps;
    if (fault->isProgramsFault() && faultCount++ == 0)
      firstFaulty = sample.input;
    if (fault->kind == FaultKind::OutOfSteps && !hasFound)
      allowance = std::min(allowance + 1, effort.steps / 4 + 1) * 4;
    if (fault->kind == FaultKind::Cancelled ||
        (!fault->isProgramsFault() && !mayTakeMore && !search.hasKnobs()))
      effort.attempts = 0;
    if (!bestFailure || position > furthest) {
      furthest = position;
      sample.run.forgetValues();
      bestFailure = std::move(sample);
    }
  }
  return std::nullopt;
}

} // namespace slicewise::interpreter
