#include "execution/inputs/Sampler.h"

#include "execution/runtime/Data.h"

namespace slicewise::execution {

Sampler::Sampler(const Program &program, llvm::ArrayRef<mlir::Type> types,
                 const Input &given, Effort limits, const InputHints *hints,
                 bool prints)
    : program(program), search(program, types, given, hints),
      effort(std::move(limits)), prints(prints), allowance(effort.steps) {
  bool usesSeed =
      !program.opaqueOps.empty() ||
      llvm::any_of(given.arguments, llvm::IsaAndPresentPred<mlir::TypeAttr>);
  bool isAllGiven = given.arguments.size() == types.size();
  if (search.hasKnobs())
    allowance /= 1024;
  else if (isAllGiven && !usesSeed)
    effort.attempts = hints && hints->writesGlobal ? 2 : 1;
  else
    patience = (program.opaqueOps.empty() && !hints ? 2 : 6) * plainKindCount;
}

Sample Sampler::attempt() {
  Input input = search.next();
  std::string output;
  Transcript::Printer printer;
  if (prints)
    printer = [&](std::string_view text) { output += text; };
  int64_t steps = std::min(allowance, effort.steps - spent);
  auto pulse = [&](int64_t own) {
    return !effort.pulse || effort.pulse(spent + own);
  };
  Execution run = effort.keptRuns && !prints
                      ? effort.keptRuns->run(program, input, steps, pulse)
                      : Execution(program, input, steps, pulse, printer);
  spent += run.spent;
  return {std::move(input), std::move(run), std::move(output)};
}

std::optional<Sample> Sampler::next(int64_t limit) {
  while (effort.attempts > 0 && spent <= limit && (hasFound || patience > 0)) {
    --effort.attempts;
    patience -= hasFound ? 0 : 1;
    Sample sample = attempt();
    size_t position = search.learn(sample.run);
    const std::optional<Fault> &fault = sample.run.fault;
    if (!fault) {
      hasFound = true;
      return sample;
    }
    // That one large input took too long is no reason to try fewer small ones.
    if (constexpr int mostRefunds = 3; hasFound && search.hasKnobs() &&
                                       !fault->isProgramsFault() &&
                                       refundCount++ < mostRefunds)
      spent -= sample.run.spent;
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

} // namespace slicewise::execution
