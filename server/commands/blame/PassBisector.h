// Finds the pass that breaks a function, given its versions in the order of a
// log. Each new version is checked statically, then run against the version
// before it, and the first with a new fault or another result names the pass.
// If two neighbours cannot be compared, later versions are compared with the
// last one before the gap. Once a run proves slow, the search bisects: it
// compares the last good version with the furthest one that passes the static
// check, skips all changes between them if they agree, and otherwise halves the
// distance. A fault that a later pass undoes can then go unseen.
//
// For example, let v0 be good, and v6 the first wrong version of v1 to v8:
//
//   v0 and v8 differ, v0 and v4 agree     v4 is good
//   v4 and v8 differ, v4 and v6 differ,
//   v4 and v5 agree                       v5 is good
//   v5 and v6 differ                      the pass that made v6 is blamed
//
// The search is the pure function `nextBisectionStep`. `BisectionDriver` gets
// it the answers that it needs, and `BisectionVerdict` words its judgements.

#pragma once

#include "api/RunRequests.h"
#include "text/passlog/History.h"

#include <deque>
#include <map>
#include <ranges>
#include <variant>

namespace slicewise::commands {

/// What the static check found in one version of a function and its kernels.
struct StaticResult {
  bool isClean() const { return !fault && whyUnread.empty(); }

  /// The most severe fault, if there is one. Its offsets are in the dump.
  std::optional<Finding> fault;
  std::string whyUnread;
  /// The number of slices that are proved neither in nor out of bounds.
  size_t unprovedCount = 0;
};

/// A change of a function, with the pass that made it.
struct PassChange {
  size_t stage() const { return change.after.stage; }

  text::FunctionChange change;
  std::string pass;
  /// If no one pass can be blamed for the change, this says why.
  std::string whyUnnamed;
  /// The result for the new version. It is unset until a worker has answered.
  std::optional<StaticResult> check;
};

using PendingChanges =
    std::ranges::subrange<std::deque<PassChange>::const_iterator>;

/// Identifies a comparison.
struct ComparedVersions {
  /// The fingerprints of the versions.
  struct Key {
    auto operator<=>(const Key &) const = default;

    std::uint64_t before;
    std::uint64_t after;
    std::uint64_t first;
    bool spansChanges;
  };

  Key key() const {
    return {before->fingerprint, after->fingerprint,
            first ? first->fingerprint : 0, spansChanges};
  }

  const text::FunctionVersion *before = nullptr;
  const text::FunctionVersion *after = nullptr;
  /// If this is set, only inputs on which it is defined can show a difference.
  std::shared_ptr<const text::FunctionVersion> first;
  /// A bisection only asks whether the ends of several changes agree, so a
  /// difference between them need not be confirmed.
  bool spansChanges = false;
};

using KnownComparisons =
    std::map<ComparedVersions::Key, api::FunctionComparison>;

/// Returns the result of a comparison, or null if that is not known.
using ComparisonLookup = llvm::function_ref<const api::FunctionComparison *(
    const ComparedVersions &)>;

const api::FunctionComparison *findComparison(const KnownComparisons &known,
                                              const ComparedVersions &versions);

/// All that the search needs to know about the changes that are settled. It
/// holds at most two versions, so that the dumps of the others can be freed.
struct BisectionState {
  /// How long the function's runs take. A slow function stays slow.
  enum class Pace : std::uint8_t { Unknown, Quick, Slow };

  /// Returns whether each pending change is likely to be compared on its own.
  bool comparesEachChange() const {
    return pace == Pace::Quick && overrunCount == 0;
  }

  /// Returns whether the next comparison may span several changes.
  bool bisects() const {
    return pace == Pace::Slow && !beforeGap && wasClean && overrunCount == 0;
  }

  /// These two describe the version before the first pending change.
  bool wasClean = true;
  size_t unprovedCount = 0;
  /// The first version that can run. Passes may rely on what it leaves
  /// undefined.
  std::shared_ptr<const text::FunctionVersion> firstRunnable;
  /// The version just before the current run of stages that could not be
  /// compared. It is null outside such a run.
  std::shared_ptr<const text::FunctionVersion> beforeGap;
  /// Whether there are unjudged stages that no later comparison can span.
  bool hasLastingGap = false;
  Pace pace = Pace::Unknown;
  /// The number of comparisons that have exceeded the budget.
  size_t overrunCount = 0;
  /// A stack of the numbers of pending changes that the next comparisons should
  /// span. The smallest is on top.
  std::vector<size_t> spans;
};

/// Settles the first pending changes. It is about the last of them.
struct Judgement {
  /// The function's first version passes the static check.
  struct Baseline {};
  struct Agrees {
    const api::FunctionComparison *comparison;
    /// Whether the changes in between were run, and differ once lowered.
    bool doubtsLowering = false;
  };
  struct NotJudged {
    std::string reason;
    bool hasUnsupportedOp = false;
  };
  /// A private function differs, which counts only if a caller does too.
  struct DiffersPrivately {
    const api::FunctionComparison *comparison;
  };
  struct Differs {
    const api::FunctionComparison *comparison;
  };
  /// The version differs from the last one before a gap.
  struct DiffersAcrossGap {
    const api::FunctionComparison *comparison;
    std::shared_ptr<const text::FunctionVersion> beforeGap;
    NotJudged lastOfGap;
  };
  /// The version has an error or a proven fault.
  struct HasFault {
    Finding fault;
    /// A reason to doubt that the fault is new, or empty.
    std::string caveat;
  };
  using Kind = std::variant<Baseline, Agrees, NotJudged, DiffersPrivately,
                            Differs, DiffersAcrossGap, HasFault>;

  Kind kind;
  /// This is more than 1 only if the ends of several changes agree.
  size_t changeCount = 1;
  /// The state for the changes that remain.
  BisectionState next;
};

struct NeedsCheck {
  /// The index of a pending change.
  size_t index = 0;
};

struct NeedsComparison {
  ComparedVersions versions;
};

using BisectionStep = std::variant<NeedsCheck, NeedsComparison, Judgement>;

/// Judges the first of the `pending` changes, of which there must be at least
/// one, or says which answer is missing for that. A judgement does not depend
/// on the order in which answers arrive. The result points into the arguments.
BisectionStep nextBisectionStep(const BisectionState &state,
                                PendingChanges pending,
                                ComparisonLookup resultOf, double budget);

} // namespace slicewise::commands
