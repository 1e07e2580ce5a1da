#include "blame/VersionRuns.h"

namespace slicewise {

const FunctionComparison *VersionRuns::compare(const Version &before,
                                               const Version &after) {
  auto [entry, isNew] =
      known.try_emplace({before.fingerprint, after.fingerprint});
  std::optional<FunctionComparison> &result = entry->second;
  if (!isNew)
    return result ? &*result : nullptr;
  for (const Version *version : {&before, &after})
    if (const std::string &op = version->function().definition->opName;
        op != "func.func")
      return &result.emplace(
          FunctionComparison{.message = "slicewise cannot run " + op});
  RunSettings own = settings;
  // There are many stages to compare.
  own.searchDivisor = 512;
  own.function = after.function().definition->name;
  engine.submit<CompareRequest>(
      [before, after, own] {
        return CompareRequest{before.text(), after.text(), own, {0}};
      },
      [&result](Outcome<CompareResult> outcome) {
        result = outcome
                     ? std::move(outcome->functions[0])
                     : FunctionComparison{.message = outcome.error().message};
      },
      {Priority::Request, lifeline});
  return nullptr;
}

bool VersionRuns::isSlow(const FunctionComparison &comparison) const {
  // Quick runs are repeated on more inputs, but seldom for so long.
  return static_cast<double>(comparison.tally.steps) >
         settings.budget * stepsPerSecond / 32;
}

} // namespace slicewise
