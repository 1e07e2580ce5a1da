#pragma once

#include "document/CarriedFindings.h"
#include "document/Policy.h"
#include "document/UnitResults.h"
#include "text/units/AffectedStatements.h"

#include <list>

namespace slicewise::document {

/// Whether a function with this result can be checked a few statements at a
/// time. Old syntax hides errors anywhere in a function, and code that crashed
/// a worker would do so again.
bool allowsStatementChecks(const api::CheckResult &result);

/// Gives fast feedback on an edit in a long function. It checks only the
/// affected statements, within their backward slice, and updates the carried
/// findings. These serve as the function's result until all of it has been
/// analyzed again.
class StatementChecks {
public:
  using Slot = UnitResults::Slot;

  /// `onResult` runs inside Engine::wait.
  StatementChecks(workers::Engine &engine, CarriedFindings &carried,
                  std::function<void()> onResult)
      : engine(engine), carried(carried), onResult(std::move(onResult)) {}
  StatementChecks(const StatementChecks &) = delete;
  StatementChecks &operator=(const StatementChecks &) = delete;

  /// Records that a function's unit is about to be replaced. Must be called
  /// before `follow`. `replaced` covers all edits, in offsets of the old text.
  void noteOutdated(const UnitResults::Placement &function, Span replaced);
  void follow(Splice edit);
  /// Cancels the running checks, which a change of the text has outdated.
  void abandon();
  /// Finds the functions in the new plan, and forgets those that have results.
  void relocate(const text::UnitPlan &plan, const UnitResults &results);
  void start(const text::SyntaxTree &syntax, const text::UnitPlan &plan,
             const Policy &policy);

  bool isChecking() const;
  /// Returns the abridged function in which the statement at the place was last
  /// checked, or null if there is none for this text.
  const text::PlacedUnit *unitThatChecks(Span place) const;
  /// Returns what that check has found out about the edited slices.
  std::vector<SliceVerdict> verdictsAt(Span place) const;
  /// Whether the slot's statements are being checked, or have been.
  bool takesCareOf(const Slot &slot) const;
  /// Returns how many slots have no result yet but have had all their edited
  /// statements checked.
  size_t countCovered() const;

private:
  struct Check;
  /// A long function whose findings are up to date except for `edited`.
  struct Function {
    bool isChecking() const;

    Span span;
    text::EditsSinceCheck edited;
    std::vector<Span> exits;
    size_t unit = 0;
    std::weak_ptr<Slot> slot;
    /// The last check of this text, if any. Resetting it cancels the check.
    std::shared_ptr<Check> latest;
  };

  bool start(Function &function, const text::Resolver &resolver,
             const text::UnitPlan &plan, const Policy &policy);
  bool hasCheckedAllEdits(const Slot &slot) const;
  void finish(Function &function, Check &check, api::CheckResult result);

  workers::Engine &engine;
  CarriedFindings &carried;
  std::function<void()> onResult;
  std::list<Function> functions;
};

} // namespace slicewise::document
