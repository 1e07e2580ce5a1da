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
  /// Apply fixes until none is left.
  Fix,
  /// The findings of the statement at the cursor, under every rule.
  Refactor,
  /// The unit's text is bytecode, to be printed.
  Disassemble,
  /// Only to learn of a failure.
  LoadDialects,
};

using RuleSet = std::set<std::string, std::less<>>;

struct Request {
  Task task = Task::Check;
  Unit unit;
  Depth depth = Depth::Rewrites;
  /// The rules to report, or to fix.
  RuleSet rules;
  bool unsafeFixes = false;
  Span cursor;
  /// Where MLIR's rewrites brought down an earlier attempt at this request.
  std::vector<std::uint64_t> crashSites;
};

/// Offsets are in the unit's text.
struct Response {
  std::vector<Finding> findings;
  /// One for each slice, from `Depth::Proofs` on.
  std::vector<SliceVerdict> verdicts;
  /// Of `Task::Fix`: sorted edits of whole lines, and how many fixes they hold.
  std::vector<Edit> edits;
  size_t fixCount = 0;
  /// Of `Task::Disassemble`.
  std::string text;
  /// Why a task that gives no findings could not be done.
  std::string failure;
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
};

} // namespace slicewise
