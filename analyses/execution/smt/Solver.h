#pragma once

#include "execution/smt/Contents.h"

#include "llvm/ADT/DenseSet.h"

namespace slicewise::execution {

/// Values at which a goal may be false. They may be spurious, since the solver
/// knows less than the stepper.
struct Counterexample {
  llvm::function_ref<llvm::APInt(Reg)> valueOf;
  /// The terms of the query that read contents.
  llvm::ArrayRef<Reg> reads;
};

class Session;

/// Proves that terms are true for all values of their symbols. It
/// counts Z3's steps, so its answers do not depend on the machine.
class Solver {
public:
  enum class Answer : std::uint8_t { Proved, MayBeFalse, OutOfSteps };

  /// `steps` goes down as the solver works. `pulse` is called between queries.
  Solver(Terms &terms, Contents &contents, std::int64_t &steps,
         std::function<void()> pulse);
  Solver(const Solver &) = delete;
  Solver &operator=(const Solver &) = delete;
  ~Solver();

  void assume(Reg guard, Reg fact);
  /// Keeps a fact about a product of unknowns for the goals that have one,
  /// since it would slow down the others.
  void assumeIfNonlinear(Reg fact) { nonlinearFacts.push_back(fact); }
  /// Whether the goal is one of the facts, which takes no solver.
  bool isObvious(Reg guard, Reg goal);
  /// Whether the solver has been asked, and finds that the facts contradict
  /// each other. It could then prove anything.
  bool hasUsedContradiction();
  /// Proves the goal wherever the guard is true.
  Answer prove(Reg guard, Reg goal);

  /// It is shown each counterexample, and may throw to end the proof.
  std::function<void(const Counterexample &)> replay;
  /// A counterexample makes the first of these true that it can.
  Regs preferences;

private:
  class Strategy;
  enum class Depth : std::uint8_t { NotShared, All };
  struct Expansion {
    Reg term;
    /// Whether it reads contents that `Depth::All` would look into.
    bool hasSharedReads = false;
  };

  /// Unfolds the reads of a term. `decide` is as for `Contents::unfold`.
  Expansion expand(Reg term, Depth depth, llvm::function_ref<Reg(Reg)> decide);
  Session &session();
  /// Returns the facts with their reads unfolded.
  RegSpan expandedFacts();

  Terms &terms;
  Contents &contents;
  std::int64_t &steps;
  std::function<void()> pulse;
  Regs facts;
  Regs nonlinearFacts;
  Regs expanded;
  llvm::DenseSet<RegId> known;
  /// Whether a goal without indices was too hard on numbers. The next is likely
  /// to be another lane of the same.
  bool areNumbersTooHard = false;
  /// It is made on demand, since many proofs need no solver.
  std::unique_ptr<Session> lazySession;
};

} // namespace slicewise::execution
