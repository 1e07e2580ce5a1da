#pragma once

#include "engine/Confirmations.h"
#include "engine/Policy.h"
#include "engine/Queries.h"
#include "engine/UnitResults.h"
#include "text/UnitPlan.h"

namespace slicewise {

struct FixResult {
  /// Sorted.
  std::vector<Edit> edits;
  size_t fixCount = 0;
  /// For each chunk that is left as it is, the first error that its fixes would
  /// have caused, at the place in the text that it goes back to.
  std::vector<Note> withheld;
};

/// A text and what is known of it. When the text changes, only the units whose
/// own text changed are analyzed again.
///
/// A callback runs exactly once: at once, inside Engine::wait, or with nothing
/// when the text or the policy changes or the document goes. It must not
/// destroy the document.
class Document {
public:
  Document(Engine &engine, Policy policy);
  ~Document();

  const std::string &text() const { return source.text(); }
  const IndexedText &indexedText() const { return source; }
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
  void findRefactorings(Span cursor, Callback<std::vector<Finding>> done);

  /// The steps and edits of canonicalizing the statements that start in
  /// `place`, or else the one around it. Findings are what could not be
  /// analyzed.
  void preview(Span place, Callback<Response> done);
  /// Has the unit at the cursor answer a hover or a completion.
  void inspect(Task task, Span cursor, Callback<Response> done) {
    queries.ask(questionsAt(cursor, {.task = task}), std::move(done));
  }
  /// The op names that complete what has been typed.
  void listOps(Span typed, Callback<Response> done);
  /// Stops the work on all of these but `analyze`.
  void abandonQueries() { queries.abandon(); }

  /// The function with a body at `offset`, or null. Good until the next edit.
  const OutlineItem *functionAt(size_t offset) {
    upToDate();
    return plan.functionAt(offset);
  }

private:
  UnitResults &upToDate();
  bool isWorthALook(UnitPlan::Passage touched);
  void answerWaiters();
  void abandonCallbacks();
  bool hasReached(Depth depth);
  std::vector<Finding> findings();
  std::vector<size_t> unitsAt(Span place);
  Question questionFor(size_t unit, Request request) const;
  std::vector<Question> questionsAt(Span place, const Request &request);
  struct Fixing;
  std::vector<Question> questionsToFix(const Fixing &fixing) const;
  void gatherFixes(const std::shared_ptr<Fixing> &fixing);
  void checkFixes(const std::shared_ptr<Fixing> &fixing);
  void withholdHarmfulFixes(const std::shared_ptr<Fixing> &fixing,
                            const std::vector<Finding> &errors);

  Engine &engine;
  Policy policy;
  IndexedText source;
  /// What `plan` and `results` do not know of yet.
  std::optional<Splice> unseenChange;
  UnitPlan plan{""};
  UnitResults results;
  Confirmations confirmations;
  Queries queries;
  /// What the last edit touched, if that is worth a look of its own.
  std::optional<UnitPlan::Passage> passage;
  std::vector<Finding> errorsOfPassage;
  /// The unit being edited, if it had no old syntax when it was last read.
  std::optional<size_t> modernUnit;
  struct Waiter {
    Depth depth;
    Callback<std::vector<Finding>> done;
    bool takesPassage = false;
  };
  std::vector<Waiter> waiters;
};

} // namespace slicewise
