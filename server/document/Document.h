#pragma once

#include "document/Confirmations.h"
#include "document/Diagnoses.h"
#include "document/OpeningChecks.h"
#include "document/Policy.h"
#include "document/Queries.h"
#include "document/StatementChecks.h"
#include "document/UnitResults.h"
#include "text/units/UnitPlan.h"

namespace slicewise::document {

struct FixResult {
  /// The edits are sorted by position.
  std::vector<Edit> edits;
  size_t fixCount = 0;
  /// Each note says where fixes were left out, and why.
  std::vector<Note> withheld;
};

/// A text and its analysis results. After an edit, only the units whose text or
/// callee summaries changed are analyzed again.
///
/// A callback runs exactly once: immediately, inside Engine::wait, or with an
/// error when the text or the policy changes or the document is destroyed. It
/// must not destroy the document.
class Document {
public:
  Document(workers::Engine &engine, Policy policy,
           api::Detail detail = api::Detail::Coverage);
  ~Document();

  std::string_view text() const { return source.text(); }
  const text::SourceText &sourceText() const { return source; }
  /// The tree is valid until the next edit.
  const text::SyntaxTree &tree() const { return source.tree(); }
  /// The result is valid until the next edit.
  const text::LitTest &litTest() const {
    return lazyTest ? *lazyTest : lazyTest.emplace(source);
  }
  void setText(std::string newText) {
    edit({{0, text().size()}, std::move(newText)});
  }
  /// Applies an edit, and returns the part of it that has changed the text.
  /// This is cheap, since the units are updated only when they are next needed.
  Splice edit(Edit change);
  /// Returns whether the policy differs from the previous one.
  bool setPolicy(Policy newPolicy);
  const RuleSet &reportedRules() const { return policy.reported; }
  const Toolchain &toolchain() const { return policy.toolchain; }
  /// Sets the result of the project's own `*-opt`. Without one, the built-in
  /// MLIR decides what is an error.
  void setVerifierResult(std::optional<VerifierResult> newVerifierResult) {
    lastVerifierResult = std::move(newVerifierResult);
    ++resultCount;
  }
  const std::optional<VerifierResult> &verifierResult() const {
    return lastVerifierResult;
  }

  /// Passes the findings to `done`, in text order, once every unit has reached
  /// `depth`.
  void analyze(Depth depth, api::Callback<std::vector<Finding>> done);

  /// Receives all findings known so far. `moreFollowsSoon` means that the
  /// proofs and hints for the edited units are still being computed.
  using Display =
      std::function<void(std::vector<Finding>, bool moreFollowsSoon)>;
  /// Analyzes the current text in the order that an editor needs: what was
  /// edited, all errors, and then the rest. Until its statement has a new
  /// result, a finding of the earlier text is still shown.
  void analyzeInSteps(Display show);
  /// Passes the findings to `done` once the first of those steps has finished.
  void awaitFirstErrors(api::Callback<std::vector<Finding>> done);
  /// Returns how many units have not reached `depth`. Each pending check of a
  /// whole chunk counts as one more.
  size_t unitsBelow(Depth depth);
  /// Returns the verdicts on the slice ops at `place`. Only units that have
  /// reached `Depth::Proofs` have any, and the edited statements of a long
  /// function.
  std::vector<SliceVerdict> verdictsAt(Span place);
  /// Runs `done` once the units at `place` have their verdicts, or sooner if an
  /// edited statement there has one.
  void awaitVerdicts(Span place, api::Callback<std::monostate> done);
  /// Computes the edits that fix all findings of the rules in `fixed`. Each
  /// changed chunk is checked as a whole, and its fixes are withheld if they
  /// would add an error.
  void fix(RuleSet fixed, bool unsafeFixes, api::Callback<FixResult> done);
  /// Finds the rewrites that MLIR's canonicalizer and the disabled hint rules
  /// offer at the cursor.
  void findRefactorings(Span cursor, bool wantsEdits,
                        api::Callback<std::vector<Finding>> done);
  /// Fills in the edits of the fixes of `findings`, which must be for the
  /// current text. A fix is dropped if it cannot be written into the text.
  void buildEdits(std::vector<Finding> findings,
                  api::Callback<std::vector<Finding>> done);

  /// Computes the steps and edits of canonicalizing the statements that start
  /// in `place`, or else the one around it. The result's findings say what was
  /// left out. `show` gets each step as soon as those before it are known.
  void preview(Span place, api::Callback<api::PreviewResult> done,
               const std::function<void(const api::PreviewStep &)> &show = {});
  /// Sends a hover or completion request for the unit at the cursor.
  template <typename Typed>
  void askAt(Span cursor, api::Callback<typename Typed::Result> done);
  /// Sends a request whose result holds no offsets. It fails if the text
  /// changes first.
  template <typename Typed>
  void ask(Typed request, api::Callback<typename Typed::Result> done) {
    using Results = std::vector<typename Typed::Result>;
    queries.ask<Typed>(
        {{std::move(request)}},
        api::converting<Results>(std::move(done), [](Results all) {
          return std::move(all.front());
        }));
  }
  /// Cancels the pending requests to workers, but not the analysis itself.
  void abandonQueries() { queries.abandon(); }

  /// Returns the function definition that contains `offset`, or null. The
  /// pointer is valid until the next edit.
  const text::OutlineItem *functionAt(size_t offset) {
    upToDate();
    return plan.functionAt(offset);
  }

private:
  /// Returns the text that MLIR parses, in which the prefixes of log lines are
  /// masked.
  std::string_view code() const { return tree().tokens.text(); }
  UnitResults &upToDate();
  void carryFindings(llvm::ArrayRef<size_t> sources);
  void dropSettledFindings();
  void start(Depth depth);
  /// Runs `done` as soon as `isDue` holds. If several callbacks are due, the
  /// oldest runs first.
  void when(std::function<bool()> isDue, api::Callback<std::monostate> done);
  void await(std::function<bool()> isDue,
             api::Callback<std::vector<Finding>> done);
  void noteResult();
  bool hasFirstErrors();
  bool canShowAll();
  void answerWaiters();
  void abandonCallbacks();
  bool hasReached(Depth depth);
  std::vector<Finding> findings();
  std::vector<size_t> unitsAt(Span place);
  template <typename Typed>
  UnitRequest<Typed> requestFor(size_t unit, Typed request) const {
    // These requests rewrite whole lines, so large constants must not be
    // elided.
    if constexpr (requires(typename Typed::Result result) { result.edits; }) {
      text::PlacedUnit verbatim = plan.build(code(), unit);
      request.unit = std::move(verbatim.unit);
      return {std::move(request), std::move(verbatim.origins)};
    }
    const auto &[slot, origins] = results.placements()[unit];
    request.unit = slot->unit;
    if constexpr (std::is_base_of_v<api::Analysis, Typed>) {
      request.crashSites = slot->result.crashSites;
      request.callees = slot->links.callees;
    }
    return {std::move(request), origins, slot->hash.first};
  }
  template <typename Typed>
  std::vector<UnitRequest<Typed>> requestsAt(Span place, const Typed &request);
  void findActions(Span cursor, const api::ActionsRequest &request,
                   api::Callback<std::vector<Finding>> done);
  struct FixAllState;
  std::vector<UnitRequest<api::FixAllRequest>>
  requestsToFix(const FixAllState &fixing) const;
  void gatherFixes(const std::shared_ptr<FixAllState> &fixing);
  void checkFixes(const std::shared_ptr<FixAllState> &fixing);
  void withholdHarmfulFixes(const std::shared_ptr<FixAllState> &fixing,
                            const std::vector<Finding> &errors);

  workers::Engine &engine;
  Policy policy;
  std::optional<VerifierResult> lastVerifierResult;
  text::SourceText source;
  mutable std::optional<text::LitTest> lazyTest;
  text::UnitPlan plan;
  /// Whether the rules have changed, which invalidates every unit's results.
  bool areRulesOutdated = true;
  UnitResults results;
  Confirmations confirmations;
  Diagnoses diagnoses;
  Queries queries;
  /// The edits made since the plan was last updated.
  std::vector<Splice> edits;
  CarriedFindings carried;
  StatementChecks statements;
  OpeningChecks opening;
  /// Whether `analyzeInSteps` is running for this text and will request every
  /// depth.
  bool isScheduled = false;
  size_t resultCount = 0;
  struct Waiter {
    std::function<bool()> isDue;
    api::Callback<std::monostate> done;
  };
  std::vector<Waiter> waiters;
};

} // namespace slicewise::document
