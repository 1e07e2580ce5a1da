#pragma once

#include "execution/smt/Encoder.h"
#include "execution/smt/Solver.h"

namespace slicewise::execution {

/// The one context of Z3 that a proof uses. A new context for each proof keeps
/// an answer from depending on what the worker did before.
class Session {
public:
  /// Asks whether `condition` and the facts can be true together.
  struct Query {
    Encoding encoding;
    /// With `Numbers::All`, these must begin with those of the last such query.
    RegSpan facts;
    Reg condition;
    std::int64_t steps = 0;
    /// These two are as in Solver.
    RegSpan preferences;
    llvm::function_ref<void(const Counterexample &)> replay;
  };
  enum class Result : std::uint8_t {
    Impossible,
    Possible,
    /// It is possible in the encoding, but that leaves some ops unknown.
    PerhapsPossible,
    OutOfSteps,
  };

  Session(Terms &terms, std::int64_t &stepsLeft, std::function<void()> pulse);

  Result check(const Query &query);

private:
  z3::check_result run(z3::solver &solver, const Query &query);

  Terms &terms;
  std::int64_t &stepsLeft;
  std::function<void()> pulse;
  z3::context context;
  /// Z3's count of its steps so far.
  std::uint64_t counted = 0;
  /// The queries on numbers are many and small, so they share their facts.
  z3::solver shared;
  Encoder sharedEncoder;
  size_t sharedFactCount = 0;
};

} // namespace slicewise::execution
