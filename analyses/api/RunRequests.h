#pragma once

// These requests run functions. Each takes the whole text of a file, and its
// result's offsets are in that text.

#include "api/SharedBytes.h"
#include "diagnostics/Agreement.h"
#include "diagnostics/Finding.h"
#include "diagnostics/WrongValues.h"
#include "support/Limits.h"

#include "llvm/ADT/StringRef.h"

namespace slicewise::api {

struct GivenArgument {
  /// An attribute, a type to fill, "@FILE", or "=N" for the buffer of argument
  /// N.
  std::string text;
  /// For "@FILE", the content of that .npy file.
  SharedBytes npy;
};

/// An array of a .npz file.
struct NamedArray {
  /// An array of this name marks the undefined elements of another: 1 is
  /// unwritten, and 2 is poison.
  static std::string maskOf(const std::string &name) {
    return name + ".undefined";
  }

  std::string name;
  SharedBytes npy;
};

struct SavedArrays {
  std::vector<NamedArray> arrays;
  /// Says why some value could not be saved, or is empty.
  std::string error;
};

/// The arrays of one `--expect`. That of a .npy file has no name.
struct ExpectedFile {
  std::string path;
  std::vector<NamedArray> arrays;
};

struct RunSettings {
  /// The function's name without "@"; "f#2" is the second of that name. If it
  /// is empty, a run picks a default, and a comparison takes all functions.
  std::string function;
  /// The leading arguments. The others are generated.
  std::vector<GivenArgument> arguments;
  std::uint64_t seed = 0;
  /// The work allowed, in nominal seconds that are converted to steps.
  double budget = 0;
  /// Once a comparison has enough inputs, it looks for more until it has spent
  /// about 2/`searchDivisor` of the budget.
  std::int64_t searchDivisor = limits::defaultSearchDivisor;
  /// A comparison tries at least this many inputs, if half of the budget
  /// allows.
  unsigned leastInputs = 3;
  /// Comma-separated numbers that the seeded data should contain.
  std::string numbers;
  unsigned callCount = 1;
  FloatRule floats;
  /// Whether two buffer arguments may be the same.
  bool allowsAliases = false;
  Backend backend = Backend::Automatic;
  /// With this, a comparison is undecided as soon as results are far apart,
  /// which saves the runs that would confirm a difference.
  bool wantsOnlyAgreement = false;
  /// The proof of a comparison gets 1/`proofDivisor` of the budget.
  std::int64_t proofDivisor = 8;
  /// Whether a difference gets its wrong elements and its first wrong value.
  bool explains = false;
  /// Whether to give the outputs of a run, or the values of a difference, as
  /// arrays, and whether their narrow floats become float32.
  bool saves = false;
  bool widens = false;
};

inline constexpr double defaultRunBudget = 30;
inline constexpr double defaultCompareBudget = 30;
inline constexpr llvm::StringLiteral budgetRange =
    "expected seconds from 0.000001 to 1000000000";
constexpr bool isBudget(double seconds) {
  return seconds >= 1e-6 && seconds <= 1e9;
}

/// Everything that is needed to repeat a run.
struct Replay {
  std::string function;
  std::vector<std::string> arguments;
  std::uint64_t seed = 0;
  bool isOpaque = false;
  std::string numbers;
  unsigned callCount = 1;
  /// The command of `--lower`, if the text went through it.
  std::string lowering;
};

struct RunFault {
  /// The name of the fault, such as "use-after-free".
  std::string kind;
  std::string message;
  Span span;
  std::vector<Note> notes;
};

struct ShownValue {
  /// The value's name in a report, such as "result 0" or an argument's name.
  std::string name;
  std::string attribute;
  /// The number of unwritten or poison elements, which `attribute` shows as 0.
  std::int64_t undefinedCount = 0;
  /// One short line, as a debugger shows it.
  std::string summary;
};

/// An output that is not what `--expect` says.
struct UnexpectedOutput {
  std::string message;
  WrongElements wrong;
};

struct RunResult {
  enum class RunStatus : std::uint8_t { Done, Faulty, NotRun };

  std::string_view outcomeName() const {
    constexpr std::string_view names[] = {"done", "fault", "not-run"};
    return names[static_cast<size_t>(outcome)];
  }

  RunStatus outcome = RunStatus::NotRun;
  Replay replay;
  /// Whether slicewise chose any of the arguments.
  bool isGenerated = false;
  /// Whether the function was not run only because opaque ops were not allowed.
  bool needsOpaque = false;
  /// The op that returned, or else the function.
  Span span;
  Span header;
  /// What the function printed since the last partial result.
  std::string output;
  std::vector<ShownValue> results;
  /// The buffers that the function wrote: arguments, globals, and those that
  /// opaque ops gave it.
  std::vector<ShownValue> buffers;
  /// The function's faults, or the reasons why it was not run to its end.
  std::vector<RunFault> faults;
  std::vector<std::string> remarks;
  /// In a partial result, the share of the budget that is spent, from 0 to 1.
  double progress = 0;
  /// Whether it was not run for an op that a lowering might remove.
  bool hasUnsupportedOp = false;
  SavedArrays outputs;
  SavedArrays inputs;
  /// How many outputs were held against an array, and those that differ.
  size_t expectedCount = 0;
  std::vector<UnexpectedOutput> unexpected;
};

/// Runs a function, and sends partial results meanwhile. The request is refused
/// if the function is not found or an argument does not fit.
struct RunRequest {
  using Result = RunResult;
  static constexpr size_t noCursor = SIZE_MAX;

  std::string content;
  RunSettings settings;
  /// If it is set, this offset selects the function in place of its name.
  size_t cursor = noCursor;
  bool allowsOpaque = false;
  bool findsLeaks = false;
  /// The bytecode that has the weights which `content` leaves out, if any.
  SharedBytes bytecode;
  bool traces = false;
  bool savesInput = false;
  std::vector<ExpectedFile> expected;
  /// A value with more elements is shown as elided.
  std::int64_t mostShownElements = limits::maxShownElements;
};

struct FunctionComparison {
  Agreement agreement = Agreement::Undecided;
  std::string message;
  size_t inputCount = 0;
  /// Holds the function's name and, if the versions differ, the input.
  Replay replay;
  /// Its name in the version after, if that is another.
  std::string afterName;
  /// The spans locate the function in each version, and the notes locate the
  /// statements that explain the result.
  Span before;
  Span after;
  std::vector<Note> beforeNotes;
  std::vector<Note> afterNotes;
  std::vector<std::string> remarks;
  RunTally tally;
  /// Whether the version before can run, and has a type that suits the other.
  bool canRunBefore = false;
  /// The callees that were treated as opaque. The agreement holds only if they
  /// all agree too.
  std::vector<std::string> reliesOn;
  /// Whether the result is undecided because a version has an op that slicewise
  /// cannot run.
  bool hasUnsupportedOp = false;
  /// Whether seeded data stood in for an op of a foreign dialect.
  bool hasForeignOp = false;
  ProofStatus proof;
  WrongElements wrong;
  FirstWrongValue firstWrong;
  /// The failing input, and the output that differs as "before", "after" and
  /// "wrong".
  SavedArrays saved;
};

struct CompareResult {
  std::vector<FunctionComparison> functions;
  /// The functions that only one side has.
  std::vector<std::string> onlyBefore;
  std::vector<std::string> onlyAfter;
  /// The first syntax error of each version, which may hide functions. It is
  /// empty if there is none.
  std::string beforeError;
  std::string afterError;
};

/// Compares the functions of two versions of a file. The request is refused if
/// the function is not found or an argument does not fit.
struct CompareRequest {
  using Result = CompareResult;
  /// The text of the version before.
  std::string content;
  std::string after;
  RunSettings settings;
  /// The indices of the function pairs to compare. If it is empty, the result
  /// only lists all pairs.
  std::vector<size_t> pairs;
  /// An earlier version that `content` was made from, or empty. A difference
  /// counts only on an input on which this version is defined too.
  std::string first;
  /// The last earlier version in which the function was not yet an `llvm.func`,
  /// or empty. Its types say which parameters are the parts of a memref.
  std::string typed;
  /// If one function is compared, these are its names in `after`, `first` and
  /// `typed`. Each is empty unless a pass has renamed it.
  std::string afterName;
  std::string firstName;
  std::string typedName;
  /// Whether callees may be treated as opaque, and listed in `reliesOn`.
  bool mayRelyOnCallees = false;
  /// The bytecode that has the weights which each text leaves out, if any.
  SharedBytes beforeBytecode;
  SharedBytes afterBytecode;
  /// Whether other comparisons of these texts will follow, so that the worker
  /// should keep their runs. The request must then refer to no file's bytes.
  bool keepsStages = false;
  /// The proofs that ended the worker in an earlier attempt; see Progress.
  std::vector<std::uint64_t> crashSites;
};

/// Asks whether a text has something that cannot be run, such as a foreign op.
struct NeedsLoweringRequest {
  struct Result {
    bool isNeeded = false;
  };
  std::string content;
};

} // namespace slicewise::api
