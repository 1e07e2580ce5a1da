// Tokens, brackets, outline, units, comments and names; and an edit that the
// plan absorbs must give the units of a fresh one.

#include "Fuzzer.h"

#include "navigation/Completion.h"
#include "text/Expectations.h"
#include "text/Nesting.h"
#include "text/Suppressions.h"
#include "text/UnitPlan.h"

using namespace slicewise;

static void readComments(const IndexedText &source, Span place) {
  Finding finding{"syntax", Severity::Error, "", place, place};
  Expectations(source).announce(finding);
  Suppressions suppressions(source);
  suppressions.namesCovering(finding);
  applyEdits(source.text(), {suppressions.editToIgnore(finding)});
  for (const Suppression &comment : suppressions.all())
    applyEdits(source.text(),
               {suppressions.editToRemove(comment, comment.rules)});
}

/// `before$old$new$after` is a text and an edit of it.
void fuzz(std::string_view input) {
  auto [before, rest] = llvm::StringRef(input).split('$');
  auto [old, moreRest] = rest.split('$');
  auto [inserted, after] = moreRest.split('$');
  IndexedText source((before + old + after).str());
  UnitPlan plan(source.text());
  Splice change = source.apply(
      {{before.size(), before.size() + old.size()}, inserted.str()});
  const std::string &text = source.text();

  IndexedText freshSource(text);
  require(source.lines().lineCount() == freshSource.lines().lineCount() &&
          source.suppressionMarks() == freshSource.suppressionMarks());
  UnitPlan fresh(text);
  std::optional<UnitPlan::Passage> passage = plan.absorb(text, change);
  require(!passage || plan.size() == fresh.size());
  if (passage)
    plan.build(text, *passage);
  for (size_t unit = 0; unit < fresh.size(); ++unit) {
    Unit expected = fresh.build(text, unit).unit;
    require(!passage || plan.build(text, unit).unit == expected);
  }

  readComments(source, change.written());
  Names names(text);
  findTooDeep(names.syntax);
  completionsAt(names, before.size());
}
