#include "execution/compare/ProofSearch.h"

#include "execution/smt/Limits.h"

#include "llvm/ADT/ScopeExit.h"

using namespace mlir;

namespace slicewise::execution {

using Aliases = std::map<size_t, size_t>;

/// Lists the ways to make some arguments the same buffer, and stops once there
/// are too many.
static std::vector<Aliases>
aliasPatterns(size_t count,
              function_ref<bool(unsigned, unsigned)> mayBeOneBuffer) {
  std::vector<Aliases> patterns(1);
  for (size_t second = 0; second < count; ++second)
    for (const Aliases &pattern : std::vector(patterns))
      for (size_t first = 0; first < second; ++first)
        if (!pattern.contains(first) && mayBeOneBuffer(first, second) &&
            patterns.size() <= limits::maxProvedAliasPatterns)
          patterns.emplace_back(pattern)[second] = first;
  return patterns;
}

std::optional<ProofStatus>
searchForProof(const Program &before, const Program &after,
               const Effort &effort, const Input &sample,
               const InputHints &hints,
               function_ref<bool(unsigned, unsigned)> mayBeOneBuffer,
               function_ref<bool(const Input &)> differs) {
  struct Refuted {};
  std::vector<Aliases> patterns =
      aliasPatterns(sample.arguments.size(), mayBeOneBuffer);
  if (patterns.size() > limits::maxProvedAliasPatterns)
    return ProofStatus{
        .reason = "its buffer arguments can be the same in too many ways"};
  ProofOptions options{.isFragment = effort.isOfFragment,
                       .sizeParameters = hints.sizeParameters};
  options.pulse = [&] {
    if (effort.pulse && !effort.pulse(0))
      fail(FaultKind::Cancelled, "it was cancelled");
  };
  std::vector<Input> tried;
  bool needsExtremeSize = false;
  options.replay = [&](ArrayRef<Attribute> arguments) {
    Input input = sample;
    input.aliases = options.aliases;
    for (auto [argument, found] : llvm::zip_equal(input.arguments, arguments))
      if (found)
        argument = found;
    if (tried.size() == limits::maxReplayedCounterexamples ||
        llvm::is_contained(tried, input))
      return;
    bool isExtreme = llvm::any_of(hints.sizeParameters, [&](size_t number) {
      auto size = dyn_cast<IntegerAttr>(input.arguments[number]);
      return size && size.getValue().abs().ugt(limits::maxCounterexampleSize);
    });
    if (!differs(tried.emplace_back(std::move(input))))
      return;
    if (!isExtreme)
      throw Refuted();
    needsExtremeSize = true;
  };
  int64_t steps = effort.solverSteps;
  std::optional<ProofStatus> first;
  effort.aroundProof(true);
  llvm::scope_exit leave([&] { effort.aroundProof(false); });
  try {
    for (Aliases &pattern : patterns) {
      options.aliases = std::move(pattern);
      ProofStatus result = proveRefinement(before, after, options, steps);
      if (needsExtremeSize)
        return ProofStatus{.reason = "they differ if an argument that is a "
                                     "size or an index is extreme"};
      if (!result.isProved)
        return result;
      if (!first)
        first = std::move(result);
    }
  } catch (const Refuted &) {
    return std::nullopt;
  }
  return first;
}

} // namespace slicewise::execution
