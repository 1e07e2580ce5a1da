// Schedules the analysis of a document in the order that an editor needs.

#include "document/Document.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::document {

using namespace api;
using namespace workers;

using Slot = UnitResults::Slot;

bool Document::hasFirstErrors() {
  size_t unread = results.countBelow(Depth::Errors);
  return unread == 0
             ? hasReached(Depth::Errors)
             : unread == statements.countCovered() + opening.countCovered();
}

/// Whether every finding of the earlier text has either been moved to its new
/// position or been recomputed.
bool Document::canShowAll() {
  if (plan.size() == 0)
    return true;
  return llvm::all_of(carried.rewritten(), [&](Span span) {
    return llvm::all_of(unitsAt(span), [&](size_t unit) {
      return results.placements()[unit].slot->reached == Depth::Rewrites;
    });
  });
}

void Document::awaitFirstErrors(Callback<std::vector<Finding>> done) {
  await(
      [this] {
        return hasFirstErrors() &&
               (carried.rewritten().empty() ||
                (results.haveEditedReached(Depth::Rewrites) && canShowAll()) ||
                hasReached(Depth::Rewrites));
      },
      std::move(done));
}

void Document::analyzeInSteps(Display show) {
  upToDate();
  isScheduled = true;
  auto shownCount = std::make_shared<std::optional<size_t>>();
  auto step = [&](std::function<bool()> isDue,
                  const std::function<void()> &goOn) {
    when(std::move(isDue), [=, this](const Outcome<std::monostate> &isCurrent) {
      if (!isCurrent)
        return;
      if (canShowAll() &&
          std::exchange(*shownCount, resultCount) != resultCount)
        show(findings(), !results.haveEditedReached(Depth::Rewrites));
      goOn();
    });
  };

  statements.start(tree(), plan, policy);
  opening.start(tree(), plan, results, policy);
  results.request(
      Depth::Errors, [&](const Slot &slot) -> std::optional<Priority> {
        if (statements.takesCareOf(slot))
          return std::nullopt;
        if (slot.unit.isLong())
          return Priority::Request;
        return slot.isEdited ? Priority::Edit : Priority::ErrorCheck;
      });
  // Analyzing a whole function would take a core away from the faster check of
  // its edited statements, so it waits for that.
  when([this] { return !statements.isChecking(); },
       [this](const Outcome<std::monostate> &isCurrent) {
         if (isCurrent)
           start(Depth::Errors);
       });
  // The proofs wait for the check for errors, so that they can reuse its parse.
  step([this] { return hasFirstErrors(); },
       [this] {
         results.request(Depth::Rewrites, [](const Slot &slot) {
           return slot.isEdited && !slot.unit.isLong()
                      ? std::optional(Priority::Edit)
                      : std::nullopt;
         });
       });
  step(
      [this] {
        return results.haveEditedReached(Depth::Rewrites) && hasFirstErrors();
      },
      [] {});
  step([this] { return hasReached(Depth::Errors); },
       [this] {
         start(Depth::Rewrites);
         // Building the tables of names would otherwise delay the first edit in
         // a long function.
         if (results.hasLongUnit())
           tree().names.prepare();
       });
  step([this] { return hasReached(Depth::Rewrites); }, [] {});
}

} // namespace slicewise::document
