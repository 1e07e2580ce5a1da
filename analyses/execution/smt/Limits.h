#pragma once

// The limits of a proof by the solver. All count work and none counts time, so
// no answer depends on the machine.

#include <cstddef>
#include <cstdint>

namespace slicewise::limits {

/// The terms that one attempt at a proof may make, and the instructions that it
/// may execute.
inline constexpr std::int64_t maxProofSteps = 400'000;

/// One step of Z3, as its `rlimit` counts them, costs about this many steps of
/// a run.
inline constexpr std::int64_t runStepsPerSolverStep = 2'000;

/// A step of Z3 on numbers takes so much longer than one on bits.
inline constexpr std::int64_t weightOfStepOnNumbers = 8;

/// One query gets at most this many steps, whatever the budget. A worker is
/// taken to hang if it shows no progress for 10 seconds, and this takes 1 to 4.
inline constexpr std::int64_t maxStepsOfQuery = 4'000'000;

/// A query on bits is not asked if its products and quotients are larger than
/// those of about 8 divisions of 64 bits.
inline constexpr std::int64_t maxGatesOfQuery = 1 << 17;

/// The steps of Z3 for the proof of one fix.
inline constexpr std::int64_t maxSolverStepsForFix = 2'000'000;

/// The steps of Z3 for a question that only simplifies another.
inline constexpr std::int64_t maxStepsToDecide = 100'000;

/// So many such questions are asked for one goal.
inline constexpr unsigned maxDecisions = 300;

/// A product of unknowns is related to so many earlier ones, and is known for
/// so many constant values of a factor.
inline constexpr std::size_t maxRelatedProducts = 16;
inline constexpr std::size_t maxExpectedFactors = 12;

/// The search for equal parts of a goal stops after so many have proved
/// unequal.
inline constexpr int maxFailedMerges = 8;

/// A read looks through this many writes.
inline constexpr int maxUnfoldedWrites = 600;

/// The solver sees the elements of a constant of up to this size.
inline constexpr std::int64_t maxUnfoldedDataElements = 256;

inline constexpr std::int64_t maxElementsComparedOneByOne = 256;

/// Nested loops are unrolled if their innermost body runs at most this often.
inline constexpr std::uint64_t maxProofUnrolling = 256;

inline constexpr unsigned maxProofCallDepth = 64;

/// No size of an argument, and no product of its sizes, is taken to exceed
/// this. No machine has the memory for more.
inline constexpr std::int64_t maxProvedElements = std::int64_t{1} << 56;

/// With --alias, there is a proof for each way in which buffers can be the
/// same. Four buffers of one type have this many.
inline constexpr std::size_t maxProvedAliasPatterns = 15;

inline constexpr std::size_t maxReplayedCounterexamples = 24;

/// A counterexample has sizes up to this, if there is such a one.
inline constexpr std::int64_t preferredCounterexampleSize = 8;

/// A larger argument of a counterexample lists only the elements that matter.
inline constexpr std::int64_t maxDenseCounterexampleElements = 64;

/// A counterexample counts only if no size, index or number of elements exceeds
/// this. Passes take it that those are far from the ends of their types.
inline constexpr std::int64_t maxCounterexampleSize = 1 << 24;

} // namespace slicewise::limits
