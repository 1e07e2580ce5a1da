#include "engine/Document.h"

#include "rules/Rule.h"
#include "text/Expectations.h"
#include "text/Suppressions.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {

static Finding ofDump(Finding finding, const std::string &dump) {
  if (!dump.empty() && finding.rule != "unknown-dialect")
    finding.message += " (IR Dump " + dump + ")";
  return finding;
}

Document::Document(Engine &engine, Policy policy)
    : engine(engine), policy(std::move(policy)),
      results(engine, [this] { answerWaiters(); }), queries(engine) {
  results.reset(this->policy.analyzed());
}

Document::~Document() { abandonCallbacks(); }

void Document::abandonCallbacks() {
  passage.reset();
  errorsOfPassage.clear();
  for (const Waiter &waiter : std::exchange(waiters, {}))
    waiter.done(std::nullopt);
  queries.abandon();
}

void Document::edit(Edit change) {
  abandonCallbacks();
  Splice splice = source.apply(std::move(change));
  unseenChange = unseenChange ? unseenChange->then(splice) : splice;
}

bool Document::setPolicy(Policy newPolicy) {
  if (newPolicy == policy)
    return false;
  abandonCallbacks();
  if (std::exchange(policy, std::move(newPolicy)).analyzed() !=
      policy.analyzed()) {
    results.reset(policy.analyzed());
    plan = UnitPlan("");
    unseenChange = Splice{{}, text().size()};
  }
  return true;
}

UnitResults &Document::upToDate() {
  std::optional<Splice> change = std::exchange(unseenChange, std::nullopt);
  if (!change)
    return results;
  Elides elides = [this](std::string_view op) { return engine.elides(op); };
  auto build = [&](size_t unit) { return plan.build(text(), unit, elides); };
  bool fits = text().size() <= Tokens::maxTextSize;
  if (std::optional<UnitPlan::Passage> touched =
          fits ? plan.absorb(text(), *change) : std::nullopt) {
    if (isWorthALook(*touched))
      passage = touched;
    results.replace(touched->unit, build(touched->unit), *change);
  } else {
    plan = UnitPlan(fits ? std::string_view(text()) : "");
    results.assign(plan.size(), build);
    modernUnit.reset();
  }
  return results;
}

void Document::await(Depth depth, Callback<std::vector<Finding>> done) {
  upToDate();
  waiters.push_back({depth, std::move(done)});
  answerWaiters();
}

/// By what was known of the unit before the edit.
bool Document::isWorthALook(UnitPlan::Passage touched) {
  constexpr size_t longFunction = size_t{1} << 17;
  const UnitResults::Slot &slot = *results.placements()[touched.unit].slot;
  // Old syntax elsewhere in a function excuses some of its errors.
  if (slot.reached)
    modernUnit =
        llvm::is_contained(llvm::map_range(slot.response.findings,
                                           std::mem_fn(&Finding::rule)),
                           "legacy-syntax")
            ? std::nullopt
            : std::optional(touched.unit);
  return slot.unit.text.size() >
             std::max(longFunction, 4 * touched.lines.size()) &&
         modernUnit == touched.unit &&
         results.countBelow(Depth::Errors) <= (slot.reached ? 0 : 1);
}

void Document::awaitFirstErrors(Callback<std::vector<Finding>> done) {
  upToDate();
  if (std::optional<UnitPlan::Passage> touched =
          std::exchange(passage, std::nullopt)) {
    PlacedUnit placed = plan.build(text(), *touched);
    Request request{.task = Task::CheckPassage,
                    .unit = std::move(placed.unit),
                    .depth = Depth::Errors,
                    .rules = policy.reported};
    queries.ask({{std::move(request), std::move(placed.origins)}},
                [this, dump = plan.dumpOf(touched->unit)](
                    std::optional<Response> response) {
                  if (!response)
                    return;
                  for (Finding &error : response->findings)
                    if (error.severity == Severity::Error)
                      errorsOfPassage.push_back(ofDump(std::move(error), dump));
                  answerWaiters();
                });
  }
  waiters.push_back({Depth::Errors, std::move(done), /*takesPassage=*/true});
  answerWaiters();
}

void Document::answerWaiters() {
  // A callback may add a waiter or change the text, so look afresh each time.
  while (true) {
    auto ready = llvm::find_if(waiters, [&](const auto &waiter) {
      return results.countBelow(waiter.depth) == 0 ||
             (waiter.takesPassage && !errorsOfPassage.empty());
    });
    if (ready == waiters.end())
      return;
    Callback<std::vector<Finding>> done = std::move(ready->done);
    waiters.erase(ready);
    done(findings());
  }
}

std::vector<Finding> Document::findings() const {
  std::vector<Finding> all;
  if (text().size() > Tokens::maxTextSize)
    all.push_back({"not-analyzed", Severity::Warning,
                   "this file was not checked: " + std::string(tooLarge)});
  for (size_t unit : results.unitsWithFindings()) {
    const auto &[slot, origins] = results.placements()[unit];
    for (const Finding &finding : slot->response.findings)
      all.push_back(ofDump(inFile(finding, origins), plan.dumpOf(unit)));
  }
  if (results.countBelow(Depth::Errors) > 0)
    llvm::append_range(all, errorsOfPassage);
  return policy.apply(std::move(all), source,
                      /*areComplete=*/results.countBelow(Depth::Rewrites) == 0);
}

/// Those that own a part of `place`.
std::vector<size_t> Document::unitsAt(Span place) {
  // A cursor may stand at the very end.
  place.begin = std::min(place.begin, text().size() - 1);
  place.end = std::max(place.end, place.begin + 1);
  std::vector<size_t> units;
  for (auto [unit, placement] : llvm::enumerate(upToDate().placements()))
    if (llvm::any_of(placement.slot->unit.owned, [&](Span owned) {
          return placement.origins.toOrigin(owned).overlaps(place);
        }))
      units.push_back(unit);
  return units;
}

std::vector<SliceVerdict> Document::verdictsAt(Span place) {
  std::vector<SliceVerdict> found;
  for (size_t unit : unitsAt(place)) {
    const auto &[slot, origins] = results.placements()[unit];
    for (const SliceVerdict &verdict : slot->response.verdicts)
      if (Span span = origins.toOrigin(verdict.statement); span.touches(place))
        found.emplace_back(verdict).statement = span;
  }
  return found;
}

Question Document::questionFor(size_t unit, Request request) const {
  // These tasks write whole lines again, so they need the constants in them.
  if (request.task == Task::Fix || request.task == Task::Preview) {
    PlacedUnit verbatim = plan.build(text(), unit);
    request.unit = std::move(verbatim.unit);
    return {std::move(request), std::move(verbatim.origins)};
  }
  const auto &[slot, origins] = results.placements()[unit];
  request.unit = slot->unit;
  request.crashSites = slot->response.crashSites;
  return {std::move(request), origins, slot->hash.first};
}

std::vector<Question> Document::questionsAt(Span place,
                                            const Request &request) {
  std::vector<Question> questions;
  for (size_t unit : unitsAt(place)) {
    bool isUnreadable =
        !results.placements()[unit].slot->response.failure.empty();
    if (isUnreadable && !request.rules.contains("not-analyzed"))
      continue;
    Question &question = questions.emplace_back(questionFor(unit, request));
    question.request.cursor = {question.origins.fromOrigin(place.begin),
                               question.origins.fromOrigin(place.end)};
  }
  return questions;
}

std::vector<Question> Document::questionsToFix(const RuleSet &fixed,
                                               bool unsafeFixes) const {
  Expectations expectations(source);
  Suppressions suppressions(source);
  std::vector<Question> questions;
  for (size_t unit : results.unitsWithFindings()) {
    const auto &[slot, origins] = results.placements()[unit];
    Request request{.task = Task::Fix,
                    .rules = policy.analyzed(),
                    .fixed = fixed,
                    .unsafeFixes = unsafeFixes};
    bool hasFix = false;
    for (const Finding &inUnit : slot->response.findings) {
      Finding finding = inFile(inUnit, origins);
      // A test's expected errors are not to be repaired.
      request.unsafeFixes &= !expectations.announce(finding);
      // The worker heeds the comments that are in the unit.
      for (Span name : suppressions.namesCovering(finding))
        if (size_t at = origins.fromOrigin(name.begin);
            origins.toOrigin({at, at + name.size()}) != name)
          request.fixed.erase(finding.rule);
      hasFix |= !inUnit.fixes.empty() && request.fixed.contains(finding.rule);
    }
    if (hasFix)
      questions.push_back(questionFor(unit, std::move(request)));
  }
  return questions;
}

void Document::fix(RuleSet fixed, bool unsafeFixes, Callback<FixResult> done) {
  Suppressions suppressions(source);
  for (const Suppression &suppression : suppressions.all())
    for (Span name : suppression.rules)
      if (suppression.isFileWide)
        fixed.erase(std::string(name.of(text())));
  analyze(Depth::Rewrites, [=, this,
                            done = std::move(done)](const auto &analyzed) {
    if (!analyzed)
      return done(std::nullopt);
    // No unit knows that a suppression is unused.
    std::vector<Edit> removals;
    for (const Finding &finding : *analyzed)
      if (finding.rule == "unused-ignore" && fixed.contains(finding.rule) &&
          !finding.fixes.empty())
        llvm::append_range(removals, finding.fixes.front().edits);
    queries.ask(
        questionsToFix(fixed, unsafeFixes),
        [done, removals](std::optional<Response> sum) {
          if (!sum)
            return done(std::nullopt);
          FixResult result{sum->edits, sum->fixCount};
          for (const Edit &removal : removals) {
            auto next = llvm::partition_point(sum->edits, [&](const Edit &e) {
              return e.span.end <= removal.span.begin;
            });
            if (next != sum->edits.end() && next->span.overlaps(removal.span))
              continue;
            result.edits.push_back(removal);
            ++result.fixCount;
          }
          sortEdits(result.edits);
          done(std::move(result));
        });
  });
}

void Document::findRefactorings(Span cursor,
                                Callback<std::vector<Finding>> done) {
  RuleSet hints{"canonicalize"};
  for (const Rule &rule : allRules())
    if (rule.level == Severity::Hint && rule.check &&
        !policy.reported.contains(rule.name))
      hints.emplace(rule.name);
  queries.ask(questionsAt(cursor, {.task = Task::Refactor, .rules = hints}),
              [done = std::move(done)](std::optional<Response> sum) {
                done(sum ? std::optional(std::move(sum->findings))
                         : std::nullopt);
              });
}

void Document::listOps(Span typed, Callback<Response> done) {
  queries.ask({{{.task = Task::CompleteOp,
                 .unit = Unit::whole(std::string(typed.of(text())))}}},
              std::move(done));
}

void Document::preview(Span place, Callback<Response> done) {
  queries.ask(
      questionsAt(place, {.task = Task::Preview, .rules = {"not-analyzed"}}),
      [this, done = std::move(done)](std::optional<Response> sum) {
        // Workers finish in any order, and the steps of one function keep
        // theirs.
        auto startOfFunction = [&](const Step &step) {
          const OutlineItem *function = functionAt(step.span.begin);
          return function ? function->span.begin + 1 : 0;
        };
        if (sum)
          std::ranges::stable_sort(sum->steps, {}, startOfFunction);
        done(std::move(sum));
      });
}

} // namespace slicewise
