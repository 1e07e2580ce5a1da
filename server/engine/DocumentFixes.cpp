// Fixing all of a document.

#include "engine/Document.h"
#include "text/Expectations.h"
#include "text/NewErrors.h"
#include "text/Suppressions.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {

/// Without the removals whose lines the units have changed.
static FixResult merge(const Response &ofUnits,
                       const std::vector<Edit> &removals) {
  FixResult result{ofUnits.edits, ofUnits.fixCount};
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
  std::vector<Span> withheldChunks;
};

std::vector<Question> Document::questionsToFix(const Fixing &fixing) const {
  Expectations expectations(source);
  Suppressions suppressions(source);
  std::vector<Question> questions;
  for (size_t unit : results.unitsWithFindings()) {
    if (fixing.withholds(plan.chunkOf(unit).span.begin))
      continue;
    const auto &[slot, origins] = results.placements()[unit];
    Request request{.task = Task::Fix,
                    .rules = policy.analyzed(),
                    .fixed = fixing.fixed,
                    .unsafelyFixed =
                        fixing.unsafeFixes ? fixing.fixed : RuleSet()};
    bool hasFix = false;
    for (const Finding &inUnit : slot->response.findings) {
      Finding finding = inFile(inUnit, origins);
      // A test's expected errors are not to be repaired.
      if (expectations.announce(finding))
        std::erase_if(request.unsafelyFixed, [](const std::string &rule) {
          return rule != "legacy-syntax";
        });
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

void Document::gatherFixes(const std::shared_ptr<Fixing> &fixing) {
  queries.ask(questionsToFix(*fixing), [=, this](std::optional<Response> sum) {
    if (!sum)
      return fixing->done(std::nullopt);
    std::vector<Note> withheld = std::move(fixing->result.withheld);
    fixing->result = merge(*sum, fixing->removals);
    // The chunks that are left have passed the check already.
    if (withheld.empty())
      return checkFixes(fixing);
    fixing->result.withheld = std::move(withheld);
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
static Question questionOfErrors(const Chunk &chunk, std::string text,
                                 size_t offset) {
  Question question{requestForErrors(Unit::whole(std::move(text)))};
  question.request.unit.isExcerpt = !chunk.dump.empty();
  size_t size = question.request.unit.text.size();
  question.origins.append(size, {offset, offset + size}, /*isCopy=*/true);
  return question;
}

void Document::checkFixes(const std::shared_ptr<Fixing> &fixing) {
  std::vector<Question> questions;
  // Wraps around for a deletion, and back again when added.
  size_t growth = 0;
  for (const auto &[chunk, edits] : editsByChunk(plan, fixing->result.edits)) {
    Span span{std::min(chunk->span.begin, edits.front().span.begin),
              std::max(chunk->span.end, edits.back().span.end)};
    std::string fixed = applyEdits(text(), span, edits);
    size_t offset = span.begin + growth;
    growth += fixed.size() - span.size();
    questions.push_back(questionOfErrors(*chunk, std::move(fixed), offset));
  }
  queries.ask(std::move(questions), [=, this](std::optional<Response> sum) {
    if (!sum)
      return fixing->done(std::nullopt);
    // Old syntax anywhere in a chunk excuses some errors that its units have.
    std::vector<Finding> ofUnits;
    for (size_t unit : results.unitsWithFindings()) {
      const auto &[slot, origins] = results.placements()[unit];
      for (const Finding &finding : slot->response.findings)
        if (isRefusal(finding) && !finding.needsConfirmation &&
            finding.rule != "syntax")
          ofUnits.push_back(inFile(finding, origins));
    }
    withholdHarmfulFixes(fixing, newErrors(ofUnits, fixing->result.edits,
                                           std::move(sum->findings)));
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
  std::vector<Question> questions;
  for (const Finding &error : errors)
    if (const Chunk *chunk = locate(error).second; asked.insert(chunk).second)
      questions.push_back(questionOfErrors(
          *chunk, std::string(chunk->span.of(text())), chunk->span.begin));
  queries.ask(std::move(questions), [=, this](std::optional<Response> sum) {
    if (!sum)
      return fixing->done(std::nullopt);
    std::vector<Finding> caused =
        newErrors(sum->findings, fixing->result.edits, errors);
    if (caused.empty())
      return fixing->done(std::move(fixing->result));
    std::ranges::sort(caused, {}, &Finding::span);
    for (const Finding &error : caused) {
      auto [place, chunk] = locate(error);
      if (llvm::is_contained(fixing->withheldChunks, chunk->span))
        continue;
      fixing->withheldChunks.push_back(chunk->span);
      fixing->result.withheld.push_back({error.message, place});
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
      if (suppression.isFileWide)
        fixed.erase(std::string(name.of(text())));
  auto fixing = std::make_shared<Fixing>(
      Fixing{std::move(fixed), unsafeFixes, std::move(done)});
  analyze(Depth::Rewrites, [=, this](const auto &analyzed) {
    if (!analyzed)
      return fixing->done(std::nullopt);
    for (const Finding &finding : *analyzed)
      if (finding.rule == "unused-ignore" &&
          fixing->fixed.contains(finding.rule) && !finding.fixes.empty())
        llvm::append_range(fixing->removals, finding.fixes.front().edits);
    gatherFixes(fixing);
  });
}

} // namespace slicewise
