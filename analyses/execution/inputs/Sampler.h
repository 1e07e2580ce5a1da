#pragma once

#include "execution/inputs/InputSearch.h"
#include "execution/inputs/KeptRuns.h"
#include "support/Limits.h"

namespace slicewise::execution {

/// How much a search may take.
struct Effort {
  std::int64_t steps;
  unsigned attempts = 1000;
  /// Once the program has run, more inputs are worth only this part of the
  /// steps.
  std::int64_t searchDivisor = limits::defaultSearchDivisor;
  /// So many inputs are tried even so, if half of the steps allow it.
  unsigned leastInputs = 1;
  Budget::Pulse pulse;
  /// If it is set, the runs that print nothing go through it.
  KeptRuns *keptRuns = nullptr;
  /// These two are for the proof of a comparison; see ProofOptions.
  std::int64_t solverSteps = 0;
  bool isOfFragment = false;
  /// It is told when a proof begins and ends, so that a crash of the solver can
  /// be told from any other.
  std::function<void(bool isInside)> aroundProof = [](bool) {};
};

struct Sample {
  Input input;
  Execution run;
  /// What it printed, if it was asked for.
  std::string output;
};

/// Finds inputs on which a program is defined, since no other teaches anything.
class Sampler {
public:
  /// See InputSearch.
  Sampler(const Program &program, llvm::ArrayRef<mlir::Type> types,
          const Input &given, Effort effort, const InputHints *hints,
          bool prints = false);

  /// Nothing once `spent` has passed the limit, or there is nothing left to
  /// vary.
  std::optional<Sample> next(std::int64_t limit);

  std::int64_t spent = 0;
  /// The inputs on which the program was at fault, and the first of them.
  size_t faultCount = 0;
  Input firstFaulty;
  /// Of the runs that did not end well, the first that got furthest.
  std::optional<Sample> bestFailure;

private:
  Sample attempt();

  const Program &program;
  InputSearch search;
  Effort effort;
  bool prints;
  /// For one run. It starts low, as some inputs may loop for ever.
  std::int64_t allowance;
  bool hasFound = false;
  /// The attempts that it may make before one works.
  unsigned patience = 1000;
  int refundCount = 0;
  size_t furthest = 0;
};

} // namespace slicewise::execution
