#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

/// The limits and tuning constants of the server. Those of the analyses and of
/// server/os are in analyses/support/Limits.h.
namespace slicewise::limits {

//===----------------------------------------------------------------------===//
// Workers
//===----------------------------------------------------------------------===//

/// A worker's memory limit is raised by this many bytes for each byte of its
/// request.
inline constexpr size_t workerMemoryPerRequestByte = 64;

/// Short jobs go to a worker in batches of at most this many, and a unit makes
/// a short job if it has at most this many bytes.
inline constexpr size_t maxBatchedJobs = 16;
inline constexpr size_t maxBatchedUnitBytes = 4096;

/// A busy worker is checked against its budget at this interval.
inline constexpr std::chrono::milliseconds workerPollInterval =
    std::chrono::milliseconds(100);

/// A request is retried without the place of a crash for at most this many
/// places, after which a crash counts as a failure.
inline constexpr size_t maxCrashSites = 64;

/// A finding about code that was not analyzed marks at most this many bytes of
/// its first line.
inline constexpr size_t maxNotAnalyzedSpanBytes = 200;

//===----------------------------------------------------------------------===//
// Documents
//===----------------------------------------------------------------------===//

/// A chunk of more bytes than this is read as a whole only for findings that
/// are marked as needing confirmation.
inline constexpr size_t maxShortChunkBytes = size_t{1} << 17;

/// If the lines of an edit have more bytes than this, the names that it touches
/// are not recorded.
inline constexpr size_t maxEditedLinesBytes = 1 << 14;

/// A function with this many edited spans is no longer checked statement by
/// statement.
inline constexpr size_t maxTrackedEdits = 256;

/// A proof has to know every way out of a function, and a check of single
/// statements includes them only if there are at most this many.
inline constexpr size_t maxFunctionExits = 16;

/// If a change makes more new units than this, none gets the priority of an
/// edited one.
inline constexpr size_t maxEditedUnits = 16;

//===----------------------------------------------------------------------===//
// The programs of a project: its verifier, its tests' tools and `--lower`
//===----------------------------------------------------------------------===//

/// What a program prints on standard error after about this many bytes is
/// discarded.
inline constexpr size_t maxProgramErrorBytes = size_t{64} << 20;

/// A program that prints more than this many bytes of IR is stopped.
inline constexpr size_t maxProgramOutputBytes = size_t{2} << 30;

/// The command of `--lower` is stopped after this long.
inline constexpr auto loweringTimeout = std::chrono::seconds(600);

/// Lowered texts are kept for later comparisons up to this many bytes.
inline constexpr size_t maxLoweredBytes = size_t{256} << 20;

/// A suite has thousands of functions, and some have the sizes of real models,
/// so `audit` has a smaller budget and searches less than `compare`.
inline constexpr double defaultAuditBudget = 2;
inline constexpr std::int64_t auditSearchDivisor = 256;

/// `audit` gives up on a RUN line once its tool has hung this many times.
inline constexpr size_t maxHangsOfRunLine = 3;

/// A difference between lowered stages must last through this many later
/// changes to count against a pass.
inline constexpr size_t changesToConfirmLowered = 4;

/// MLIR numbers the values of a whole function for each rewrite that it logs,
/// so the log that names a pattern is given up after this long.
inline constexpr auto actionLogTimeout = std::chrono::seconds(30);

/// `blame` looks for the guilty pattern of at most this many functions.
inline constexpr size_t maxPatternSearches = 16;

/// At most this many bytes of a line that a program has printed are quoted.
inline constexpr size_t maxProgramQuoteBytes = 200;

/// A line of the tool's output is cut off after this many bytes plus the length
/// of the path.
inline constexpr size_t maxVerifierMessageBytes = 2000;

//===----------------------------------------------------------------------===//
// The language server
//===----------------------------------------------------------------------===//

/// Reading pauses once this many messages are waiting, so that a client that
/// never pauses still gets answers.
inline constexpr size_t maxMessagesPerBatch = 1024;

/// A run's output is cut off after this many bytes, since an editor cannot show
/// more and a program may print without end.
inline constexpr size_t maxRunOutputBytes = size_t{1} << 20;

/// Semantic tokens are computed for this many tokens at a time, and the rest
/// wait for the next step.
inline constexpr size_t semanticTokensPerStep = 4096;

/// The search for workspace symbols skips a closed file of more bytes than
/// this, because it blocks the server and a client repeats it on each
/// keystroke.
inline constexpr std::uint64_t maxIndexedFileBytes = 16 << 20;

/// The search for workspace symbols adds none from closed files once it has
/// this many.
inline constexpr size_t maxWorkspaceSymbols = 1000;

/// Progress is shown only for work that lasts longer than this.
inline constexpr auto progressDelay = std::chrono::milliseconds(500);

/// After an edit, the external verifier waits for a pause in typing of this
/// length.
inline constexpr auto pauseBeforeVerifying = std::chrono::milliseconds(500);

//===----------------------------------------------------------------------===//
// Commands
//===----------------------------------------------------------------------===//

/// Blame ends a batch after this many bytes of dumps, and not by timing, since
/// a bisection does not cross the end of a batch.
inline constexpr size_t blameBatchBytes = size_t{8} << 20;

/// Blame bisects once a run takes more than the budget divided by this.
inline constexpr double slowRunDivisor = 2048;

/// Blame has many pairs of stages to compare, so each gets a short search for
/// inputs. See `RunSettings::searchDivisor`.
inline constexpr std::int64_t blameSearchDivisor = 8192;

/// The same for the proof of each pair. See `RunSettings::proofDivisor`.
inline constexpr std::int64_t blameProofDivisor = 32;

/// After this many comparisons exceed the budget no more are run, since each
/// costs a whole budget and lowering makes no function quicker.
inline constexpr size_t maxBudgetOverruns = 2;

/// A file is fixed in at most this many rounds, even if the last leaves a
/// suppression unused.
inline constexpr unsigned maxFixRounds = 3;

/// A pass log of at least four times this many bytes is checked in pieces of
/// about this size or more.
inline constexpr size_t logPieceBytes = size_t{1} << 20;

//===----------------------------------------------------------------------===//
// Reports
//===----------------------------------------------------------------------===//

/// If more functions than this agree, blame's text lists only those of them
/// with gaps or remarks.
inline constexpr size_t maxListedAgreeingFunctions = 10;

/// At most this many stale entries of a baseline get a warning each, and JSON
/// lists them all.
inline constexpr size_t maxListedStaleEntries = 5;

/// Fewer version-dependent errors than this are more likely mistakes than a
/// sign of another MLIR version, and get no advice.
inline constexpr size_t minErrorsForVersionAdvice = 5;

/// With more notes and hints than this, the summary says how to leave them out.
inline constexpr size_t maxMinorFindingsWithoutAdvice = 20;

/// A written buffer whose text has more bytes than this is only named, and JSON
/// has its elements.
inline constexpr size_t maxPrintedBufferBytes = 2000;

/// This many equal findings or more in a file are condensed into one.
inline constexpr size_t minCondensedFindings = 4;

/// The progress bar is this many columns wide.
inline constexpr int progressBarColumns = 20;

/// A SARIF report keeps only the worst this many findings, and warns of the
/// rest.
inline constexpr size_t maxSarifResults = 25000;

/// An excerpt shows at most this many bytes of a span, and as many on each side
/// of it.
inline constexpr size_t excerptReachBytes = 120;

/// With `--save` or `--expect`, `run` elides a value of more elements than
/// this.
inline constexpr std::int64_t maxElementsBesideFiles = 1024;

/// The arrays of a .npz file may have this many bytes in all.
inline constexpr std::uint64_t maxArchiveBytes = std::uint64_t{8} << 30;

/// A shorter function is parsed as a whole before a check of its distinct
/// statements could show anything.
inline constexpr size_t minOpeningCheckBytes = size_t{1} << 18;

} // namespace slicewise::limits
