#include "commands/blame/Lookahead.h"

#include "llvm/ADT/STLExtras.h"

#include <queue>

namespace slicewise::commands {

using api::FunctionComparison;

namespace {

/// One way in which the bisection may go, if some comparisons end as guessed.
struct Course {
  bool operator<(const Course &other) const { return chance < other.chance; }

  double chance = 1;
  BisectionState state;
  PendingChanges pending;
  std::map<ComparedVersions::Key, const FunctionComparison *> guesses;
};

} // namespace

/// Returns a made-up result. It is slow, since only then does bisection follow.
static FunctionComparison guessedResult(Agreement agreement) {
  FunctionComparison result{.agreement = agreement, .canRunBefore = true};
  result.tally.longestRun =
      std::numeric_limits<decltype(result.tally.longestRun)>::max();
  return result;
}

/// Follows a course up to the next comparison that it needs. Returns nothing if
/// it first needs a check, or meets a change that does not agree.
static std::optional<ComparedVersions>
followCourse(Course &course, const KnownComparisons &known, double budget) {
  auto resultOf = [&](const ComparedVersions &versions) {
    auto guess = course.guesses.find(versions.key());
    return guess == course.guesses.end() ? findComparison(known, versions)
                                         : guess->second;
  };
  while (!course.pending.empty()) {
    BisectionStep step =
        nextBisectionStep(course.state, course.pending, resultOf, budget);
    if (const auto *needed = std::get_if<NeedsComparison>(&step))
      return needed->versions;
    auto *judgement = std::get_if<Judgement>(&step);
    if (!judgement ||
        !std::holds_alternative<Judgement::Agrees>(judgement->kind))
      break;
    course.state = std::move(judgement->next);
    course.pending.advance(static_cast<ptrdiff_t>(judgement->changeCount));
  }
  return std::nullopt;
}

/// A version that has differed once is likely to differ again.
static double chanceToAgree(const ComparedVersions &versions,
                            const Course &course,
                            const KnownComparisons &known) {
  auto hasDiffered = [&](const ComparedVersions::Key &key,
                         const FunctionComparison &result) {
    return key.after == versions.after->fingerprint &&
           result.agreement != Agreement::Agrees;
  };
  bool isSuspect = llvm::any_of(known,
                                [&](const auto &entry) {
                                  return hasDiffered(entry.first, entry.second);
                                }) ||
                   llvm::any_of(course.guesses, [&](const auto &entry) {
                     return hasDiffered(entry.first, *entry.second);
                   });
  return isSuspect ? 0.1 : 0.5;
}

std::vector<ComparedVersions> likelyComparisons(const BisectionState &state,
                                                PendingChanges pending,
                                                const KnownComparisons &known,
                                                double budget, size_t count) {
  const FunctionComparison agrees = guessedResult(Agreement::Agrees);
  const FunctionComparison differs = guessedResult(Agreement::Differs);
  std::priority_queue<Course> courses;
  courses.push({.state = state, .pending = std::move(pending)});
  std::vector<ComparedVersions> likely;
  while (!courses.empty() && likely.size() < count) {
    Course course = courses.top();
    courses.pop();
    std::optional<ComparedVersions> needed =
        followCourse(course, known, budget);
    if (!needed)
      continue;
    likely.push_back(*needed);
    double toAgree = chanceToAgree(*needed, course, known);
    for (auto [result, share] :
         {std::pair(&agrees, toAgree), std::pair(&differs, 1 - toAgree)}) {
      Course next = course;
      next.chance *= share;
      next.guesses[needed->key()] = result;
      courses.push(std::move(next));
    }
  }
  return likely;
}

} // namespace slicewise::commands
