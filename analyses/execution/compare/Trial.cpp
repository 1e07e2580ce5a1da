#include "execution/compare/Trial.h"

#include "execution/compare/Closeness.h"
#include "execution/compare/ProgramChanges.h"
#include "support/Limits.h"

using namespace mlir;

namespace slicewise::execution {

using Kind = TrialResult::Kind;

static TrialResult dropped(std::string why) {
  return {Kind::Dropped, {std::move(why)}};
}

static TrialResult leftOpen(const Difference &difference, const Twine &why) {
  return {Kind::Open, {(difference.message + "; but " + why).str()}};
}

static TrialResult unconfirmed(const Difference &difference,
                               const Fault &limit) {
  TrialResult result = leftOpen(
      difference, "it could not be checked whether that is only rounding: " +
                      limit.message);
  result.isOverBudget = true;
  return result;
}

static constexpr const char *dependsOnRounding =
    "its control flow depends on floating-point rounding";

Execution Trial::execute(const Program &program, const Input &input,
                         int64_t steps, ArrayRef<uint64_t> digests) {
  Execution run =
      effort.keptRuns->run(program, input, steps, effort.pulse, digests);
  spent += run.spent;
  return run;
}

const std::optional<WideRules> &Trial::wideRules() {
  if (!lazyWideRules)
    lazyWideRules = versions.floats.kind == FloatRule::Kind::Rounding
                        ? wideRulesFor(versions.before, versions.after)
                        : std::nullopt;
  return *lazyWideRules;
}

Execution Trial::executeWide(WideRun which, const Input &input,
                             const Digests &digests) {
  bool isAfter = which != WideRun::Before;
  WideRules rules = *wideRules();
  if (isAfter)
    rules = {.countsRounding = which == WideRun::AfterWithErrors,
             .countsNarrowSums = rules.countsNarrowSums};
  return execute(effort.keptRuns->widened(
                     isAfter ? versions.after : versions.before, rules),
                 input, limits::wideRunStepFactor * effort.steps,
                 digests[isAfter]);
}

TrialResult Trial::judge(const Input &input, int64_t steps) {
  Execution earlier = execute(versions.before, input, steps);
  if (earlier.fault)
    return dropped(earlier.fault->message);
  return judge(input, std::move(earlier));
}

static bool hasHugeInteger(const Input &input) {
  return llvm::any_of(input.arguments, [](Attribute argument) {
    auto integer = dyn_cast<IntegerAttr>(argument);
    return integer && !integer.getValue().isSignedIntN(15);
  });
}

/// Returns whether an element has moved so far that the largest unequal one
/// would lose half of its digits, which rounding hardly ever explains.
static bool areFarApart(const Mismatches &mismatches) {
  double largest = 0;
  double distance = 0;
  for (const UnequalElement &unequal : mismatches.elements) {
    Element type = mismatches.outputs[unequal.output].element;
    if (!unequal.after.isDefined())
      return true;
    if (!type.isFloat())
      continue;
    double old = type.toDouble(unequal.before.bits);
    auto digits =
        static_cast<int>(APFloat::semanticsPrecision(type.semantics()));
    largest = std::fmax(largest, std::abs(old));
    distance = std::fmax(
        distance, std::ldexp(std::abs(type.toDouble(unequal.after.bits) - old),
                             digits / 2));
  }
  return mismatches.structuralDifference || distance > largest;
}

TrialResult Trial::judge(const Input &input, Execution earlier) {
  // With a huge trip count, an empty loop may be skipped in the version before
  // and executed in the version after, so that run gets fewer steps.
  bool isHuge = hasHugeInteger(input) && earlier.spent < effort.steps / 1024;
  Execution later =
      execute(versions.after, input, isHuge ? effort.steps / 64 : effort.steps);
  if (later.fault && !later.fault->isProgramsFault())
    return {
        isHuge ? Kind::Open : Kind::Undecidable,
        {"the version after cannot be run to its end: " + later.fault->message},
        /*isOverBudget=*/!isHuge};
  Mismatches mismatches =
      findMismatches(earlier, later, versions.floats, /*wantsAll=*/false);
  if (mismatches.empty())
    return {Kind::Same};
  if (wideRules() || mismatches.reachesForeignOp)
    mismatches =
        findMismatches(earlier, later, versions.floats, /*wantsAll=*/true);
  Difference difference =
      mismatches.structuralDifference
          ? *mismatches.structuralDifference
          : mismatches.describe(mismatches.elements[0], versions.before,
                                versions.after);
  // A run lets poison flow on where real hardware may trap, as in a
  // division, so the run before is no reference for faults or effects.
  if (mismatches.structuralDifference &&
      earlier.machine->has(RunNote::BrokePromise))
    return dropped("the version before breaks a promise such as nsw");
  if (difference.isFault && earlier.machine->has(RunNote::WasLenient))
    return dropped("the version before may have a fault too, under a stricter "
                   "reading of MLIR's semantics");
  if (earlier.machine->has(RunNote::ReadBitsOfNaN))
    return dropped("the version before reads the bits of a NaN that it has "
                   "computed, which differ between processors");
  // Only slow runs are worth this, since it may stop at what is only rounding.
  if (versions.wantsOnlyAgreement && earlier.spent >= limits::minSlowRunSteps &&
      areFarApart(mismatches))
    return {Kind::Undecidable, difference};
  Digests digests;
  for (auto [run, list] : llvm::zip(std::array{&earlier, &later}, digests)) {
    if (std::string_view why = run->machine->memory.ambiguity; !why.empty())
      return leftOpen(difference,
                      "MLIR does not say what happens when " + StringRef(why));
    for (const OpaqueEvent &event : run->machine->transcript.foreignOps.events)
      list.push_back(event.digest);
    run->forgetValues();
  }
  // A slow function gets so few inputs that its most telling one must count.
  bool isDecisive =
      earlier.spent >= limits::minSlowRunSteps &&
      input.seed % dataKindCount == llvm::to_underlying(DataKind::Mixed);
  TrialResult result{Kind::Differs, difference};
  if (wideRules() && !difference.isInconclusive)
    result = mismatches.structuralDifference
                 ? confirmStructuralDifference(difference, input, digests)
                 : confirmElements(mismatches, input, digests);
  if (result.kind == Kind::Dropped && isDecisive && areFarApart(mismatches))
    return leftOpen(difference, result.difference.message);
  return result.kind == Kind::Differs
             ? confirmDifference(std::move(result.difference), input)
             : result;
}

TrialResult Trial::confirmStructuralDifference(const Difference &difference,
                                               const Input &input,
                                               const Digests &digests) {
  for (WideRun which : {WideRun::Before, WideRun::AfterWithErrors}) {
    Execution run = executeWide(which, input, digests);
    if (run.fault && !run.fault->isProgramsFault())
      return unconfirmed(difference, *run.fault);
    if (run.machine->has(RunNote::DependsOnRounding) ||
        run.fault.has_value() !=
            (difference.isFault && which != WideRun::Before))
      return dropped(dependsOnRounding);
  }
  return {Kind::Differs, difference};
}

/// Gives the outputs their values in a wide run. Returns false if its control
/// flow depends on rounding or it lacks one of them.
static bool takeWideValues(const Execution &run, Mismatches &mismatches,
                           bool isAfter) {
  return !run.machine->has(RunNote::DependsOnRounding) &&
         llvm::all_of(mismatches.outputs, [&](Output &output) {
           const Shaped &value = output.wideValues[isAfter] =
               output.valueIn(run, isAfter);
           return value.storage && !value.storage->isFreed &&
                  value.sizes == output.sizes;
         });
}

TrialResult Trial::confirmElements(Mismatches &mismatches, const Input &input,
                                   const Digests &digests) {
  auto describe = [&](const UnequalElement &element) {
    return mismatches.describe(element, versions.before, versions.after);
  };
  for (bool isAfter : {false, true}) {
    Execution run =
        executeWide(isAfter ? WideRun::After : WideRun::Before, input, digests);
    if (run.fault && !run.fault->isProgramsFault())
      return unconfirmed(describe(mismatches.elements[0]), *run.fault);
    // Nothing after the foreign op is compared, so a fault there does not
    // matter.
    if ((run.fault && !mismatches.reachesForeignOp) ||
        !takeWideValues(run, mismatches, isAfter))
      return dropped(dependsOnRounding);
  }
  size_t hiddenCount = 0;
  std::optional<WideFloat> format;
  for (const UnequalElement &element : mismatches.elements) {
    const Output &output = mismatches.outputs[element.output];
    Element type = output.element;
    if (type.isFloat() && (!format || format->type.type() != type.type()))
      format.emplace(type);
    Closeness closeness = closenessOf(
        type.isFloat() ? &*format : nullptr, {element.before, element.after},
        output.wideValues[0].atPosition(element.position),
        output.wideValues[1].atPosition(element.position));
    if (closeness == Closeness::Apart)
      return {Kind::Differs, describe(element)};
    hiddenCount += closeness == Closeness::Hidden ? 1 : 0;
  }
  if (mismatches.reachesForeignOp)
    return dropped("a foreign op gets floats that are rounded differently");
  if (2 * hiddenCount > mismatches.elements.size())
    return dropped(
        "its rounding errors are so large that they could hide a difference");
  return {.kind = Kind::Same, .hasOtherBits = true};
}

/// Keeps a difference only if unknown ops cannot explain it, and if the first
/// version, where there is one, is defined on the input.
TrialResult Trial::confirmDifference(Difference difference,
                                     const Input &input) {
  if (!lazyDoubt)
    lazyDoubt = doubtAbout(versions.before, versions.after);
  if (!lazyDoubt->empty())
    return {Kind::Undecidable, {"they seem to differ, but " + *lazyDoubt}};
  if (difference.isInconclusive)
    return leftOpen(difference, "that may be correct, since the semantics of "
                                "the foreign ops are unknown");
  if (overwritesBuffers(input.seed) &&
      mayKnowOfWrites(versions.before, versions.after))
    return {Kind::Open,
            {"they differ if an opaque op writes a buffer that it is given, "
             "and the pass may know that it does not"}};
  if (!versions.first)
    return {Kind::Differs, std::move(difference)};
  Execution first = execute(*versions.first, input, effort.steps);
  if (first.fault && !first.fault->isProgramsFault())
    return leftOpen(difference,
                    "the first stage cannot be run to its end on that input: " +
                        first.fault->message);
  bool isDefined = !first.fault;
  // The first version may leave undefined exactly the element that differs.
  if (isDefined) {
    Trial fromFirst({*versions.first, versions.after, versions.floats}, effort);
    isDefined = fromFirst.judge(input, std::move(first)).kind != Kind::Same;
    spent += fromFirst.spent;
  }
  if (!isDefined)
    return {.kind = Kind::Dropped,
            .difference = {"they differ only on inputs on which the first "
                           "stage is not defined"},
            .isOutsideFirst = true};
  return {Kind::Differs, std::move(difference)};
}

} // namespace slicewise::execution
