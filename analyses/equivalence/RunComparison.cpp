#include "equivalence/RunComparison.h"

#include "equivalence/Difference.h"
#include "interpreter/Layout.h"
#include "support/Plural.h"

#include <cfenv>

using namespace mlir;

namespace slicewise {

using namespace interpreter;

/// The type of the values that suit both, or null.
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

/// Why a difference may be due to what is not known of them, or nothing.
static std::string doubtAbout(const Program &before, const Program &after) {
  if (const std::string &doubt =
          before.doubt.empty() ? after.doubt : before.doubt;
      !doubt.empty())
    return "one " + doubt;
  std::map<std::string, std::pair<const OpaqueOp *, int>> balance;
  for (auto [program, sign] : {std::pair(&before, 1), std::pair(&after, -1)}) {
    for (const OpaqueOp &opaque : program->opaqueOps) {
      // Calls may be copied or lost. Only a new callee may stand for other
      // code.
      bool isCall = opaque.kind == OpaqueOp::Kind::ExternalCall;
      auto &[example, count] = balance[opaque.signature];
      if (!isCall || (sign < 0 && !example))
        count += sign;
      example = &opaque;
    }
  }
  for (const auto &[signature, entry] : balance)
    if (entry.second != 0)
      return "they do not have the same uses of " + entry.first->name +
             ", whose meaning is not known";
  return {};
}

namespace {

class Trials {
public:
  Trials(const Program &before, const Program &after, ArrayRef<Type> types,
         const Input &given, const Effort &effort)
      : before(before), after(after), effort(effort),
        sampler(before, types, given, effort) {}

  RunComparison run() {
    RunComparison verdict = search();
    isOverBudget |= result.inputCount == 0 && sampler.bestFailure &&
                    !sampler.bestFailure->run.fault->isProgramsFault();
    verdict.tally = {sampler.spent + spentAfter, sampler.faultCount,
                     isOverBudget};
    return verdict;
  }

private:
  RunComparison search() {
    constexpr size_t enoughInputs = 256;
    while (result.inputCount < enoughInputs &&
           spentAfter <= 2 * effort.steps / effort.searchDivisor) {
      std::optional<Sample> sample = sampler.next();
      if (!sample)
        break;
      if (std::optional<RunComparison> end = judge(*sample))
        return *end;
    }
    if (!whyOpen.empty())
      return {Agreement::Undecided, whyOpen};
    if (result.inputCount == 0)
      return explainLackOfInputs();
    result.agreement = Agreement::Agrees;
    result.message = "agrees on " + countOf(result.inputCount, "input");
    if (!showsAnything)
      result.message += ", though nothing that it computes can be seen";
    return result;
  }

  static std::vector<FaultNote> notesOf(const Fault &fault) {
    std::vector<FaultNote> notes{{fault.op, fault.message}};
    llvm::append_range(notes, fault.notes);
    return notes;
  }

  RunComparison explainLackOfInputs() const {
    if (!sampler.bestFailure)
      return {Agreement::Undecided, whyDropped};
    const Fault &fault = *sampler.bestFailure->run.fault;
    RunComparison open{
        Agreement::Undecided,
        (fault.isProgramsFault()
             ? "the version before has a fault on every input that was tried: "
             : "the version before cannot be run to its end: ") +
            fault.message};
    if (!whyDropped.empty())
      open.message = whyDropped;
    else if (fault.isProgramsFault())
      open.before = notesOf(fault);
    return open;
  }

  Execution execute(const Program &program, const Input &input,
                    int rounding = FE_TONEAREST) {
    std::fesetround(rounding);
    Execution run(program, input, effort.steps, [&](int64_t steps) {
      return !effort.pulse || effort.pulse(sampler.spent + spentAfter + steps);
    });
    std::fesetround(FE_TONEAREST);
    spentAfter += run.spent;
    return run;
  }

  static bool hasDefinedElement(const Shaped &value) {
    bool found = false;
    if (value.storage && !value.storage->isFreed)
      forEachAddress(value, [&](int64_t address) {
        found |= value.get(address).isDefined();
      });
    return found;
  }

  static bool showsSomething(const Execution &run) {
    const Transcript &transcript = run.machine->transcript;
    return !transcript.printed.empty() || !transcript.calls.empty() ||
           !transcript.foreignOps.empty() || !run.machine->globals.empty() ||
           llvm::any_of(run.results, hasDefinedElement) ||
           llvm::any_of(run.arguments, hasDefinedElement);
  }

  /// Gives the verdict, if this input settles it.
  std::optional<RunComparison> judge(const Sample &sample) {
    Execution later = execute(after, sample.input);
    isOverBudget = later.fault && !later.fault->isProgramsFault();
    if (isOverBudget)
      return RunComparison{Agreement::Undecided,
                           "the version after cannot be run to its end: " +
                               later.fault->message};
    std::optional<Difference> difference;
    if (later.fault)
      difference = {"only the version after has a fault: " +
                        later.fault->message,
                    {},
                    notesOf(*later.fault)};
    else
      difference = findDifference(&sample.run, &later);
    if (difference) {
      for (const Execution *run : {&sample.run, &std::as_const(later)})
        if (std::string_view why = run->machine->memory.ambiguity; !why.empty())
          return leaveOpen(*difference, "MLIR does not say what happens when " +
                                            std::string(why));
      if (!confirm(difference, sample, later))
        return std::nullopt;
    }
    if (!difference) {
      ++result.inputCount;
      showsAnything = showsAnything || showsSomething(sample.run);
      return std::nullopt;
    }
    if (std::string doubt = doubtAbout(before, after); !doubt.empty())
      return RunComparison{Agreement::Undecided,
                           "they seem to differ, but " + doubt};
    if (difference->isInconclusive)
      return leaveOpen(*difference, "that may be what the foreign ops mean");
    return RunComparison{Agreement::Differs,    difference->message,
                         result.inputCount + 1, sample.input,
                         difference->before,    difference->after};
  }

  std::nullopt_t leaveOpen(const Difference &difference,
                           const std::string &why) {
    if (whyOpen.empty())
      whyOpen = difference.message + "; but " + why;
    return std::nullopt;
  }

  /// Runs both again, rounding up and then down, and keeps only a difference
  /// that is not due to rounding. Returns false if the input shows nothing.
  bool confirm(std::optional<Difference> &difference, const Sample &sample,
               const Execution &later) {
    std::vector<Execution> runs;
    for (const Program *program : {&before, &after})
      for (int rounding : {FE_UPWARD, FE_DOWNWARD})
        runs.push_back(execute(*program, sample.input, rounding));
    for (const Execution &run : runs) {
      if (run.fault && !run.fault->isProgramsFault()) {
        leaveOpen(*difference,
                  "that could not be confirmed: " + run.fault->message);
        return false;
      }
    }
    const Execution *earlierRuns[] = {&sample.run, &runs[0], &runs[1]};
    const Execution *laterRuns[] = {&later, &runs[2], &runs[3]};
    auto faults = [](const Execution *run) { return run->fault.has_value(); };
    bool isSteady =
        llvm::none_of(earlierRuns, faults) && haveOneForm(earlierRuns) &&
        (later.fault
             ? llvm::all_of(laterRuns, faults)
             : llvm::none_of(laterRuns, faults) && haveOneForm(laterRuns));
    if (!isSteady)
      whyDropped = "its course depends on how floats are rounded";
    else if (!later.fault)
      difference = findDifference(earlierRuns, laterRuns);
    return isSteady;
  }

  const Program &before;
  const Program &after;
  const Effort &effort;
  Sampler sampler;
  int64_t spentAfter = 0;
  RunComparison result;
  bool showsAnything = false;
  bool isOverBudget = false;
  /// Why an input did not count, and why agreement on the others is not enough.
  std::string whyDropped;
  std::string whyOpen;
};

} // namespace

RunComparison compareByRunning(const Program &before, const Program &after,
                               const Input &given, const Effort &effort) {
  if (!before.lacks.empty())
    return {
        Agreement::Undecided, before.describeLacks(), 0, {}, {before.lacks[0]}};
  if (!after.lacks.empty())
    return {Agreement::Undecided, after.describeLacks(), 0, {}, {},
            {after.lacks[0]}};
  FunctionType earlier = before.entryOp().getFunctionType();
  FunctionType later = after.entryOp().getFunctionType();
  std::optional<SmallVector<Type>> types =
      meet(earlier.getInputs(), later.getInputs());
  if (!types || !meet(earlier.getResults(), later.getResults()))
    return {Agreement::Undecided,
            llvm::formatv("their types do not match: {0} before, {1} after",
                          earlier, later)};
  try {
    return Trials(before, after, *types, given, effort).run();
  } catch (const Fault &limit) {
    return {Agreement::Undecided, "they cannot be compared: " + limit.message};
  }
}

} // namespace slicewise
