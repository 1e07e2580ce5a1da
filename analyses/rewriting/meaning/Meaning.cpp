#include "rewriting/meaning/Meaning.h"

#include "rewriting/meaning/Evaluator.h"
#include "rewriting/meaning/Symbolic.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace slicewise {

/// Adjusts the trial until the fragment is defined in it.
static bool fit(const Fragment &fragment, Trial &trial) {
  constexpr int attempts = 48;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    trial.restart(/*mayAdjust=*/true);
    Evaluator evaluator(fragment.inputs, trial);
    auto holds = [&](const ExtentFact &fact) {
      const Description *size = evaluator.describe(fact.size);
      const Description *shaped = evaluator.describe(fact.shaped);
      return size && shaped &&
             trial.demandEqual(size->number, shaped->shape[fact.dim]);
    };
    if (llvm::all_of(fragment.knownExtents, holds) &&
        llvm::all_of(fragment.outputs,
                     [&](Value output) { return evaluator.describe(output); }))
      return llvm::all_of(fragment.effects, [&](Operation *op) {
        return evaluator.describeCall(op).has_value();
      });
    if (!trial.wasAdjusted())
      break;
  }
  return false;
}

/// ", when %i = 2"
static std::string describeTrial(const Fragment &fragment, Evaluator &evaluator,
                                 ArrayRef<std::string> names) {
  std::vector<std::string> parts;
  for (auto [input, name] : llvm::zip(fragment.inputs, names))
    if (input.getType().isIndex())
      parts.push_back(llvm::formatv("{0} = {1}", name,
                                    evaluator.describe(input)->number.value));
  return parts.empty() ? "" : ", when " + llvm::join(parts, ", ");
}

static Comparison compareInTrial(const Fragment &before, const Fragment &after,
                                 Trial &trial, ArrayRef<std::string> names) {
  trial.restart(/*mayAdjust=*/false);
  Evaluator old(before.inputs, trial);
  for (Value output : before.outputs)
    old.describe(output);
  auto effects = llvm::map_to_vector(
      before.effects, [&](Operation *op) { return old.describeCall(op); });
  trial.restart(/*mayAdjust=*/false);
  Evaluator rewritten(after.inputs, trial, &old);

  std::string difference;
  for (auto [was, is] : llvm::zip_equal(before.outputs, after.outputs)) {
    const Description *expected = old.describe(was);
    const Description *actual = rewritten.describe(is);
    if (!expected)
      return {};
    difference = actual ? differenceOf(*expected, *actual, trial, names)
                        : rewritten.whyUndefined();
    if (!difference.empty())
      break;
  }
  // What an op that is not modelled assumes or gives may explain a difference.
  if (rewritten.hasGivenUp() || (!difference.empty() && old.hasCalls()))
    return {};
  if (!difference.empty())
    return {Meaning::Different, difference + describeTrial(before, old, names)};
  bool hasSameEffects = llvm::equal(
      effects, after.effects, [&](std::optional<size_t> call, Operation *op) {
        return call && call == rewritten.describeCall(op);
      });
  return {hasSameEffects ? Meaning::Same : Meaning::Undecided, {}};
}

Comparison compareMeaning(const Fragment &before, const Fragment &after,
                          ArrayRef<std::string> inputNames) {
  if (areSameSymbolically(before, after))
    return {Meaning::Same, {}};
  // Many trials do not fit, so more are tried than are needed.
  constexpr unsigned mostTrials = 24;
  constexpr unsigned enoughTrials = 6;
  unsigned passed = 0;
  for (unsigned seed = 0; seed < mostTrials && passed < enoughTrials; ++seed) {
    Trial trial(seed);
    if (fit(before, trial)) {
      if (Comparison comparison =
              compareInTrial(before, after, trial, inputNames);
          comparison.meaning != Meaning::Same)
        return comparison;
      ++passed;
    }
    if (!trial.hasUnknowns())
      break;
  }
  return {passed > 0 ? Meaning::Same : Meaning::Undecided, {}};
}

} // namespace slicewise
