#include "fixes/rewrite/HazardSearch.h"

#include "fixes/rewrite/Refutation.h"
#include "parse/StandIns.h"
#include "proof/equivalence/Meaning.h"
#include "support/Limits.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace mlir;

namespace slicewise::fixes {

using namespace execution;
using namespace parse;
using namespace proof;

/// Erases dead ops, applies the first fold or pattern that matches in the
/// window, and returns its name, or nothing if none matches. Sets `member` to
/// the original op that the rewritten one came from, or to null if that is
/// unknown.
static std::optional<std::string> stepAnywhere(const Window &window,
                                               CanonicalizerStep step,
                                               PatternRewriter &rewriter,
                                               Operation *&member) {
  SmallVector<Operation *> ops = window.statements();
  for (Operation *op : llvm::reverse(ops))
    if (op->getNumResults() > 0 && isOpTriviallyDead(op))
      rewriter.eraseOp(op);
  for (Operation *op : window.statements()) {
    member = OpaqueLoc::getUnderlyingLocationOrNull<Operation *>(op->getLoc());
    if (std::optional<std::string> pattern = step(op, rewriter))
      return pattern;
  }
  return std::nullopt;
}

static std::string whyInvalid(const Window &window, const SourceMap &map) {
  std::string reason = window.whyInvalid();
  for (auto [index, output] : llvm::enumerate(window.outputs()))
    if (Type type = window.outputUse(index).get().getType();
        reason.empty() && type != output.getType())
      reason = llvm::formatv("the uses of {0} would get {1} instead of {2}",
                             map.nameOf(output), type, output.getType());
  return withoutStandIns(reason);
}

/// Running the IR is slower than a proof. So without `runsEachStep` only the
/// final IR is run, and a difference there repeats the search with each step
/// run.
static std::optional<Hazard> search(const Scope &scope, const SourceMap &map,
                                    CanonicalizerStep step, bool runsEachStep) {
  Window window(scope);
  PatternRewriter rewriter(scope.root->getContext());
  rewriter.setListener(&window);
  Operation *member = nullptr;
  std::optional<std::string> pattern =
      stepAnywhere(window, step, rewriter, member);
  if (!pattern)
    return std::nullopt;
  Window before(scope);
  std::vector<std::string> names;
  for (Value input : before.inputs())
    names.push_back(map.nameOf(input));

  std::vector<std::string> steps;
  Meaning meaning = Meaning::Same;
  auto hazard = [&](std::string what) {
    return Hazard{member ? member : scope.root, std::move(what)};
  };
  for (; pattern; pattern = stepAnywhere(window, step, rewriter, member)) {
    steps.push_back(*pattern);
    if (steps.size() == limits::maxCanonicalizationSteps) {
      std::set<std::string> cycle(
          steps.begin() + limits::maxCanonicalizationSteps / 2, steps.end());
      return hazard("does not settle: it keeps applying " +
                    llvm::join(cycle, " and "));
    }
    if (std::string reason = whyInvalid(window, map); !reason.empty())
      return hazard(
          llvm::formatv("gives invalid IR ({0}): {1}", *pattern, reason));
    // After this many steps the patterns most likely cycle, which is the more
    // useful thing to report.
    Comparison comparison;
    if (steps.size() <= limits::maxCanonicalizationSteps / 8)
      comparison = compareMeaning(before.fragment(), window.fragment(), names);
    if (comparison.meaning == Meaning::Undecided && runsEachStep)
      if (RunComparison runs = runBoth(before, window, map);
          runs.agreement == Agreement::Differs)
        comparison = {Meaning::Different, runs.message};
    meaning = comparison.meaning;
    if (meaning == Meaning::Different)
      return hazard(llvm::formatv("changes the meaning ({0}): {1}", *pattern,
                                  comparison.difference));
  }
  if (meaning == Meaning::Undecided && !runsEachStep &&
      runBoth(before, window, map).agreement == Agreement::Differs)
    return search(scope, map, step, /*runsEachStep=*/true);
  return std::nullopt;
}

std::optional<Hazard> findHazard(const Scope &scope, const SourceMap &map,
                                 CanonicalizerStep step) {
  return search(scope, map, step, /*runsEachStep=*/false);
}

} // namespace slicewise::fixes
