#include "execution/compare/RunComparison.h"

#include "execution/compare/InputShrinking.h"
#include "execution/compare/ProofSearch.h"
#include "execution/runtime/Layout.h"
#include "support/Limits.h"
#include "support/Plural.h"

using namespace mlir;

namespace slicewise::execution {

/// Returns a type whose values suit both types, or null if there is none.
static Type meet(Type before, Type after) {
  if (before == after)
    return before;
  auto isTensorOrBuffer = llvm::IsaPred<TensorType, BaseMemRefType>;
  if (!isTensorOrBuffer(before) || !isTensorOrBuffer(after) ||
      getElementTypeOrSelf(before) != getElementTypeOrSelf(after) ||
      failed(verifyCompatibleShape(before, after)))
    return {};
  auto earlier = cast<ShapedType>(before);
  auto later = cast<ShapedType>(after);
  if (!earlier.hasRank() || !later.hasRank())
    return earlier.hasRank() ? before : after;
  SmallVector<int64_t> shape(earlier.getShape());
  for (auto [size, other] : llvm::zip(shape, later.getShape()))
    size = std::max(size, other);
  return RankedTensorType::get(shape, earlier.getElementType());
}

static std::optional<SmallVector<Type>> meet(TypeRange before,
                                             TypeRange after) {
  SmallVector<Type> types;
  for (auto [earlier, later] : llvm::zip(before, after))
    types.push_back(meet(earlier, later));
  if (before.size() != after.size() || llvm::is_contained(types, nullptr))
    return std::nullopt;
  return types;
}

bool areCompatible(FunctionType before, FunctionType after) {
  return meet(before.getInputs(), after.getInputs()) &&
         meet(before.getResults(), after.getResults());
}

namespace {

class Search {
public:
  /// It looks for inputs on which `sampled` is defined.
  Search(const VersionPair &versions, const Program &sampled,
         ArrayRef<Type> types, const Input &given, const Effort &effort,
         InputRange range)
      : versions(versions), types(types), given(given), effort(effort),
        range(range), hints(hintsOf(versions)), trial(versions, effort),
        sampler(sampled, types, given, effort,
                range == InputRange::Plain ? nullptr : &hints) {}

  RunComparison run() {
    RunComparison verdict = search();
    isOverBudget |= inputCount == 0 && sampler.bestFailure &&
                    !sampler.bestFailure->run.fault->isProgramsFault();
    verdict.tally = {spent(), sampler.faultCount, isOverBudget, longestRun};
    return verdict;
  }

  /// Whether they differed on an input on which the first version is undefined.
  bool differedOutsideFirst = false;

private:
  using Kind = TrialResult::Kind;

  static InputHints hintsOf(const VersionPair &versions) {
    InputHints hints;
    hints.add(versions.before);
    hints.add(versions.after);
    return hints;
  }

  int64_t spent() const { return sampler.spent + trial.spent + overhead; }

  /// Returns the number of steps after which no further input is started. Even
  /// a slow function gets a few informative inputs, and a quick one gets many.
  int64_t stepLimit() const {
    if (inputCount == 0 || informativeCount < leastInputs())
      return effort.steps / 2;
    return 2 * effort.steps /
           (inputCount < limits::manyComparedInputs
                ? effort.searchDivisor
                : std::max(effort.searchDivisor, limits::quickSearchDivisor));
  }

  /// Returns how many informative inputs the search should reach. If an opaque
  /// op may write a buffer, that is at least two, as the first input does not
  /// let it.
  size_t leastInputs() const {
    bool mayWrite = llvm::any_of(versions.before.opaqueOps,
                                 std::mem_fn(&OpaqueOp::mayWriteBuffer));
    return range == InputRange::Plain
               ? 0
               : std::max<size_t>(effort.leastInputs, mayWrite ? 2 : 1);
  }

  RunComparison search() {
    size_t count = 0;
    for (; count < (informativeCount > 0 ? limits::maxComparedInputs
                                         : limits::maxUninformativeInputs) &&
           spent() <= stepLimit();
         ++count) {
      std::optional<Sample> sample =
          sampler.next(sampler.spent + stepLimit() - spent());
      if (!sample)
        break;
      overhead += limits::overheadStepsPerInput;
      longestRun = std::max(longestRun, sample->run.spent);
      if (std::optional<RunComparison> end = judge(std::move(*sample)))
        return *end;
    }
    if (!whyOpen.empty())
      return {Agreement::Undecided, whyOpen};
    if (inputCount == 0)
      return explainLackOfInputs();
    if (!yield.hasNumber && !yield.hasNaN &&
        (yield.hasUndefined || !yield.hasUntouched))
      return {Agreement::Undecided,
              !whyDropped.empty() ? whyDropped
              : yield.hasUndefined
                  ? "nothing was compared, since all that the version before "
                    "computes is unwritten or poison"
                  : "nothing was compared, since the version before has no "
                    "observable result or effect"};
    RunComparison verdict{Agreement::Agrees,
                          "agrees on " + countOf(inputCount, "input"),
                          inputCount};
    if (!whyDropped.empty())
      verdict.remarks.push_back(
          "some inputs were left out of the comparison: " + whyDropped);
    if (range != InputRange::Plain)
      verdict = withAliases(std::move(verdict));
    return verdict.agreement == Agreement::Agrees && effort.solverSteps > 0
               ? withProof(std::move(verdict))
               : verdict;
  }

  RunComparison withProof(RunComparison verdict) {
    if (llvm::any_of(given.arguments, [](Attribute value) { return value; }))
      verdict.proof.reason = "some arguments were given";
    else if (hasRoundedDifferently)
      verdict.proof.reason = "some floats do not have the same bits";
    if (!verdict.proof.reason.empty())
      return verdict;
    std::pair<Input, Difference> found;
    std::optional<ProofStatus> proof = searchForProof(
        versions.before, versions.after, effort, agreeing.front(), hints,
        [&](unsigned first, unsigned second) {
          return range == InputRange::WholeWithAliases &&
                 mayBeOneBuffer(first, second);
        },
        [&](const Input &input) {
          TrialResult result = retry(input);
          if (result.kind == Kind::Differs)
            found = {input, std::move(result.difference)};
          return result.kind == Kind::Differs;
        });
    if (!proof)
      return differsOn(std::move(found.first), std::move(found.second));
    verdict.proof = std::move(*proof);
    if (verdict.proof.isProved)
      verdict.message += ", and is proved for all";
    return verdict;
  }

  RunComparison explainLackOfInputs() const {
    if (!sampler.bestFailure || !whyDropped.empty())
      return {Agreement::Undecided, whyDropped};
    const Fault &fault = *sampler.bestFailure->run.fault;
    RunComparison open{
        Agreement::Undecided,
        (fault.isProgramsFault()
             ? "the version before has a fault on every input that was tried: "
             : "the version before cannot be run to its end: ") +
            fault.message};
    if (fault.isProgramsFault()) {
      open.before = {{fault.op, fault.message}};
      llvm::append_range(open.before, fault.notes);
    }
    return open;
  }

  /// Judges one input. Returns the verdict if that input settles the
  /// comparison.
  std::optional<RunComparison> judge(Sample sample) {
    if (&sample.run.machine->program != &versions.before) {
      sample.run.forgetValues();
      sample.run = effort.keptRuns->run(versions.before, sample.input,
                                        effort.steps, effort.pulse);
      overhead += sample.run.spent;
      if (sample.run.fault)
        return std::nullopt;
    }
    OutputSummary own;
    own.add(sample.run);
    TrialResult result = trial.judge(sample.input, std::move(sample.run));
    isOverBudget |= result.isOverBudget;
    differedOutsideFirst |= result.isOutsideFirst;
    std::string &why = result.difference.message;
    switch (result.kind) {
    case Kind::Same:
      ++inputCount;
      hasRoundedDifferently |= result.hasOtherBits;
      informativeCount += own.hasNumber ? 1 : 0;
      yield.merge(own);
      if (agreeing.size() < limits::maxKeptAgreeingInputs)
        agreeing.push_back(std::move(sample.input));
      return std::nullopt;
    case Kind::Dropped:
      if (whyDropped.empty())
        whyDropped = why;
      return std::nullopt;
    case Kind::Open:
      if (whyOpen.empty())
        whyOpen = why;
      return std::nullopt;
    case Kind::Undecidable:
      return RunComparison{Agreement::Undecided, why};
    case Kind::Differs:
      return differsOn(std::move(sample.input), std::move(result.difference));
    }
    llvm_unreachable("there is no other kind");
  }

  TrialResult retry(const Input &input) {
    overhead += limits::minRetrySteps / 64;
    return trial.judge(input, 2 * longestRun + limits::minRetrySteps);
  }

  RunComparison differsOn(Input input, Difference difference) {
    int64_t limit = spent() + effort.steps / effort.searchDivisor / 2;
    if (range != InputRange::Plain)
      input = shrinkInput(input, given, types, [&](const Input &simpler) {
        if (spent() + longestRun > limit)
          return false;
        TrialResult result = retry(simpler);
        // Shrinking must not turn a wrong value into a fault, or the reverse,
        // since that would be another bug.
        if (result.kind != Kind::Differs ||
            result.difference.isFault != difference.isFault)
          return false;
        difference = std::move(result.difference);
        return true;
      });
    return {.agreement = Agreement::Differs,
            .message = difference.message,
            .inputCount = inputCount + 1,
            .input = std::move(input),
            .before = difference.before,
            .after = difference.after,
            .output = difference.output};
  }

  bool mayBeOneBuffer(unsigned first, unsigned second) const {
    return llvm::all_of(std::array{&versions.before, &versions.after},
                        [&](const Program *program) {
                          func::FuncOp function = program->entryOp();
                          ArrayRef<Type> parameters =
                              function.getArgumentTypes();
                          return isa<BaseMemRefType>(parameters[first]) &&
                                 parameters[first] == parameters[second] &&
                                 !function.getArgAttr(first, "llvm.noalias") &&
                                 !function.getArgAttr(second, "llvm.noalias");
                        });
  }

  /// Retries the inputs that agreed, passing one buffer for two arguments.
  RunComparison withAliases(RunComparison verdict) {
    bool counts = range == InputRange::WholeWithAliases;
    int64_t limit =
        spent() + (counts ? effort.steps : effort.steps / effort.searchDivisor);
    for (const Input &apart : agreeing)
      for (unsigned second = 0; second < types.size(); ++second)
        for (unsigned first = 0; first < second; ++first) {
          if (!mayBeOneBuffer(first, second) || !apart.aliases.empty() ||
              (apart.arguments[first] != apart.arguments[second] &&
               !cast<ShapedType>(types[first]).hasStaticShape()))
            continue;
          if (spent() + 2 * longestRun > limit) {
            if (counts && &apart == agreeing.data())
              return {Agreement::Undecided,
                      "there was no time to try each pair of arguments as one "
                      "buffer; --budget sets it"};
            return verdict;
          }
          Input input = apart;
          input.aliases[second] = first;
          TrialResult result = retry(input);
          if (result.kind != Kind::Differs)
            continue;
          std::string condition = llvm::formatv(
              "if arguments {0} and {1} are the same buffer, ", first, second);
          if (!counts) {
            verdict.remarks.push_back(condition + result.difference.message +
                                      "; --alias counts that as a difference");
            return verdict;
          }
          verdict = differsOn(std::move(input), std::move(result.difference));
          verdict.message.insert(0, condition);
          return verdict;
        }
    return verdict;
  }

  const VersionPair &versions;
  ArrayRef<Type> types;
  const Input &given;
  const Effort &effort;
  InputRange range;
  InputHints hints;
  Trial trial;
  Sampler sampler;
  int64_t overhead = 0;
  int64_t longestRun = 0;
  bool isOverBudget = false;
  bool hasRoundedDifferently = false;

  /// `inputCount` counts the inputs that agreed, and `informativeCount` those
  /// of them whose run had a number or an effect. `agreeing` keeps the first
  /// few.
  size_t inputCount = 0;
  size_t informativeCount = 0;
  std::vector<Input> agreeing;
  OutputSummary yield;
  /// These hold the reasons of the first `Dropped` and the first `Open` trial.
  std::string whyDropped;
  std::string whyOpen;
};

} // namespace

/// Returns argument types that suit both versions, or nullopt if their
/// arguments or results do not match.
static std::optional<SmallVector<Type>> commonParameters(const Program &before,
                                                         const Program &after) {
  FunctionType earlier = before.entryOp().getFunctionType();
  FunctionType later = after.entryOp().getFunctionType();
  if (!meet(earlier.getResults(), later.getResults()))
    return std::nullopt;
  return meet(earlier.getInputs(), later.getInputs());
}

RunComparison compareByRunning(VersionPair versions, const Input &given,
                               Effort effort, InputRange range) {
  KeptRuns ownRuns;
  if (!effort.keptRuns)
    effort.keptRuns = &ownRuns;
  const Program &before = versions.before;
  const Program &after = versions.after;
  if (!before.lacks.empty())
    return {
        Agreement::Undecided, before.describeLacks(), 0, {}, {before.lacks[0]}};
  if (!after.lacks.empty())
    return {Agreement::Undecided, after.describeLacks(), 0, {}, {},
            {after.lacks[0]}};
  std::optional<SmallVector<Type>> types = commonParameters(before, after);
  if (!types)
    return {Agreement::Undecided,
            llvm::formatv("their types do not match: {0} before, {1} after",
                          before.sourceOp().getFunctionType(),
                          after.sourceOp().getFunctionType())};
  if (versions.first && canBeCompared(*versions.first, before) &&
      canBeCompared(*versions.first, after))
    types = meet(*types, versions.first->entryOp().getArgumentTypes());
  else
    versions.first = nullptr;
  try {
    Search search(versions, before, *types, given, effort, range);
    RunComparison verdict = search.run();
    if (verdict.agreement == Agreement::Differs || !search.differedOutsideFirst)
      return verdict;
    // A lowered stage allows many more sizes than its source, so the search may
    // have missed all those that count.
    RunComparison narrowed =
        Search(versions, *versions.first, *types, given, effort, range).run();
    return narrowed.agreement == Agreement::Undecided ? verdict : narrowed;
  } catch (const Fault &limit) {
    return {Agreement::Undecided, "they cannot be compared: " + limit.message};
  }
}

bool canBeCompared(const Program &before, const Program &after) {
  return before.lacks.empty() && after.lacks.empty() &&
         commonParameters(before, after);
}

} // namespace slicewise::execution
