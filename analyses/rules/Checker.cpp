#include "rules/Checker.h"

#include "reading/StandIns.h"
#include "rewriting/Retyping.h"
#include "slices/Known.h"

using namespace mlir;

namespace slicewise {

Checker::Checker(const ParsedUnit &parsed, const Request &request,
                 unsigned round, Upstream &upstream, Progress &progress)
    : map(parsed.map()), model(map, parsed.rejections()), upstream(upstream),
      parsed(parsed), request(request), round(round), progress(progress),
      dryRun(map), rejections(parsed.rejections()) {}

std::deque<Report> Checker::run() {
  progress.depth = std::min(request.depth, Depth::Proofs);
  for (Operation *op : parsed.ownedOps())
    runRules(op, /*isDryRun=*/false);
  reportReading(parsed, layoutUpgrades, reports);
  if (request.depth < Depth::Rewrites)
    return std::move(reports);

  progress.depth = Depth::Rewrites;
  for (Operation *op : parsed.ownedOps())
    if (isWellFormed(op) &&
        (!isAtCursor() || map.headSpan(op).touches(request.cursor)))
      runRules(op, /*isDryRun=*/true);
  return std::move(reports);
}

void Checker::turnTo(Operation *op) {
  progress.steps.fetch_add(1, std::memory_order_relaxed);
  currentOp = op;
}

void Checker::runRules(Operation *op, bool isDryRun) {
  if (progress.isCancelled)
    return;
  turnTo(op);
  for (const Rule &rule : allRules()) {
    // A fault rules out hints even where it is not to be reported.
    bool isHint = rule.level == Severity::Hint;
    if (!rule.check || (isHint || rule.needsDryRun) != isDryRun ||
        (isDryRun && !request.rules.contains(rule.name)) ||
        (isHint && hasFault(op)))
      continue;
    size_t reported = reports.size();
    currentRule = &rule;
    rule.check(op, *this);
    if (isHint && reports.size() > reported && !isAtCursor())
      break;
  }
}

const Problem *Checker::rejectionOf(Operation *op) const {
  auto found = rejections.find(op);
  return found == rejections.end() ? nullptr : &found->second;
}

bool Checker::isWellFormed(Operation *op) const {
  return op && !rejections.contains(op) && map.isWritten(op) && !isStandIn(op);
}

bool Checker::isSound(Operation *op) const {
  return isWellFormed(op) && !hasFault(op);
}

Report &Checker::report(Operation *op, Severity severity, Span span,
                        std::string message) {
  Report &added = reports.emplace_back();
  added.finding = {std::string(currentRule->name), severity, std::move(message),
                   span, map.headSpan(op)};
  if (severity <= Severity::Warning)
    faulty.insert(op);
  if (const Problem *rejection = rejectionOf(op);
      rejection && severity == Severity::Error) {
    inError.insert(op);
    added.finding.mlirMessage = rejection->message;
    added.finding.mlirDiagnostics = rejection->mlirDiagnostics;
  }
  return added;
}

void Checker::excuseAsOld(Operation *op, ArrayRef<Edit> upgrade) {
  inError.insert(op);
  llvm::append_range(layoutUpgrades, upgrade);
}

DryRunResult Checker::attempt(const Scope &scope, const Rewrite &rewrite,
                              Purpose purpose) {
  Depth outer = progress.depth.exchange(Depth::Rewrites);
  DryRunResult result = dryRun.run(scope, rewrite, purpose);
  progress.depth = outer;
  return result;
}

void Checker::offerRepair(Report &report, std::string title, const Scope &scope,
                          const Rewrite &rewrite) {
  if (request.depth < Depth::Rewrites ||
      !request.rules.contains(report.finding.rule))
    return;
  if (std::optional<Proposal> proposal =
          attempt(scope, rewrite, Purpose::Repair).proposal) {
    proposal->title = std::move(title);
    report.proposals.push_back(std::move(*proposal));
  }
}

void Checker::suggest(Operation *op, const Suggestion &suggestion) {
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
  suggested.insert(suggestion.scope.root);
  Report &hint =
      report(op, Severity::Hint, map.nameSpan(op), suggestion.message);
  if (best.proposal) {
    best.proposal->entitle(suggestion.title);
    hint.proposals.push_back(std::move(*best.proposal));
  }
}

Scope Checker::scopeOf(Operation *root, ArrayRef<Operation *> producers) const {
  llvm::SmallSetVector<Operation *, 8> members(producers.begin(),
                                               producers.end());
  for (Operation *user :
       llvm::concat<Operation *const>(producers, ArrayRef(root)))
    for (Value operand : user->getOperands())
      if (constantOf(operand) && isSound(operand.getDefiningOp()))
        members.insert(operand.getDefiningOp());
  Scope scope{{members.begin(), members.end()}, root, {}};
  llvm::sort(scope.producers, [&](Operation *a, Operation *b) {
    return map.nameSpan(a) < map.nameSpan(b);
  });
  return scope;
}

Scope Checker::scopeWithUsers(Operation *root) const {
  Scope scope = scopeOf(root);
  // A user may have a warning: the repair may be what mends it.
  if (root->getNumResults() == 1)
    scope.users = usersToRetype(root->getResult(0), map, [&](Operation *user) {
      return isWellFormed(user);
    });
  return scope;
}

std::uint64_t Checker::siteOf(Operation *op) const {
  return std::uint64_t{round} << 32 | map.nameSpan(op).begin;
}

bool Checker::hasCrashedOn(Operation *op) const {
  return llvm::is_contained(request.crashSites, siteOf(op));
}

bool Checker::runUpstream(llvm::function_ref<bool()> rewrite) {
  if (hasCrashedOn(currentOp))
    return false;
  progress.site = siteOf(currentOp);
  bool hasApplied = rewrite();
  progress.site = Progress::noSite;
  return hasApplied;
}

Rewrite Checker::upstreamFold() {
  return [this](Operation *root, PatternRewriter &rewriter) {
    return success(
        runUpstream([&] { return succeeded(Upstream::fold(root, rewriter)); }));
  };
}

Rewrite Checker::upstreamPattern(StringRef namePart) {
  return [this, namePart](Operation *root, PatternRewriter &rewriter) {
    return success(runUpstream([&] {
      return upstream.applyPattern(root, namePart, rewriter).has_value();
    }));
  };
}

std::optional<std::string> Checker::upstreamStep(Operation *op,
                                                 PatternRewriter &rewriter) {
  std::optional<std::string> pattern;
  runUpstream(
      [&] { return (pattern = upstream.step(op, rewriter)).has_value(); });
  return pattern;
}

} // namespace slicewise
