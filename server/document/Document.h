#pragma once

#include "document/Confirmations.h"
#include "document/Policy.h"
#include "document/Queries.h"
#include "document/UnitResults.h"
#include "units/UnitPlan.h"

namespace slicewise {

struct FixResult {
  /// Sorted.
  std::vector<Edit> edits;
  size_t fixCount = 0;
  /// Where fixes were left out, and why.
  std::vector<Note> withheld;
};

/// A text and what is known of it. When the text changes, only the units whose
/// own text changed are analyzed again.
///
/// A callback runs exactly once: at once, inside Engine::wait, or with an error
/// when the text or the policy changes or the document goes. It must not
/// destroy the document.
class Document {
public:
  Document(Engine &engine, Policy policy, Detail detail = Detail::Coverage);
  ~Document();

  const std::string &text() const { return source.text(); }
  const SourceText &sourceText() const { return source; }
  /// Good until the next edit.
  const SyntaxTree &tree() const { return source.tree(); }
  void setText(std::string newText) {
    edit({{0, text().size()}, std::move(newText)});
  }
  /// Cheap: the units are brought up to date when they are next needed.
  void edit(Edit change);
  /// Returns whether it is another than before.
  bool setPolicy(Policy newPolicy);
  const RuleSet &reportedRules() const { return policy.reported; }

  /// The findings in the order of the text, once every unit has reached
  /// `depth`.
  void analyze(Depth depth, Callback<std::vector<Finding>> done) {
    start(depth);
    await(depth, std::move(done));
  }
  /// The two halves of `analyze`. Of callbacks that are due, the oldest runs
  /// first.
  void start(Depth depth) { upToDate().request(depth); }
  void await(Depth depth, Callback<std::vector<Finding>> done);
  /// Like `await` for errors. But after an edit in a long function, it calls
  /// back as soon as the edited statements show an error on their own.
  void awaitFirstErrors(Callback<std::vector<Finding>> done);
  /// A chunk that has to be read whole counts as one.
  size_t unitsBelow(Depth depth);
  /// Of the slices at `place` whose units have reached `Depth::Proofs`.
  std::vector<SliceVerdict> verdictsAt(Span place);
  /// Each chunk that the fixes change is read whole, and keeps its text if it
  /// would gain an error.
  void fix(RuleSet fixed, bool unsafeFixes, Callback<FixResult> done);
  /// What the hints that are not selected, and MLIR's canonicalizer, would do
  /// at the cursor.
  void findRefactorings(Span cursor, bool wantsEdits,
                        Callback<std::vector<Finding>> done);
  /// Gives these findings of the current text again, with the edits of their
  /// fixes. A fix is dropped if it cannot be written into the text.
  void buildEdits(std::vector<Finding> findings,
                  Callback<std::vector<Finding>> done);

  /// The steps and edits of canonicalizing the statements that start in
  /// `place`, or else the one around it. Findings are what could not be
  /// analyzed.
  void preview(Span place, Callback<PreviewResult> done);
  /// Has the unit at the cursor answer a hover or a completion.
  template <typename Typed>
  void askAt(Span cursor, Callback<typename Typed::Result> done);
  /// Any request whose result holds no offsets, and is of use only for the
  /// current text.
  template <typename Typed>
  void ask(Typed request, Callback<typename Typed::Result> done) {
    using Results = std::vector<typename Typed::Result>;
    queries.ask<Typed>({{std::move(request)}},
                       converting<Results>(std::move(done), [](Results all) {
                         return std::move(all.front());
                       }));
  }
  /// Stops the work on all of these but `analyze`.
  void abandonQueries() { queries.abandon(); }

  /// The function with a body at `offset`, or null. Good until the next edit.
  const OutlineItem *functionAt(size_t offset) {
    upToDate();
    return plan.functionAt(offset);
  }

private:
  UnitResults &upToDate();
  void noteEdit(size_t unit, Span changed);
  void answerWaiters();
  void abandonCallbacks();
  bool hasReached(Depth depth);
  std::vector<Finding> findings();
  std::vector<size_t> unitsAt(Span place);
  template <typename Typed>
  UnitRequest<Typed> requestFor(size_t unit, Typed request) const {
    // These write whole lines again, so they need the constants in them.
    if constexpr (requires(typename Typed::Result result) { result.edits; }) {
      PlacedUnit verbatim = plan.build(text(), unit);
      request.unit = std::move(verbatim.unit);
      return {std::move(request), std::move(verbatim.origins)};
    }
    const auto &[slot, origins] = results.placements()[unit];
    request.unit = slot->unit;
    if constexpr (std::is_base_of_v<Analysis, Typed>)
      request.crashSites = slot->result.crashSites;
    return {std::move(request), origins, slot->hash.first};
  }
  template <typename Typed>
  std::vector<UnitRequest<Typed>> requestsAt(Span place, const Typed &request);
  void findActions(Span cursor, const ActionsRequest &request,
                   Callback<std::vector<Finding>> done);
  struct Fixing;
  std::vector<UnitRequest<FixAllRequest>>
  requestsToFix(const Fixing &fixing) const;
  void gatherFixes(const std::shared_ptr<Fixing> &fixing);
  void checkFixes(const std::shared_ptr<Fixing> &fixing);
  void withholdHarmfulFixes(const std::shared_ptr<Fixing> &fixing,
                            const std::vector<Finding> &errors);

  Engine &engine;
  Policy policy;
  SourceText source;
  UnitPlan plan;
  /// The results are for other rules, whatever the text has been through.
  bool isPlanOutdated = true;
  UnitResults results;
  Confirmations confirmations;
  Queries queries;
  /// The statements that the last edit touched, if they are to be checked
  /// first.
  std::optional<PlacedUnit> editedStatements;
  std::vector<Finding> earlyErrors;
  /// The unit being edited, if it had no old syntax when it was last read.
  std::optional<size_t> modernUnit;
  struct Waiter {
    Depth depth;
    Callback<std::vector<Finding>> done;
    bool takesEarlyErrors = false;
  };
  std::vector<Waiter> waiters;
};

} // namespace slicewise
