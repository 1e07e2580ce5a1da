#include "rules/support/Sink.h"

#include "fixes/rewrite/Retyping.h"
#include "proof/symbolic/Known.h"
#include "support/Invariant.h"

using namespace mlir;

namespace slicewise::rules {

using namespace fixes;
using namespace parse;
using namespace proof;

Report &Sink::report(Operation *op, Severity severity, Span span,
                     std::string message) {
  SLICEWISE_INVARIANT(severity >= ruleOf(currentRule).level,
                      "a rule reports at most at its level");
  Report &added = reports.emplace_back();
  added.finding = {currentRule, severity, std::move(message), span,
                   facts.map.headSpan(op)};
  // A flow rule finds fault with how ops interact, so the op itself may still
  // be rewritten.
  if (severity <= Severity::Warning &&
      ruleOf(currentRule).subject != RuleSubject::Flow)
    faulty.insert(op);
  if (const Problem *rejection = facts.rejectionOf(op);
      rejection && severity == Severity::Error) {
    inError.insert(op);
    added.finding.mlirMessage = rejection->message;
    added.finding.mlirDiagnostics = rejection->mlirDiagnostics;
  }
  return added;
}

Report &Sink::report(Span span, std::string message) {
  return reports.emplace_back(Report{
      {currentRule, ruleOf(currentRule).level, std::move(message), span, span},
      {}});
}

void Sink::markLegacyOp(Operation *op, ArrayRef<Edit> upgrade) {
  inError.insert(op);
  llvm::append_range(layoutUpgrades, upgrade);
}

DryRunResult Sink::attempt(const Scope &scope, const Rewrite &rewrite,
                           Purpose purpose) {
  Depth outer = upstream.progress.depth.exchange(Depth::Rewrites);
  DryRunOptions options{ruleOptions.edits};
  if (ruleOptions.solver && !upstream.hasSolverCrashed())
    options.aroundProof = upstream.progress.markingAs(Progress::solverSite);
  DryRunResult result = dryRun.run(scope, rewrite, purpose, options);
  upstream.progress.depth = outer;
  return result;
}

bool Sink::wantsRepair(const Report &report, Operation *op) const {
  return facts.depth >= Depth::Rewrites &&
         ruleOptions.rules.contains(report.finding.rule) && isInFocus(op);
}

void Sink::offerEdits(Report &report, std::string title, Operation *op,
                      std::vector<Edit> edits) {
  if (!wantsRepair(report, op))
    return;
  sortEdits(edits);
  report.proposals.push_back(
      {.title = std::move(title), .edits = std::move(edits), .writes = {op}});
}

void Sink::offerRepair(Report &report, std::string title, const Scope &scope,
                       const Rewrite &rewrite) {
  if (!wantsRepair(report, scope.root))
    return;
  if (std::optional<Proposal> proposal =
          attempt(scope, rewrite, Purpose::Repair).proposal) {
    proposal->title = std::move(title);
    report.proposals.push_back(std::move(*proposal));
  }
}

void Sink::suggest(Operation *op, const Suggestion &suggestion) {
  DryRunResult best;
  for (const Rewrite &rewrite : suggestion.rewrites) {
    DryRunResult result = attempt(suggestion.scope, rewrite, Purpose::Simplify);
    best.applies |= result.applies;
    if (result.proposal && (!best.proposal || result.proposal->safe))
      best.proposal = std::move(result.proposal);
    if (best.proposal && best.proposal->safe)
      break;
  }
  if (!best.applies)
    return;
  if (suggestion.chainedRewrite && ruleOptions.edits && best.proposal &&
      best.proposal->safe) {
    const auto &[scope, rewrite] = *suggestion.chainedRewrite;
    std::optional<Proposal> all =
        attempt(scope, rewrite, Purpose::Simplify).proposal;
    if (all && all->safe)
      best.proposal = std::move(all);
  }
  suggested.insert(suggestion.scope.root);
  Report &hint =
      report(op, Severity::Hint, facts.map.nameSpan(op), suggestion.message);
  if (best.proposal) {
    best.proposal->setTitleWithCaveat(suggestion.title);
    hint.proposals.push_back(std::move(*best.proposal));
  }
}

Scope Sink::scopeOf(Operation *root, ArrayRef<Operation *> producers) const {
  llvm::SmallSetVector<Operation *, 8> members(producers.begin(),
                                               producers.end());
  for (Operation *user :
       llvm::concat<Operation *const>(producers, ArrayRef(root)))
    for (Value operand : user->getOperands())
      if (constantOf(operand) && isRewritable(operand.getDefiningOp()))
        members.insert(operand.getDefiningOp());
  Scope scope{{members.begin(), members.end()}, root, {}};
  llvm::sort(scope.producers, [&](Operation *a, Operation *b) {
    return facts.map.nameSpan(a) < facts.map.nameSpan(b);
  });
  return scope;
}

Scope Sink::scopeWithUsers(Operation *root) const {
  Scope scope = scopeOf(root);
  // Users with a warning are included, because the repair may fix that too.
  if (root->getNumResults() == 1)
    scope.users =
        usersToRetype(root->getResult(0), facts.map, [&](Operation *user) {
          return facts.isWellFormed(user);
        });
  return scope;
}

} // namespace slicewise::rules
