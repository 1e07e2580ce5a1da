#pragma once

// These are the requests that a worker answers. Each names its result type,
// whose offsets are in the text of the request's unit.

#include "api/Outcome.h"
#include "api/RunRequests.h"
#include "diagnostics/CalleeSummary.h"
#include "diagnostics/Depth.h"
#include "diagnostics/Finding.h"
#include "diagnostics/Toolchain.h"
#include "diagnostics/Verdict.h"
#include "parse/Bytecode.h"
#include "text/lit/checks/Diagnosis.h"
#include "text/syntax/ValueType.h"
#include "text/units/Units.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace slicewise::api {

/// The base of the requests that run rules or rewrites. If one kills its
/// worker, it is retried with less work.
struct Analysis {
  text::Unit unit;
  RuleSet rules;
  Depth depth = Depth::Rewrites;
  /// The places where MLIR's rewrites crashed or hung in an earlier attempt.
  std::vector<std::uint64_t> crashSites;
  std::vector<CalleeSummary> callees;
  ForeignSlices foreignSlices;
};

/// The base of the results of an `Analysis`. An analysis does not fail: what it
/// had to leave out is reported as a finding.
struct AnalysisResult {
  std::vector<Finding> findings;
  /// The `crashSites` that the last attempt was given.
  std::vector<std::uint64_t> crashSites;
  /// Whether the unit could not be analyzed at all, not even for errors.
  bool isUnread = false;
};

struct CheckResult : AnalysisResult {
  /// Each slice has one verdict, if the depth is at least `Depth::Proofs`.
  std::vector<SliceVerdict> verdicts;
  /// The statements after which the program may not go on. They are listed only
  /// for an editor, and only in a long or abridged function.
  std::vector<Span> exits;
  /// In an abridged function, these statements may have an error (`unverified`)
  /// or a warning (`unproved`) that only the whole function can show.
  std::vector<Span> unverified;
  std::vector<Span> unproved;
  /// The function's encoded summary for its callers (see CalleeSummary). It is
  /// empty if it was not asked for or says nothing.
  std::string summary;
  /// The statements that the summary refers to.
  std::vector<Span> summarySites;
};

/// Selects the costly part of a check that only one kind of client needs.
enum class Detail : std::uint8_t {
  /// An editor needs the range that each slice covers.
  Coverage,
  /// A report needs the edits of every fix.
  Edits,
  /// A report that hands the edits on also needs to know for sure which are
  /// safe, and so has Z3 prove what it can.
  ProvedEdits,
};

struct CheckRequest : Analysis {
  using Result = CheckResult;
  Detail detail = Detail::Coverage;
  /// Whether another unit names this one's function.
  bool wantsSummary = false;
  /// If there are any, only the statements that touch one of these get hints
  /// and ranges.
  std::vector<Span> focus;
};

/// Asks for the findings of the statements that touch the cursor, with their
/// fixes.
struct ActionsRequest : Analysis {
  using Result = CheckResult;
  Span cursor;
  bool wantsEdits = false;
  /// Whether to offer every rewrite of an op, and not only its first hint.
  bool wantsRefactorings = false;
  /// The name spans of the ops on which an earlier check found a hazard.
  std::vector<Span> hazards;
};

struct FixAllResult : AnalysisResult {
  /// The edits are sorted, and replace whole lines.
  std::vector<Edit> edits;
  size_t fixCount = 0;
};

/// Applies fixes until none is left.
struct FixAllRequest : Analysis {
  using Result = FixAllResult;
  /// Safe fixes are applied for the rules in `fixed`, and unsafe ones too if
  /// the rule is also in `unsafelyFixed`.
  RuleSet fixed;
  RuleSet unsafelyFixed;
};

/// One rewrite of MLIR's canonicalizer.
struct PreviewStep {
  enum class Outcome : std::uint8_t {
    /// The step was taken, and is proved to keep the meaning.
    Same,
    /// The step was taken, but is not proved to keep the meaning.
    Undecided,
    /// The step was not taken, because it goes wrong.
    Hazard,
    /// The step was not taken, because it cannot be written into the text.
    Skipped,
  };

  std::string pattern;
  /// Says what the step does, or what goes wrong.
  std::string summary;
  Outcome outcome = Outcome::Same;
  /// The op that the step goes back to, in the text before all steps.
  Span span;
  /// The changed lines, each starting with "-" or "+".
  std::string diff;
  /// For an undecided step, the number of inputs on which both versions agree.
  /// It is 0 if they could not be run.
  size_t inputCount = 0;
};

inline std::string_view nameOf(PreviewStep::Outcome outcome) {
  constexpr std::string_view names[] = {"same", "undecided", "hazard",
                                        "skipped"};
  return names[static_cast<size_t>(outcome)];
}

struct PreviewResult : AnalysisResult {
  std::vector<PreviewStep> steps;
  /// The edits are sorted, and replace whole lines.
  std::vector<Edit> edits;
};

/// Canonicalizes the statements at the cursor, step by step.
struct PreviewRequest : Analysis {
  using Result = PreviewResult;
  Span cursor;
  /// Whether each step is also sent as a partial result as soon as it is known.
  bool isStreamed = false;
};

/// Asks for the hover text in Markdown, which is empty if there is none.
struct HoverRequest {
  using Result = std::string;
  text::Unit unit;
  Span cursor;
};

/// Asks for the possible result types of the slice op at the cursor, for
/// completion.
struct ResultTypesRequest {
  using Result = std::vector<std::string>;
  text::Unit unit;
  Span cursor;
};

struct OpNamesRequest {
  using Result = std::vector<std::string>;
  std::string dialect;
  /// Whether the dialect's prefix may be left out. Its ops are then listed
  /// without it, together with the names of all dialects.
  bool isImplied = false;
};

/// Checks the edits of a rename. The request is refused, with the reason,
/// unless MLIR reads the edited unit as the same program.
struct RenameRequest {
  using Result = std::monostate;
  text::Unit unit;
  std::vector<Edit> edits;
};

/// Asks for MLIR's own diagnostics on a whole chunk.
struct DiagnoseRequest {
  using Result = text::Diagnosis;
  text::Unit unit;
  bool allowsUnregisteredDialects = false;
};

/// Converts bytecode to text.
struct DisassembleRequest {
  using Result = std::string;
  SharedBytes content;
  parse::Disassembly form = parse::Disassembly::Usual;
};

/// Converts the text of a whole file to bytecode.
struct AssembleRequest {
  using Result = std::string;
  std::string content;
};

/// Asks for the types of the named values of a file, as far as it can be read.
struct ValueTypesRequest {
  using Result = std::vector<text::ValueType>;
  std::string content;
};

/// Makes a worker load the dialects, only to learn whether that fails.
struct LoadDialectsRequest {
  using Result = std::monostate;
};

using Request =
    std::variant<CheckRequest, ActionsRequest, FixAllRequest, PreviewRequest,
                 HoverRequest, ResultTypesRequest, OpNamesRequest,
                 RenameRequest, DisassembleRequest, AssembleRequest,
                 LoadDialectsRequest, RunRequest, CompareRequest,
                 ValueTypesRequest, DiagnoseRequest, NeedsLoweringRequest>;
using Response =
    std::variant<RequestError, CheckResult, FixAllResult, PreviewResult,
                 std::string, std::vector<std::string>, std::monostate,
                 RunResult, CompareResult, std::vector<text::ValueType>,
                 text::Diagnosis, NeedsLoweringRequest::Result>;
/// Receives a partial result before the whole is known.
using PartSink = llvm::function_ref<void(const Response &)>;

} // namespace slicewise::api
