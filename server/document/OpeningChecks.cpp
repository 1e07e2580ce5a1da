#include "document/OpeningChecks.h"

#include "document/StatementChecks.h"
#include "text/units/BackwardSlice.h"
#include "text/units/DistinctStatements.h"
#include "workers/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::document {

using namespace api;
using namespace text;
using namespace workers;

struct OpeningChecks::Check {
  std::weak_ptr<UnitResults::Slot> slot;
  PlacedUnit placed;
  BackwardSlice slice;
  bool isFinished = false;
  bool hasErrors = false;
};

void OpeningChecks::start(const SyntaxTree &syntax, const UnitPlan &plan,
                          const UnitResults &results, const Policy &policy) {
  // Where the structure is a guess, a part may seem to have other errors than
  // the whole.
  if (!results.hasLongUnit() || !syntax.brackets.areBalanced())
    return;
  for (auto [unit, placement] : llvm::enumerate(results.placements())) {
    const UnitResults::Slot &slot = *placement.slot;
    if (slot.unit.text.size() < limits::minOpeningCheckBytes ||
        slot.requested || slot.isEdited || slot.uses > 1 ||
        !plan.functionOf(unit) || checks.size() == engine.workerCount())
      continue;
    Resolver resolver(syntax);
    size_t function = resolver.tree.nodeAt(
        syntax.tokens.indexAt(plan.functionOf(unit)->span.begin));
    std::optional<std::set<size_t>> distinct =
        distinctStatements(resolver.tree, function);
    if (!distinct)
      continue;
    BackwardSlice slice =
        backwardSliceOf(resolver, plan.chunkOf(unit), function, *distinct, {});
    PlacedUnit placed = plan.build(
        syntax.tokens.text(), unit,
        [&](std::string_view op) { return engine.elides(op); },
        &slice.abridgement);
    submit(checks.emplace_back(std::make_shared<Check>(
               Check{placement.slot, std::move(placed), std::move(slice)})),
           policy);
  }
}

void OpeningChecks::submit(const std::shared_ptr<Check> &check,
                           const Policy &policy) {
  // The callbacks run only while this object owns `check`.
  engine.submit<CheckRequest>(
      [&wanted = *check, &policy] {
        return CheckRequest{{.unit = wanted.placed.unit,
                             .rules = policy.analyzed(),
                             .depth = Depth::Errors,
                             .foreignSlices = policy.toolchain.foreignSlices}};
      },
      [this, &wanted = *check](Outcome<CheckResult> result) {
        finish(wanted, std::move(*result));
        onResult();
      },
      {Priority::Edit, check});
}

void OpeningChecks::finish(Check &check, CheckResult result) {
  check.isFinished = true;
  std::shared_ptr<UnitResults::Slot> slot = check.slot.lock();
  if (!slot || slot->reached || !allowsStatementChecks(result))
    return;
  moveIntoFile(result, check.placed.origins);
  std::erase_if(result.findings, [&](const Finding &finding) {
    return finding.severity != Severity::Error || finding.needsConfirmation ||
           !check.slice.covers(finding.span);
  });
  check.hasErrors = !result.findings.empty();
  carried.replace([](const Finding &) { return false; },
                  std::move(result.findings));
}

size_t OpeningChecks::countCovered() const {
  if (llvm::none_of(checks, std::mem_fn(&Check::hasErrors)))
    return 0;
  return llvm::count_if(checks, [](const std::shared_ptr<Check> &check) {
    std::shared_ptr<UnitResults::Slot> slot = check->slot.lock();
    return check->isFinished && slot && !slot->reached;
  });
}

} // namespace slicewise::document
