// What a document is asked about a place in it.

#include "engine/Document.h"
#include "rules/Rule.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {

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
