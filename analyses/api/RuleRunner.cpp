#include "api/RuleRunner.h"

#include "api/Launches.h"

using namespace mlir;

namespace slicewise::api {

using namespace fixes;
using namespace parse;
using namespace rules;

RuleRunner::RuleRunner(const ParsedUnit &parsed, const Analysis &request,
                       RuleOptions ruleOptions, const WorkerContext &bench,
                       unsigned round)
    : facts(parsed, request.depth, request.callees, request.foreignSlices),
      sink(facts, std::move(ruleOptions),
           {bench.upstream, parsed.map(), round, request.crashSites,
            bench.progress}),
      bench(bench) {}

/// Returns the rules to run on a subject. Those for an op run even if they are
/// not selected, since later rules rely on the faults that they find.
static SmallVector<const Rule *, 16> rulesFor(RuleSubject subject,
                                              const Sink &sink) {
  SmallVector<const Rule *, 16> rules;
  for (const Rule &rule : allRules())
    if (rule.subject == subject && (subject == RuleSubject::Op ||
                                    sink.ruleOptions.rules.contains(rule.id)))
      rules.push_back(&rule);
  return rules;
}

static void runOnOp(Operation *op, ArrayRef<const Rule *> rules,
                    const Facts &facts, Sink &sink) {
  if (sink.upstream.progress.isCancelled)
    return;
  sink.upstream.setCurrent(op);
  for (const Rule &rule : llvm::make_pointee_range(rules)) {
    bool isHint = rule.level == Severity::Hint;
    if (isHint && sink.hasFault(op))
      continue;
    size_t reported = sink.reports.size();
    sink.setCurrent(rule.id);
    checkOf<CheckOfOp>(rule.id)(op, facts, sink);
    if (isHint && sink.reports.size() > reported &&
        !sink.ruleOptions.refactorings)
      break;
  }
}

void RuleRunner::run() {
  Progress &progress = sink.upstream.progress;
  progress.depth = std::min(facts.depth, Depth::Proofs);
  if (facts.wantsProofs() && !facts.model.isAbridged)
    checkLaunches(*this);
  auto rules = rulesFor(RuleSubject::Op, sink);
  for (Operation *op : facts.parsed.ownedOps()) {
    // Without proofs only errors are sought, and an op has one only if MLIR
    // rejects it.
    if (!facts.wantsProofs() && !facts.rejectionOf(op))
      continue;
    facts.model.variables.budget.earnShare();
    facts.model.coverageBudget.earnShare();
    runOnOp(op, rules, facts, sink);
  }
  if (facts.wantsProofs() && !facts.model.isAbridged) {
    rules = rulesFor(RuleSubject::Flow, sink);
    for (Operation *op : facts.parsed.ownedOps()) {
      if (!facts.model.isReadable(op) || sink.hasFault(op))
        continue;
      facts.model.variables.budget.earnShare();
      runOnOp(op, rules, facts, sink);
    }
  }
  for (const Rule &rule : allRules()) {
    sink.setCurrent(rule.id);
    if (CheckOfUnit *check = checkOf<CheckOfUnit>(rule.id))
      check(facts, sink);
  }
  if (facts.depth < Depth::Rewrites)
    return;
  progress.depth = Depth::Rewrites;
  rules = rulesFor(RuleSubject::Rewrite, sink);
  for (Operation *op : facts.parsed.ownedOps())
    if (facts.isWellFormed(op) && sink.isInFocus(op))
      runOnOp(op, rules, facts, sink);
}

CheckResult RuleRunner::check() {
  run();
  CheckResult result;
  for (Report &report : sink.reports) {
    if (!sink.ruleOptions.rules.contains(report.finding.rule))
      continue;
    for (const Proposal &proposal : report.proposals) {
      ProposalBatch alone(facts.map);
      alone.add(proposal);
      report.finding.fixes.push_back(
          {proposal.title, proposal.safe, alone.edits(), proposal.effect});
    }
    result.findings.push_back(std::move(report.finding));
  }
  result.verdicts = std::move(sink.verdicts);
  return result;
}

} // namespace slicewise::api
