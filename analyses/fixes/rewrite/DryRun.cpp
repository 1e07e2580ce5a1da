#include "fixes/rewrite/DryRun.h"

#include "fixes/rewrite/EditedWindow.h"
#include "fixes/rewrite/Refutation.h"
#include "proof/equivalence/Meaning.h"
#include "proof/symbolic/Known.h"
#include "proof/symbolic/Lowering.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace slicewise::fixes {

using namespace execution;
using namespace parse;
using namespace proof;

/// Removes the needless casts and dead ops that a rewrite has created, and
/// restores the author's attributes.
static void tidy(const Window &window, const Scope &scope,
                 PatternRewriter &rewriter) {
  auto isNew = [&](Operation *op) { return op && !window.originalOf(op); };
  // A cast back to the old type is not needed if the value has no uses outside.
  for (auto [index, output] : llvm::enumerate(window.outputs())) {
    OpOperand &use = window.outputUse(index);
    Value source = sourceOfCast(use.get());
    if (source && isNew(use.get().getDefiningOp()) &&
        window.outsideUses(output).empty() && source.getDefiningOp() &&
        source.getDefiningOp()->getName() == scope.root->getName())
      use.set(source);
  }
  SmallVector<Operation *> ops = window.statements();
  for (Operation *op : llvm::reverse(ops)) {
    if (!isNew(op))
      continue;
    if (op->getNumResults() == 1 && sourceOfCast(op->getResult(0)) &&
        op->getOperand(0).getType() == op->getResult(0).getType())
      rewriter.replaceOp(op, op->getOperand(0));
    else if (op->getNumResults() > 0 && isOpTriviallyDead(op))
      rewriter.eraseOp(op);
    // Patterns drop the attributes that the author attached.
    else if (op->getName() == scope.root->getName() &&
             !window.cloneOf(scope.root) &&
             op->getDiscardableAttrDictionary().empty())
      op->setDiscardableAttrs(scope.root->getDiscardableAttrDictionary());
  }
}

/// Counts the valid slices in the window that MLIR lowers wrongly or not at
/// all.
static size_t countMisreadSlices(const Window &window) {
  return llvm::count_if(window.statements(), [](Operation *op) {
    std::optional<Slice> slice = Slice::of(op);
    return slice && !keptDimsInLowering(*slice);
  });
}

static std::string summarize(const Window &after, const Scope &scope,
                             const SourceMap &map) {
  Operation *root = scope.root;
  std::string subject = root->getName().getStringRef().str();
  if (after.cloneOf(root))
    return "simplify the operands of " + subject;
  if (root->getNumResults() == 0)
    return (after.statements().size() > scope.producers.size() ? "rewrite "
                                                               : "remove ") +
           subject;
  Value replacement =
      after.outputUse(after.outputs().size() - root->getNumResults()).get();
  if (Value existing = after.originalOf(replacement))
    return "replace " + subject + " with " + map.nameOf(existing);
  // A new cast only restores the old type, so name the op that it casts from.
  if (Value source = sourceOfCast(replacement);
      source && !after.originalOf(source))
    replacement = source;
  Operation *created = replacement.getDefiningOp();
  if (!created || created->getName() == root->getName())
    return "replace " + subject + " with a simpler one";
  return "replace " + subject + " with " +
         created->getName().getStringRef().str();
}

static bool keepsTypesOfOtherUses(const Window &after) {
  return llvm::all_of(llvm::enumerate(after.outputs()), [&](auto output) {
    return after.outputUse(output.index()).get().getType() ==
               output.value().getType() ||
           after.outsideUses(output.value()).empty();
  });
}

DryRunResult DryRun::run(const Scope &scope, const Rewrite &rewrite,
                         Purpose purpose, const DryRunOptions &options) {
  Window after(scope);
  PatternRewriter rewriter(scope.root->getContext());
  rewriter.setListener(&after);
  Operation *root = after.cloneOf(scope.root);
  rewriter.setInsertionPoint(root);
  if (failed(rewrite(root, rewriter)))
    return {};
  tidy(after, scope, rewriter);
  if (!after.whyInvalid().empty())
    return {};

  Window before(scope);
  if (purpose == Purpose::Simplify &&
      countMisreadSlices(after) > countMisreadSlices(before))
    return {};
  bool isWritable = keepsTypesOfOtherUses(after);
  std::optional<Translation> translation;
  if (isWritable && options.buildsEdits)
    translation = translate(before, after, scope, map, dominance);
  std::optional<EditedWindow> edited;
  std::optional<Fragment> written;
  if (translation && !translation->proposal.edits.empty())
    written =
        edited.emplace(after, scope, *translation, map).verifiedFragment();
  Meaning meaning = purpose == Purpose::Repair
                        ? Meaning::Undecided
                        : compareMeaning(before.fragment(),
                                         written.value_or(after.fragment()), {})
                              .meaning;
  if (meaning != Meaning::Same && meaning != Meaning::Undecided)
    return {};
  RunComparison runs;
  if (purpose == Purpose::Simplify && meaning == Meaning::Undecided)
    runs = runBoth(before, after, map);
  if (runs.agreement == Agreement::Differs)
    return {};
  std::string summary = summarize(after, scope, map);
  if (!isWritable || (options.buildsEdits && !written))
    return {true, std::nullopt, summary};
  if (runs.agreement == Agreement::Agrees && options.aroundProof) {
    RunComparison solved = proveBySolver(
        before, written.value_or(after.fragment()), options.aroundProof);
    if (solved.proof.isProved) {
      meaning = Meaning::Same;
      runs.inputCount = 0;
    }
  }
  Proposal proposal =
      translation ? std::move(translation->proposal) : Proposal();
  proposal.safe =
      meaning == Meaning::Same && !ties.losesCopy(scope, before, after);
  proposal.effect = summary;
  proposal.inputCount = runs.inputCount;
  return {true, std::move(proposal), summary};
}

} // namespace slicewise::fixes
