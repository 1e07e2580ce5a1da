// Implements the queries about a position in a document, such as hovers, code
// actions and previews.

#include "document/Document.h"
#include "workers/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::document {

using namespace api;
using namespace workers;

/// Returns the units that own a part of `place`.
std::vector<size_t> Document::unitsAt(Span place) {
  // The cursor may be at the very end of the text.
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
    if (slot->reached < Depth::Proofs)
      for (SliceVerdict &verdict : statements.verdictsAt(place))
        if (plan.unitAt(verdict.statement.begin) == unit)
          found.push_back(std::move(verdict));
    for (const SliceVerdict &verdict : slot->result.verdicts)
      if (origins.toOrigin(verdict.statement).touches(place))
        found.push_back(inFile(verdict, origins));
  }
  return found;
}

void Document::awaitVerdicts(Span place, Callback<std::monostate> done) {
  when(
      [=, this, units = unitsAt(place)] {
        if (statements.isChecking())
          return false;
        if (!statements.verdictsAt(place).empty())
          return true;
        // This is repeated on each check, since a unit gets a new slot when its
        // callees' summaries arrive.
        if (units.size() <= limits::maxEditedUnits)
          for (size_t unit : units)
            results.hurry(unit);
        return llvm::all_of(units, [&](size_t unit) {
          return results.placements()[unit].slot->reached >= Depth::Proofs;
        });
      },
      std::move(done));
}

template <typename Typed>
std::vector<UnitRequest<Typed>> Document::requestsAt(Span place,
                                                     const Typed &request) {
  std::vector<UnitRequest<Typed>> requests;
  for (size_t unit : unitsAt(place)) {
    const UnitResults::Slot &slot = *results.placements()[unit].slot;
    // A unit that could not be read would only crash another worker. A preview
    // is requested anyway, because it has to report that failure.
    if (slot.result.isUnread && !std::is_same_v<Typed, PreviewRequest>)
      continue;
    UnitRequest<Typed> &placed =
        requests.emplace_back(requestFor(unit, request));
    placed.request.cursor = {placed.origins.fromOrigin(place.begin),
                             placed.origins.fromOrigin(place.end)};
    if constexpr (std::is_same_v<Typed, ActionsRequest>)
      for (const Finding &finding : slot.result.findings)
        if (finding.rule == RuleId::CanonicalizationHazard &&
            !request.wantsRefactorings)
          placed.request.hazards.push_back(finding.span);
  }
  return requests;
}

template <typename Typed>
void Document::askAt(Span cursor, Callback<typename Typed::Result> done) {
  using Results = std::vector<typename Typed::Result>;
  std::vector<UnitRequest<Typed>> requests;
  upToDate();
  // A hover on a block counts its predecessors, which may be left out.
  const text::Tokens &tokens = tree().tokens;
  if (const text::PlacedUnit *part = statements.unitThatChecks(cursor);
      part && std::is_same_v<Typed, HoverRequest> &&
      !tokens.is(tokens.indexAt(cursor.begin), text::TokenKind::Block)) {
    size_t offset = part->origins.fromOrigin(cursor.begin);
    requests.push_back({{part->unit, {offset, offset}}, part->origins});
  } else {
    requests = requestsAt(cursor, Typed());
  }
  queries.ask(std::move(requests),
              converting<Results>(std::move(done), [](Results results) {
                results.resize(1);
                return std::move(results.front());
              }));
}
template void Document::askAt<HoverRequest>(Span, Callback<std::string>);
template void
    Document::askAt<ResultTypesRequest>(Span,
                                        Callback<std::vector<std::string>>);

void Document::findActions(Span cursor, const ActionsRequest &request,
                           Callback<std::vector<Finding>> done) {
  queries.ask(requestsAt(cursor, request),
              converting<std::vector<CheckResult>>(std::move(done),
                                                   findingsOf<CheckResult>));
}

void Document::findRefactorings(Span cursor, bool wantsEdits,
                                Callback<std::vector<Finding>> done) {
  if (source.isMasked())
    return done(std::vector<Finding>());
  ActionsRequest request{.wantsEdits = wantsEdits, .wantsRefactorings = true};
  request.rules = rulesWhere([&](const Rule &rule) {
    return rule.id == RuleId::Canonicalize ||
           (rule.level == Severity::Hint &&
            rule.subject == RuleSubject::Rewrite &&
            !policy.reported.contains(rule.id));
  });
  findActions(cursor, request, std::move(done));
}

void Document::buildEdits(std::vector<Finding> findings,
                          Callback<std::vector<Finding>> done) {
  auto lacksEdits = [](const Finding &finding) {
    return llvm::any_of(finding.fixes,
                        [](const Fix &fix) { return fix.edits.empty(); });
  };
  ActionsRequest request{.wantsEdits = true};
  Span place{text().size(), 0};
  for (const Finding &finding : llvm::make_filter_range(findings, lacksEdits)) {
    request.rules.insert(finding.rule);
    place = {std::min(place.begin, finding.span.begin),
             std::max(place.end, finding.span.end)};
  }
  if (request.rules.empty())
    return done(std::move(findings));
  auto takeFixes = [=](std::vector<Finding> built) {
    std::map<std::pair<Span, RuleId>, std::vector<Fix>> fixes;
    for (Finding &finding : built)
      fixes[{finding.span, finding.rule}] = std::move(finding.fixes);
    std::vector<Finding> complete = findings;
    for (Finding &finding : llvm::make_filter_range(complete, lacksEdits))
      finding.fixes = fixes[{finding.span, finding.rule}];
    return complete;
  };
  findActions(place, request,
              converting<std::vector<Finding>>(std::move(done), takeFixes));
}

void Document::preview(Span place, Callback<PreviewResult> done,
                       const std::function<void(const PreviewStep &)> &show) {
  if (source.isMasked()) {
    PreviewResult nothing;
    nothing.findings.push_back(
        {RuleId::NotAnalyzed,
         Severity::Warning,
         "a log with a prefix or colours on its lines is not canonicalized",
         {place.begin, place.begin}});
    return done(std::move(nothing));
  }
  PreviewRequest request{.isStreamed = show != nullptr};
  request.rules = {RuleId::NotAnalyzed};
  std::vector<UnitRequest<PreviewRequest>> requests =
      requestsAt(place, request);
  // The statements outside functions come first.
  std::ranges::stable_partition(requests, [&](const auto &each) {
    Span owned = each.origins.toOrigin(each.request.unit.owned.front());
    return !plan.functionOf(plan.unitAt(owned.begin));
  });
  auto join = [](std::vector<PreviewResult> ofUnits) {
    PreviewResult all;
    for (PreviewResult &result : ofUnits) {
      llvm::move(result.steps, std::back_inserter(all.steps));
      llvm::move(result.edits, std::back_inserter(all.edits));
    }
    all.findings = findingsOf(std::move(ofUnits));
    sortEdits(all.edits);
    return all;
  };
  queries.ask(std::move(requests),
              converting<std::vector<PreviewResult>>(std::move(done), join),
              [show](const PreviewResult &part) { show(part.steps.front()); });
}

} // namespace slicewise::document
