// Fixing all of a document.

#include "engine/Document.h"
#include "text/Expectations.h"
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
  analyze(Depth::Rewrites,
          [=, this, done = std::move(done)](const auto &analyzed) {
            if (!analyzed)
              return done(std::nullopt);
            // No unit knows that a suppression is unused.
            std::vector<Edit> removals;
            for (const Finding &finding : *analyzed)
              if (finding.rule == "unused-ignore" &&
                  fixed.contains(finding.rule) && !finding.fixes.empty())
                llvm::append_range(removals, finding.fixes.front().edits);
            queries.ask(questionsToFix(fixed, unsafeFixes),
                        [done, removals](std::optional<Response> sum) {
                          done(sum ? std::optional(merge(*sum, removals))
                                   : std::nullopt);
                        });
          });
}

} // namespace slicewise
