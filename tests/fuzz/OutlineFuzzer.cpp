// Tokens, brackets, outline, units, comments and names; and after an edit, the
// tree and the plan must be those of a fresh read.

#include "../tools/Trees.h"
#include "Fuzzer.h"

#include "diagnostics/Suppressions.h"
#include "ide/Completion.h"
#include "ide/DocumentSymbols.h"
#include "text/lit/checks/Announcements.h"
#include "text/lit/checks/Misspellings.h"
#include "text/lit/checks/Variables.h"
#include "text/syntax/Nesting.h"
#include "text/units/AffectedStatements.h"
#include "text/units/BackwardSlice.h"
#include "text/units/RenameUnit.h"

using namespace slicewise;
using namespace slicewise::ide;
using namespace slicewise::text;

static void readComments(const SourceText &source, Span place) {
  Finding finding{RuleId::Syntax, Severity::Error, "", place, place};
  LitTest test(source);
  isExpectedError(test, finding);
  findDeadDirectives(test);
  findDeadExpectations(test);
  variableAt(test, place.begin);
  Suppressions suppressions(source);
  suppressions.namesCovering(finding);
  applyEdits(source.text(), {suppressions.editToIgnore(finding)});
  for (const Suppression &comment : suppressions.all())
    applyEdits(source.text(),
               {suppressions.editToRemove(comment, comment.rules)});
}

static void readNames(const SyntaxTree &syntax, size_t cursor) {
  Resolver resolver(syntax);
  documentSymbolsIn(resolver);
  require(completionsAt(resolver, cursor).typed.end <= cursor);
  size_t name = resolver.nameAt(cursor);
  size_t definition = resolver.definitionOf(name);
  if (definition == Resolver::none)
    return;
  require(llvm::is_contained(resolver.occurrencesOf(definition), name));
  std::optional<Rename> rename =
      llvm::expectedToOptional(planRename(resolver, definition, "fresh"));
  if (rename && !rename->edits.empty()) {
    auto [unit, edits] = buildRenameUnit(resolver, *rename);
    unit.edited(edits);
  }
}

static void abridge(const SyntaxTree &syntax, const UnitPlan &plan,
                    Span written) {
  size_t unit = plan.size() > 0 ? plan.unitAt(written.begin) : UnitPlan::none;
  if (unit == UnitPlan::none || !plan.functionOf(unit))
    return;
  Resolver resolver(syntax);
  size_t function = resolver.tree.nodeAt(
      syntax.tokens.indexAt(plan.functionOf(unit)->span.begin));
  std::optional<std::set<size_t>> affected =
      affectedStatements(resolver, function, {{written}, {}}, {});
  if (!affected || affected->empty())
    return;
  BackwardSlice slice =
      backwardSliceOf(resolver, plan.chunkOf(unit), function, *affected, {});
  plan.build(syntax.tokens.text(), unit, {}, &slice.abridgement);
}

/// `before$old$new$after` is a text and an edit of it.
void fuzz(std::string_view input) {
  auto [before, rest] = llvm::StringRef(input).split('$');
  auto [old, moreRest] = rest.split('$');
  auto [inserted, after] = moreRest.split('$');
  SourceText source((before + old + after).str());
  FollowedPlan plan(source);
  source.apply({{before.size(), before.size() + old.size()}, inserted.str()});
  Span written{before.size(), before.size() + inserted.size()};

  SourceText fresh{std::string(source.text())};
  require(source.lines().lineCount() == fresh.lines().lineCount() &&
          source.suppressionMarks() == fresh.suppressionMarks() &&
          differenceOf(source.tree(), fresh.tree()).empty());
  require(plan.follow());

  abridge(source.tree(), plan.plan, written);
  readComments(source, written);
  findTooDeep(source.tree());
  readNames(source.tree(), before.size());
}
