// Fixing all of a document.

#include "diagnostics/NewErrors.h"
#include "diagnostics/Suppressions.h"
#include "document/Document.h"
#include "lit/Expectations.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {

/// Without the removals whose lines the units have changed.
static FixResult merge(const std::vector<FixAllResult> &results,
                       const std::vector<Edit> &removals) {
  FixResult ofUnits;
  for (const FixAllResult &result : results) {
    llvm::append_range(ofUnits.edits, result.edits);
    ofUnits.fixCount += result.fixCount;
    for (const Finding &gap : result.findings)
      ofUnits.withheld.push_back(
          {"fixes may be missing: " + gap.message, gap.span});
  }
  sortEdits(ofUnits.edits);
  FixResult result = ofUnits;
  for (const Edit &removal : removals) {
    auto next = llvm::partition_point(ofUnits.edits, [&](const Edit &edit) {
      return edit.span.end <= removal.span.begin;
    });
    if (next != ofUnits.edits.end() && next->span.overlaps(removal.span))
      continue;
    result.edits.push_back(removal);
    ++result.fixCount;
  }
  sortEdits(result.edits);
  return result;
}

struct Document::Fixing {
  bool withholds(size_t offset) const {
    return llvm::any_of(withheldChunks,
                        [&](Span chunk) { return chunk.contains(offset); });
  }

  RuleSet fixed;
  bool unsafeFixes = false;
  Callback<FixResult> done;
  /// Of unused suppressions, which no unit knows of.
  std::vector<Edit> removals;
  FixResult result;
  /// Of the chunks that would gain an error.
  std::vector<Note> harms;
  std::vector<Span> withheldChunks;
};

std::vector<UnitRequest<FixAllRequest>>
Document::requestsToFix(const Fixing &fixing) const {
  Expectations expectations(source);
  Suppressions suppressions(source);
  std::vector<UnitRequest<FixAllRequest>> requests;
  for (size_t unit : results.unitsWithFindings()) {
    if (fixing.withholds(plan.chunkOf(unit).span.begin))
      continue;
    const auto &[slot, origins] = results.placements()[unit];
    FixAllRequest request{{.rules = policy.analyzed()},
                          fixing.fixed,
                          fixing.unsafeFixes ? fixing.fixed : RuleSet()};
    bool hasFix = false;
    for (const Finding &inUnit : slot->result.findings) {
      Finding finding = inFile(inUnit, origins);
      // A test's expected errors are not to be repaired.
      if (expectations.announce(finding))
        std::erase_if(request.unsafelyFixed,
                      [](RuleId rule) { return rule != RuleId::LegacySyntax; });
      // The worker heeds the comments that are in the unit.
      for (Span name : suppressions.namesCovering(finding))
        if (size_t at = origins.fromOrigin(name.begin);
            origins.toOrigin({at, at + name.size()}) != name)
          request.fixed.erase(finding.rule);
      hasFix |= !inUnit.fixes.empty() && request.fixed.contains(finding.rule);
    }
    if (hasFix)
      requests.push_back(requestFor(unit, std::move(request)));
  }
  return requests;
}

void Document::gatherFixes(const std::shared_ptr<Fixing> &fixing) {
  queries.ask(requestsToFix(*fixing), [=, this](const auto &ofUnits) {
    if (!ofUnits)
      return fixing->done(ofUnits.error());
    fixing->result = merge(*ofUnits, fixing->removals);
    // The chunks that are left have passed the check already.
    if (fixing->harms.empty())
      return checkFixes(fixing);
    llvm::append_range(fixing->result.withheld, fixing->harms);
    fixing->done(std::move(fixing->result));
  });
}

/// The edits in each chunk that has any.
static std::vector<std::pair<const Chunk *, std::vector<Edit>>>
editsByChunk(const UnitPlan &plan, llvm::ArrayRef<Edit> edits) {
  std::vector<std::pair<const Chunk *, std::vector<Edit>>> changed;
  for (const Chunk &chunk : plan.allChunks()) {
    llvm::ArrayRef<Edit> inside = edits.take_while(
        [&](const Edit &edit) { return edit.span.begin <= chunk.span.end; });
    edits = edits.drop_front(inside.size());
    if (!inside.empty())
      changed.emplace_back(&chunk, inside.vec());
  }
  return changed;
}

/// About a chunk's text, which lies at `offset` of a file.
static UnitRequest<CheckRequest>
requestForChunk(const Chunk &chunk, std::string text, size_t offset) {
  UnitRequest<CheckRequest> placed{
      requestForErrors(Unit::whole(std::move(text)))};
  placed.request.unit.isExcerpt = !chunk.dump.empty();
  size_t size = placed.request.unit.text.size();
  placed.origins.append(size, {offset, offset + size}, /*isCopy=*/true);
  return placed;
}

void Document::checkFixes(const std::shared_ptr<Fixing> &fixing) {
  std::vector<UnitRequest<CheckRequest>> requests;
  // Wraps around for a deletion, and back again when added.
  size_t growth = 0;
  for (const auto &[chunk, edits] : editsByChunk(plan, fixing->result.edits)) {
    Span span{std::min(chunk->span.begin, edits.front().span.begin),
              std::max(chunk->span.end, edits.back().span.end)};
    std::string fixed = applyEdits(text(), span, edits);
    size_t offset = span.begin + growth;
    growth += fixed.size() - span.size();
    requests.push_back(requestForChunk(*chunk, std::move(fixed), offset));
  }
  queries.ask(std::move(requests),
              [=, this](Outcome<std::vector<CheckResult>> checked) {
                if (!checked)
                  return fixing->done(checked.error());
                // Old syntax anywhere in a chunk excuses some errors that its
                // units have.
                std::vector<Finding> ofUnits;
                for (size_t unit : results.unitsWithFindings()) {
                  const auto &[slot, origins] = results.placements()[unit];
                  for (const Finding &finding : slot->result.findings)
                    if (isRefusal(finding) && !finding.needsConfirmation &&
                        finding.rule != RuleId::Syntax)
                      ofUnits.push_back(inFile(finding, origins));
                }
                withholdHarmfulFixes(
                    fixing, newErrors(ofUnits, fixing->result.edits,
                                      findingsOf(std::move(*checked))));
              });
}

/// `errors` are in the fixed text. Only a chunk that has some is read as it
/// was.
void Document::withholdHarmfulFixes(const std::shared_ptr<Fixing> &fixing,
                                    const std::vector<Finding> &errors) {
  auto locate = [this, origins = originsOf(fixing->result.edits)](
                    const Finding &error) {
    Span place = origins.toOrigin(error.span);
    return std::pair(
        place, &*llvm::partition_point(llvm::drop_end(plan.allChunks()),
                                       [&](const Chunk &chunk) {
                                         return chunk.span.end < place.begin;
                                       }));
  };
  std::set<const Chunk *> asked;
  std::vector<UnitRequest<CheckRequest>> requests;
  for (const Finding &error : errors)
    if (const Chunk *chunk = locate(error).second; asked.insert(chunk).second)
      requests.push_back(requestForChunk(
          *chunk, std::string(chunk->span.of(text())), chunk->span.begin));
  queries.ask(
      std::move(requests),
      [=, this](Outcome<std::vector<CheckResult>> checked) {
        if (!checked)
          return fixing->done(checked.error());
        std::vector<Finding> caused = newErrors(findingsOf(std::move(*checked)),
                                                fixing->result.edits, errors);
        if (caused.empty())
          return fixing->done(std::move(fixing->result));
        std::ranges::sort(caused, {}, &Finding::span);
        for (const Finding &error : caused) {
          auto [place, chunk] = locate(error);
          if (llvm::is_contained(fixing->withheldChunks, chunk->span))
            continue;
          fixing->withheldChunks.push_back(chunk->span);
          fixing->harms.push_back({"the fixes of this chunk were withheld, "
                                   "since they would cause an error: " +
                                       error.message,
                                   place});
        }
        std::erase_if(fixing->removals, [&](const Edit &removal) {
          return fixing->withholds(removal.span.begin);
        });
        gatherFixes(fixing);
      });
}

void Document::fix(RuleSet fixed, bool unsafeFixes, Callback<FixResult> done) {
  Suppressions suppressions(source);
  for (const Suppression &suppression : suppressions.all())
    for (Span name : suppression.rules)
      if (const Rule *rule = findRule(name.of(text()));
          rule && suppression.isFileWide)
        fixed.erase(rule->id);
  auto fixing = std::make_shared<Fixing>(
      Fixing{std::move(fixed), unsafeFixes, std::move(done)});
  analyze(Depth::Rewrites, [=, this](const auto &analyzed) {
    if (!analyzed)
      return fixing->done(analyzed.error());
    for (const Finding &finding : *analyzed)
      if (finding.rule == RuleId::UnusedIgnore &&
          fixing->fixed.contains(finding.rule) && !finding.fixes.empty())
        llvm::append_range(fixing->removals, finding.fixes.front().edits);
    gatherFixes(fixing);
  });
}

} // namespace slicewise
