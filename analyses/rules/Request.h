#pragma once

#include "text/Finding.h"
#include "text/Units.h"
#include "text/Verdict.h"

#include <atomic>
#include <set>

namespace slicewise {

/// How far an analysis goes. Each depth includes those before it.
enum class Depth : std::uint8_t {
  /// What MLIR's parser and verifiers reject.
  Errors,
  /// Faults that take a proof.
  Proofs,
  /// Dry runs: hints, and the fixes of all findings.
  Rewrites,
};

enum class Task : std::uint8_t {
  Check,
  /// The errors of a few statements that hold whatever the rest of their
  /// function is.
  CheckPassage,
  /// Apply fixes until none is left.
  Fix,
  /// The findings of the statement at the cursor, under every rule.
  Refactor,
  /// Canonicalize the statements at the cursor, step by step.
  Preview,
  /// The unit's text is bytecode, to be printed.
  Disassemble,
  /// The same with locations, so that the text can be saved again.
  DisassembleInFull,
  /// The unit's text is a whole file, to be written as bytecode.
  Assemble,
  Hover,
  /// The unit's text is the start of an op's name.
  CompleteOp,
  CompleteResultType,
  /// Only to learn of a failure.
  LoadDialects,
};

using RuleSet = std::set<std::string, std::less<>>;

struct Request {
  Task task = Task::Check;
  Unit unit;
  Depth depth = Depth::Rewrites;
  /// The rules to run.
  RuleSet rules;
  /// Those of them whose fixes `Task::Fix` applies.
  RuleSet fixed;
  /// Those of them whose unsafe fixes it applies too.
  RuleSet unsafelyFixed;
  Span cursor;
  /// Where MLIR's rewrites brought down an earlier attempt at this request.
  std::vector<std::uint64_t> crashSites;
};

/// One rewrite of MLIR's canonicalizer.
struct Step {
  enum class Outcome : std::uint8_t {
    /// Taken, and the meaning stays.
    Same,
    /// Taken, though the meaning could not be compared.
    Undecided,
    /// Not taken, because it goes wrong.
    Hazard,
    /// Not taken, because it cannot be written into the text.
    Skipped,
  };

  std::string pattern;
  /// What it does, or what goes wrong.
  std::string summary;
  Outcome outcome = Outcome::Same;
  /// The op that it goes back to, in the text before all steps.
  Span span;
  /// Lines that start with "-" or "+".
  std::string diff;
};

inline std::string_view nameOf(Step::Outcome outcome) {
  constexpr std::string_view names[] = {"same", "undecided", "hazard",
                                        "skipped"};
  return names[static_cast<size_t>(outcome)];
}

/// Offsets are in the unit's text.
struct Response {
  std::vector<Finding> findings;
  /// One for each slice, from `Depth::Proofs` on.
  std::vector<SliceVerdict> verdicts;
  std::vector<Step> steps;
  /// Of `Task::Fix` and `Task::Preview`: sorted edits of whole lines, and how
  /// many fixes they hold.
  std::vector<Edit> edits;
  size_t fixCount = 0;
  /// Of a conversion or a hover.
  std::string text;
  /// Of a completion.
  std::vector<std::string> words;
  /// Why a task that gives no findings could not be done.
  std::string failure;
  /// Those that the last attempt was told of. The engine fills them in.
  std::vector<std::uint64_t> crashSites;
};

/// What an analysis is doing. It may live in shared memory, where it outlasts a
/// crash.
struct Progress {
  static constexpr std::uint64_t noSite = UINT64_MAX;

  /// The least depth that includes the current work.
  std::atomic<Depth> depth = Depth::Errors;
  /// The op that MLIR's own rewrites are being tried on.
  std::atomic<std::uint64_t> site = noSite;
  /// Grows as long as the analysis gets on.
  std::atomic<std::uint64_t> steps = 0;
  /// Nobody waits for the response any more, so it need not be complete.
  std::atomic<bool> isCancelled = false;
};

} // namespace slicewise
