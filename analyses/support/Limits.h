#pragma once

#include <cstddef>
#include <cstdint>

/// The limits and tuning constants of the analyses. Those of the server are in
/// server/workers/Limits.h.
namespace slicewise::limits {

//===----------------------------------------------------------------------===//
// Tokens, statements and lines
//===----------------------------------------------------------------------===//

/// Room for one token is reserved per this many bytes of text, since few texts
/// have more and pages that are never written cost nothing.
inline constexpr size_t estimatedBytesPerToken = 3;

/// Room is reserved for at most this many tokens, beyond which the list grows
/// as needed.
inline constexpr size_t maxReservedTokens = size_t{1} << 22;

/// Regions that are nested deeper than this are not split into statements.
inline constexpr unsigned maxStatementDepth = 1000;

/// Only this many bytes of the line below a dump's header are searched for a
/// log's line prefix.
inline constexpr size_t maxLinePrefixBytes = 1000;

/// The columns of a long line are counted and remembered in blocks of this many
/// bytes.
inline constexpr size_t columnBlockBytes = 256;

/// The end of a line is searched for in blocks of this many bytes, so that in a
/// text with only "\r" endings the search for "\n" does not run to the end each
/// time.
inline constexpr size_t lineEndBlockBytes = 1024;

//===----------------------------------------------------------------------===//
// Units and edited statements
//===----------------------------------------------------------------------===//

/// A unit's chain of location aliases is cut off after this many links, because
/// each function would copy it and no finding depends on it.
inline constexpr unsigned maxLocationAliasDepth = 4;

/// An item that names more symbols than this does not bring them into a unit.
inline constexpr size_t maxFollowedTargets = 8;

/// A dense literal of at least this many bytes counts as a large constant, and
/// a shorter one as ordinary text.
inline constexpr size_t minLargeConstantBytes = 8192;

/// A dense literal of more bytes than this is elided from the unit that checks
/// a rename.
inline constexpr size_t maxRenameLiteralBytes = 4096;

/// An op with regions and more tokens than this is a frame, whose statements
/// are checked separately.
inline constexpr size_t maxWholeStatementTokens = 600;

/// Edits that touch more statements than this are not checked statement by
/// statement.
inline constexpr size_t maxEditedStatements = 64;

/// An edit that reaches outside a function and spans more tokens than this is
/// not checked statement by statement.
inline constexpr size_t maxOutsideEditTokens = 1 << 14;

/// A backward slice does not keep all the blocks of a region with more labels
/// than this.
inline constexpr size_t maxBackwardSliceLabels = 32;

/// Once a backward slice has this many statements, further definitions that it
/// can do without are elided.
inline constexpr size_t maxBackwardSliceStatements = 200;

/// A backward slice elides a definition of more bytes than this, if it can do
/// without it.
inline constexpr size_t maxContextStatementBytes = 4096;

//===----------------------------------------------------------------------===//
// Parsing and recovery
//===----------------------------------------------------------------------===//

/// An MLIR context, which keeps all that it has seen, is replaced once it has
/// read more bytes than this.
inline constexpr size_t maxBytesPerContext = size_t{16} << 20;

/// Dropping the parse of a text of more bytes than this also returns free
/// memory to the system.
inline constexpr size_t maxUntrimmedParseBytes = size_t{1} << 18;

/// For a dialect with a shorter name than this, only swapped letters count as a
/// typo.
inline constexpr size_t minDialectLengthForTypos = 5;

/// If the plain parse has more errors than this, its diagnostics are not
/// attached to the nearest reported errors.
inline constexpr size_t maxPlainParseErrors = 100;

/// Beyond this many errors in a unit, an undeclared value gets no suggestion.
inline constexpr size_t maxErrorsWithSuggestions = 100;

/// Each error costs a parse of the whole text, so after this many parses
/// recovery tries every statement alone.
inline constexpr size_t parsesBeforeScreening = 3;

/// Beyond a minimum number of parses, recovery stops looking for conflicts
/// between statements once it has parsed about this many bytes.
inline constexpr size_t recoveryBudgetBytes = size_t{32} << 20;

/// A larger result count or result number is a typo, and a stand-in caps it to
/// save memory.
inline constexpr unsigned maxStandInResults = 1 << 16;

//===----------------------------------------------------------------------===//
// The solver
//===----------------------------------------------------------------------===//

/// The solver gives up on a formula with more variables than this.
inline constexpr size_t maxSolverVariables = 200;

/// The solver gives up on a search that splits into more cases than this.
inline constexpr int maxSolverCases = 200;

/// The cache of solved problems is emptied when they hold more numbers than
/// this.
inline constexpr size_t maxSolverCacheNumbers = size_t{1} << 17;

/// The inputs of uninterpreted operations are recorded as factors only up to
/// about this many.
inline constexpr size_t maxUninterpretedInputs = 256;

/// A product that would expand to more terms than this is left uninterpreted.
inline constexpr size_t maxProductTerms = 256;

/// This is the magnitude assumed for an unbounded unknown, since no buffer is
/// taken to have more elements, and it leaves room in 64 bits for coefficients
/// of a few million.
inline constexpr int64_t assumedUnknownMagnitude = int64_t{1} << 40;

/// Extending a point fails if it would need values for more variables than
/// this.
inline constexpr size_t maxExtendedPointVariables = 64;

/// When a point is extended, an unknown without an upper bound takes this
/// value, unless its lower bound is larger.
inline constexpr int64_t unboundedSampleValue = 1 << 20;

/// Each end of a sum's range is improved by substituting at most this many
/// symbolic bounds, and the best so far is kept.
inline constexpr int maxBoundSubstitutions = 12;

/// A sum that involves more variables than this is assumed to depend on any
/// choice.
inline constexpr size_t maxDependenceVariables = 256;

//===----------------------------------------------------------------------===//
// Values, paths and proofs
//===----------------------------------------------------------------------===//

/// A known extent is sought through at most this many casts, since casts that
/// do not verify may form a cycle.
inline constexpr unsigned maxExtentCastChain = 64;

/// A bound of an integer's range that needs more signed bits than this is
/// dropped, since it would only slow the solver down.
inline constexpr unsigned maxRangeBoundBits = 33;

/// Arithmetic whose range exceeds both assumedUnknownMagnitude and this many
/// times that of its type becomes an unknown, since following a hash exactly
/// would slow the solver down.
inline constexpr int64_t maxFollowedWraps = 1024;

/// A value is listed trip by trip only in a loop of at most this many trips,
/// which is enough to halve the size of any block down to zero.
inline constexpr int64_t maxTableLength = 16;

/// A condition with more sums than this becomes an unknown, since conditions
/// that share parts would grow without bound.
inline constexpr size_t maxConditionSums = 128;

/// A path with more conditions than this from the branches of one region
/// replaces them with an unreadable one, since copying them to each block would
/// take quadratic time.
inline constexpr size_t maxBranchConditions = 64;

/// A path takes only the latest this many assertions of a block, as generated
/// code may have thousands, and the rest become an unreadable condition.
inline constexpr size_t maxPathAssertions = 8;

/// A yielded value that is this many ops or more from its argument is not known
/// to keep its shape.
inline constexpr size_t maxSameShapeChain = 1 << 16;

/// The prover follows a formula to about this many variables, and beyond that
/// takes every choice to matter and lists no further values.
inline constexpr size_t maxProverVariables = 256;

/// The prover tries the first and last trips of at most this many loops.
inline constexpr size_t maxFirstAndLastTripLoops = 3;

/// The search for guards that block a proof follows a formula to about this
/// many variables, and no further.
inline constexpr size_t maxGuardVariables = 1024;

/// A loop counter's update is traced for at most this many steps, and an
/// invariant's computation for half as many, beyond which they are not
/// recognized.
inline constexpr unsigned maxLoopCounterChain = 8;

/// Code from C passes a condition as a wider integer, so an i1 is sought behind
/// casts and ops with constants, for at most this many steps.
inline constexpr unsigned maxWidenedConditionChain = 4;

/// A fact with more variables than this is left out of a function's summary.
inline constexpr size_t maxSummaryVariables = 48;

/// A kernel whose unit has more bytes than this is not analyzed again for its
/// launches.
inline constexpr size_t maxLaunchedKernelBytes = 1 << 18;

/// A function's launches are analyzed for at most this many different kernels
/// and sets of constants, and further ones are not.
inline constexpr size_t maxLaunchVariants = 64;

/// A function's summary holds at most this many faults, and further ones are
/// dropped.
inline constexpr size_t maxSummaryFaults = 24;

/// At most this many distinct faults are considered for a function's summary.
inline constexpr size_t maxSummaryFaultAttempts = 256;

/// At most this many effects of one kind on one argument are considered for a
/// function's summary.
inline constexpr size_t maxSummaryEffectAttempts = 8;

//===----------------------------------------------------------------------===//
// Buffers and their contents
//===----------------------------------------------------------------------===//

/// A buffer is traced back through at most this many levels, beyond which it is
/// its own root.
inline constexpr unsigned maxAliasDepth = 64;

/// A buffer has at most this many possible roots, and further ones are dropped.
inline constexpr size_t maxBufferAliases = 8;

/// An alias whose condition has more sums than this is dropped.
inline constexpr size_t maxAliasConditionSums = 64;

/// A load from a memref of memrefs with this many uses or more is not traced to
/// a store.
inline constexpr size_t maxBufferListUses = 64;

/// An argument of a linalg body is followed through at most this many values on
/// its way to the yield.
inline constexpr size_t maxValuesToYield = 256;

/// A tensor is traced back to an empty one for at most this many steps, beyond
/// which it is not known to be unwritten.
inline constexpr unsigned maxUnwrittenTensorChain = 32;

/// A buffer with more writers than this is never known to be unwritten.
inline constexpr size_t maxUnwrittenBufferWriters = 256;

/// A read is not known to be of unwritten elements if more writers than this
/// must be proved to write elsewhere.
inline constexpr size_t maxDisjointWriters = 8;

/// The search for unknowns to set to zero in a coverage proof stops at about
/// this many variables.
inline constexpr size_t maxZeroedUnknowns = 64;

/// A coverage proof keeps a condition with more variables than this, without
/// asking whether it is related.
inline constexpr size_t maxCoverageVariables = 256;

/// The search for what a value depends on stops, incomplete, at this many
/// causes.
inline constexpr size_t maxDependenceCauses = 1 << 14;

/// An element is traced back through at most this many views, and the last one
/// reached is its base.
inline constexpr unsigned maxElementViewChain = 64;

/// If the elements after a vector's row cannot be counted and it is not the
/// last row, this many are assumed, which is more than any vector has.
inline constexpr int64_t assumedVectorSlack = int64_t{1} << 30;

/// Only the first this many frees of a buffer are checked against its uses.
inline constexpr size_t maxFreesPerBuffer = 16;

/// Once a buffer has this many faulty uses, its other uses are not checked.
inline constexpr size_t maxLifetimeFaults = 8;

/// What a read gives is followed through at most this many uses, beyond which
/// it is not known to have an effect.
inline constexpr size_t maxFollowedUses = 512;

/// A copy is not followed into a buffer with more writers than this, nor to
/// more than four times as many of its uses.
inline constexpr size_t maxCopyTargetWriters = 64;

//===----------------------------------------------------------------------===//
// Proofs of equivalence
//===----------------------------------------------------------------------===//

/// A sum with a factor of larger magnitude is not assumed to be free of
/// overflow.
inline constexpr int64_t maxSafeFactor = int64_t{1} << 23;

/// A sum with a constant of larger magnitude is not assumed to be free of
/// overflow.
inline constexpr int64_t maxSafeConstant = int64_t{1} << 62;

/// A concat with more inputs than this is not modelled, since each adds a level
/// to an element's decision tree.
inline constexpr size_t maxConcatInputs = 64;

/// The search for a difference among small numbers keeps each unknown between 1
/// and this.
inline constexpr int64_t maxSmallCaseNumber = 8;

/// A proof of refinement fails if it needs more queries of the solver than
/// this.
inline constexpr unsigned maxRefinementQueries = 256;

/// A query of a refinement proof may relate this many variables before the
/// solver gives up, since a slice of rank 4 alone has 16 numbers and a window
/// may hold several.
inline constexpr size_t maxRefinementVariables = 48;

/// A shape with more elements than this is not compared position by position.
inline constexpr int64_t maxEnumeratedElements = 4096;

//===----------------------------------------------------------------------===//
// Rules
//===----------------------------------------------------------------------===//

/// A loop or branch of more bytes than this gets no dry run of
/// canonicalization.
inline constexpr size_t maxDryRunRegionOpBytes = 4096;

/// A chain of inserts after a cast is followed for at most this many links.
inline constexpr size_t maxInsertChainLinks = 64;

/// Beyond this many findings about FileCheck variables, further ones get no
/// note or suggested name.
inline constexpr size_t maxCheckVariableAdvice = 100;

/// A value is traced through the ops of at most this many of its sources,
/// beyond which it is assumed to differ between iterations.
inline constexpr size_t maxRaceSourceValues = 256;

/// A write is checked for races against only this many uses of its buffer
/// before it, and as many after it.
inline constexpr size_t maxRaceRivalsEachWay = 6;

/// The threads of a block are not checked for races in a kernel with more
/// barriers than this, since each pair of accesses looks at all of them.
inline constexpr size_t maxKernelBarriers = 128;

/// The operands of at most this many views behind a cast count as involved in
/// it.
inline constexpr unsigned maxLayoutViewChain = 16;

/// A loop's last write is sought through at most this many levels of nesting.
inline constexpr unsigned maxLostUpdateNesting = 8;

/// A carried value is traced back through at most this many writes, beyond
/// which no lost update is reported.
inline constexpr unsigned maxLostUpdateChain = 16;

/// A parallel insert is checked for overlap with only this many ops before it.
inline constexpr int maxParallelInsertNeighbours = 16;

/// On a path with more variables than this, no extent is taken to be
/// unconstrained.
inline constexpr size_t maxShapePathVariables = 64;

/// A tensor or buffer with more writes than this is not checked for unwritten
/// elements.
inline constexpr size_t maxCoveringWrites = 64;

/// The slice behind a tile is sought through at most this many inits of
/// destination-style ops.
inline constexpr unsigned maxTileInitChain = 16;

//===----------------------------------------------------------------------===//
// Rewrites and fixes
//===----------------------------------------------------------------------===//

/// A statement of more bytes than this is not cloned into a window as a
/// producer.
inline constexpr size_t maxWindowProducerBytes = 4096;

/// A window takes at most this many producers of its op, the nearest first.
inline constexpr size_t maxWindowProducers = 8;

/// A window takes at most this many levels of an op's producers.
inline constexpr unsigned maxWindowDepth = 4;

/// An edit makes this many levels of users dirty, because a rewrite looks at
/// maxWindowDepth levels of an op's producers, and at their constants.
inline constexpr unsigned dirtyUserDepth = 5;

/// This many slots past an op's operands hold a canary, so that a fold that
/// reads them is detected.
inline constexpr unsigned canaryOperandSlots = 4;

/// Canonicalizing a window, whose dozen ops take a few steps each, is reported
/// as not settling after this many steps.
inline constexpr size_t maxCanonicalizationSteps = 200;

/// A change of type is carried into at most this many users, and further ones
/// are not rewritten.
inline constexpr size_t maxRetypedUsers = 256;

/// A preview of a text of fewer bytes than this parses it again after every
/// step.
inline constexpr size_t minBatchedPreviewBytes = 1 << 14;

/// In a longer text, a preview takes one step per this many bytes between
/// parses, so that more steps share a slower parse.
inline constexpr size_t previewBytesPerStep = 512;

//===----------------------------------------------------------------------===//
// Running and comparing
//===----------------------------------------------------------------------===//

/// The runs of one comparison may together hold this many bytes.
inline constexpr int64_t maxRunBytes = int64_t{32} << 30;

/// A run may have this many buffers and tensors at once.
inline constexpr int64_t maxLiveStorages = 1 << 22;

/// The calls of a run may be nested this deep.
inline constexpr unsigned maxCallDepth = 10'000;

/// A run has a stack of this many bytes, which is enough for its deepest call.
inline constexpr unsigned runStackBytes = 256 << 20;

/// A run may make this many buffers in all. Each has its own part of the
/// address space, and the last part is for the pointers that external code
/// gives.
inline constexpr std::uint32_t maxAllocations = (1 << 28) - 2;

/// A block of a GPU may have this many threads, and this many of them may wait
/// at once. Real GPUs allow 1,024.
inline constexpr int64_t maxBlockThreads = 1 << 20;
inline constexpr size_t maxWaitingThreads = 2048;

/// A GPU's thread has a stack of this many bytes, which is enough for calls
/// that are nested this deep.
inline constexpr size_t threadStackBytes = 1 << 20;
inline constexpr unsigned maxThreadCallDepth = 32;

/// LLVM gets a stack of this many bytes to compile a loop.
inline constexpr unsigned compilerStackBytes = 16 << 20;

/// A struct or an array of the LLVM dialect may have this many fields, where a
/// vector or a long array of numbers counts as one.
inline constexpr size_t maxAggregateFields = 4096;

/// The uses of a pointer are followed through at most this many values, and are
/// unknown beyond that.
inline constexpr size_t maxFollowedPointerValues = 1 << 14;

/// A register of the core language has at most this many lanes.
inline constexpr unsigned maxLanes = 32;

/// A vector of at most this many elements lives in registers, and a larger one
/// in memory, like a tensor.
inline constexpr int64_t maxRegisterElements = 256;

/// A loop over vectors in registers is unrolled up to this many iterations, and
/// beyond that the vectors are moved to memory.
inline constexpr int64_t maxUnrolledVectorIterations = 256;

/// A loop over elements in memory is unrolled up to this many iterations.
inline constexpr int64_t maxUnrolledIterations = 12;

/// A loop of more core instructions than this is not compiled as a whole,
/// because LLVM cannot be cancelled. Its inner loops still are.
inline constexpr size_t maxCompiledInstructions = 24'000;

/// A loop is compiled once stepping it has taken as long as stepping this many
/// instructions, and the following number for each instruction that it has.
/// That is a little less than the time that LLVM needs.
inline constexpr int64_t heatToCompile = 400'000;
inline constexpr int64_t heatToCompilePerInstruction = 4'000;

/// A process keeps the machine code of at most this many loops for later use.
inline constexpr size_t maxCachedKernels = 1024;

/// A loop with independent iterations is shared among threads if it takes at
/// least this many steps.
inline constexpr int64_t minThreadedSteps = 1 << 21;

/// A thread takes at most about this many steps at a time, so that a run can be
/// cancelled.
inline constexpr int64_t maxStepsPerThreadTask = 1 << 28;

/// Seeded data is made in blocks of this many elements, each with a generator
/// of its own, so that threads can share the work.
inline constexpr int64_t seededBlockElements = 1 << 18;

/// A seeded argument or weight of at least this many elements is made once for
/// all runs on one input.
inline constexpr int64_t minSharedSeededElements = 1 << 12;

/// A run is kept for later comparisons if it took at least this many steps.
inline constexpr int64_t minKeptRunSteps = 1 << 24;

/// A function whose run takes this many steps is slow: it gets so few inputs
/// that each is judged with more care.
inline constexpr int64_t minSlowRunSteps = 1 << 24;

/// Once a comparison has enough inputs, it looks for more until it has spent
/// about 2 in this many of its steps.
inline constexpr int64_t defaultSearchDivisor = 192;

/// The kept runs of a worker hold at most about this many bytes.
inline constexpr int64_t maxKeptRunBytes = 256 << 20;

/// A worker keeps this many stages of a pipeline parsed and translated.
inline constexpr size_t maxKeptStages = 8;

/// An observed call keeps tensors that it no longer uses, up to this many
/// bytes.
inline constexpr int64_t maxKeptTensorBytes = int64_t{1} << 30;

/// Between two stops, an observed run copies up to this many bytes, so that an
/// update does not overwrite a kept tensor.
inline constexpr int64_t maxKeptCopyBytes = 128 << 20;

/// The summary of a value shows about this many elements.
inline constexpr int64_t maxSummaryElements = 16;

/// A list of variables counts the undefined elements of values up to this size.
inline constexpr int64_t maxQuicklyScannedElements = 1 << 16;

/// The least, the greatest and the mean element are found for values up to this
/// size.
inline constexpr int64_t maxScannedElements = 1 << 28;

/// The debugger lists this many of the latest values, and puts the others into
/// a scope of their own.
inline constexpr size_t maxListedVariables = 200;

/// The debugger gives at most this many children of a variable at once.
inline constexpr int64_t maxVariablesPerPage = 10'000;

/// The debugger looks for arguments for about this many seconds.
inline constexpr int64_t debugSearchSeconds = 2;

/// The search for the first wrong value records this many values inside one
/// statement of a function, and this many in all.
inline constexpr int64_t maxRecordedPerStatement = 100'000;
inline constexpr int64_t maxRecordedValues = 500'000;

/// It records up to this many bytes for each version.
inline constexpr int64_t maxRecordedBytes = 256 << 20;

/// It is left out if a run takes more than 1/N of the budget.
inline constexpr int64_t firstWrongValueDivisor = 8;

/// The picture of the wrong elements has at most this many rows and columns.
inline constexpr int64_t maxPictureRows = 8;
inline constexpr int64_t maxPictureColumns = 64;

/// A NumPy array may have this many bytes.
inline constexpr int64_t maxArrayBytes = int64_t{2} << 30;

/// A run shows a value with more elements than this as elided.
inline constexpr int64_t maxShownElements = 1 << 22;

/// A fault shows about this many of its calls and loops at each end, and only
/// counts those between.
inline constexpr size_t faultNotesAtEachEnd = 12;

/// A called function with more levels of calls below it than this is first
/// compared with opaque calls where possible, since running all such functions
/// in full would take quadratic time.
inline constexpr size_t maxShortCallChain = 32;

/// A comparison of functions stops generating inputs after this many attempts.
inline constexpr unsigned maxInputAttempts = 4000;

/// A translated program with more functions than this is reused for the next
/// function of its chunk, and a smaller one is translated anew.
inline constexpr size_t maxRetranslatedFunctions = 8;

/// Once this many inputs have agreed, the search for more gets only the share
/// of steps that quickSearchDivisor allows.
inline constexpr size_t manyComparedInputs = 48;

/// After manyComparedInputs inputs, the steps of the search are divided by at
/// least this.
inline constexpr int64_t quickSearchDivisor = 4096;

/// A comparison stops after this many inputs, even if steps are left.
inline constexpr size_t maxComparedInputs = 2048;

/// A comparison stops if this many inputs were all uninformative, since more
/// will not help.
inline constexpr size_t maxUninformativeInputs = 64;

/// Each input is charged this many steps, which is about as long as making and
/// comparing it takes.
inline constexpr int64_t overheadStepsPerInput = 15'000;

/// Only the first this many inputs on which the versions agree are kept.
inline constexpr size_t maxKeptAgreeingInputs = 12;

/// A retry with a changed input may take this many steps, plus twice those of
/// the longest run.
inline constexpr int64_t minRetrySteps = 1'000'000;

/// A run with wide ops may take this many times the usual steps, since a wide
/// op takes more than its native form.
inline constexpr int64_t wideRunStepFactor = 8;

/// When this many unequal elements are held, the half that differ least are
/// dropped.
inline constexpr size_t maxUnequalElements = 1 << 22;

/// A generated argument with more elements than this is not spelled out and
/// simplified element by element.
inline constexpr int64_t maxSpelledOutElements = 64;

//===----------------------------------------------------------------------===//
// Lit tests
//===----------------------------------------------------------------------===//

/// Typos in a word are counted up to this many, and a larger count only means
/// that there are more.
inline constexpr unsigned maxCountedTypos = 2;

/// A keyword or prefix shorter than this must match exactly, because one typo
/// would turn it into a different word.
inline constexpr size_t minKeywordLengthForTypos = 5;

/// An expression of lit features that is nested this deep is invalid.
inline constexpr unsigned maxFeatureExpressionDepth = 200;

/// A script whose own substitutions add more bytes than this is flawed, with a
/// message that spells out this size.
inline constexpr size_t maxSubstitutionBytes = size_t{1} << 20;

//===----------------------------------------------------------------------===//
// Diffs, messages and hovers
//===----------------------------------------------------------------------===//

/// A unified diff shows this many unchanged lines on each side of a change.
inline constexpr size_t diffContextLines = 3;

/// A message lists this many line numbers and counts the rest, unless only one
/// is left.
inline constexpr size_t maxListedLines = 8;

/// When a dump is normalized, an alias of more bytes than this is named by its
/// hash instead of being inlined.
inline constexpr size_t maxInlinedAliasBytes = 1000;

/// A focused diff selects at most this many lines on each side.
inline constexpr size_t maxFocusedDiffLines = 8;

/// A focused diff cuts a line off after this many bytes.
inline constexpr size_t maxFocusedDiffLineBytes = 1000;

/// A hover cuts the definition of an alias off after this many bytes.
inline constexpr size_t maxHoverAliasBytes = 2000;

/// The text bar of a slice is scaled down to about this many cells.
inline constexpr int64_t maxSliceBarCells = 32;

/// The picture of a slice is scaled to about this many pixels in height, to fit
/// a hover of about 250.
inline constexpr int64_t slicePictureHeight = 128;

/// The picture of a slice is scaled to about this many pixels in width.
inline constexpr int64_t slicePictureWidth = 320;

//===----------------------------------------------------------------------===//
// Processes and sockets (for server/os, which cannot include workers/)
//===----------------------------------------------------------------------===//

/// A wait for a child process checks for an interruption at intervals of this
/// many milliseconds.
inline constexpr int childPollMilliseconds = 50;

/// A message of up to this many bytes is sent in one write with its size, which
/// wakes the reader only once, and a larger one is not worth copying for that.
inline constexpr size_t maxSingleWriteBytes = 1 << 16;

} // namespace slicewise::limits
