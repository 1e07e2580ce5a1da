#include "proof/symbolic/Prover.h"

#include "proof/solver/Solver.h"
#include "proof/symbolic/BlockingGuards.h"
#include "support/Limits.h"

namespace slicewise::proof {
namespace {

Proof unknownFor(UnknownReason obstacle) { return {.obstacle = obstacle}; }

class Prover {
public:
  Prover(const ProofGoal &goal, const PathCondition &path,
         const BlockingGuards &blockers, Model &model)
      : goal(goal), path(path), blockers(blockers), model(model),
        variables(model.variables) {
    for (const Guard &guard : path.conditions)
      obligations.push_back(guard.holds);
    for (const Guard &guard : path.assumptions)
      given.push_back(guard.holds);
    // A size that is the same in every iteration is taken not to be zero.
    for (const Linear &size : goal.sizes)
      if (Formula isNotEmpty = negated(equals(size, 0));
          !variables.surely(isNotEmpty))
        (variables.varies(size) ? obligations : given)
            .push_back(std::move(isNotEmpty));
    runs = allOf({allOf(obligations), allOf(given)});
    std::vector<Formula> firstTrips;
    for (Variable trip : blockers.earlyExitTrips)
      firstTrips.push_back(equals(Linear::of(trip), 0));
    reachableFault = allOf({goal.fault, allOf(std::move(firstTrips))});
    for (const Loop &loop : path.loops)
      choices.push_back(loop.trip);
    choices.append(goal.choices);
  }

  Proof run() {
    Formula wrong = allOf({reachableFault, runs});
    Solution example = solve(wrong, variables);
    if (!example.exists())
      return {example.isImpossible() ? Verdict::Inside : Verdict::Unknown};

    std::vector<Formula> exact{wrong};
    for (const Loop &loop : path.loops)
      if (!loop.lastTrip)
        exact.push_back(equals(Linear::of(loop.trip), 0));
    if (exact.size() > 1)
      if (Solution first = solve(allOf(exact), variables); first.exists()) {
        example = std::move(first);
        wrong = allOf(exact);
        exact.resize(1);
      }
    bool isAlwaysWrong =
        goal.choices.empty() && !blockers.hasUnreadableGuard &&
        solve(allOf({negated(goal.fault), runs}), variables).isImpossible();
    if (isAlwaysWrong)
      return proofAt(pinsAt(earliest(wrong, example.point)));
    if (choices.empty() || exact.size() > 1)
      return unknownFor(UnknownReason::Argument);
    if (!blockers.hasUnreadableGuard)
      takeUnrelatedCodeToRun();
    obligations.push_back(reachableFault);
    assumed = allOf(given);
    if (isWitness(pinsAt(example.point))) {
      Formula first = pinsAt(earliest(wrong, example.point));
      return proofAt(isWitness(first) ? first : pinsAt(example.point));
    }
    // The solver's example may lie in a trip that only some unknowns reach.
    if (!goal.choices.empty()) {
      Formula first = pinsAt(earliest(wrong, example.point));
      return isWitness(first) ? proofAt(first)
                              : unknownFor(UnknownReason::Argument);
    }
    return tryFirstAndLastTrips(example.point);
  }

private:
  /// Returns the choices that the formula depends on. With `byUnknowns`, it
  /// adds the trips of the loops in which one of the formula's unknowns is
  /// recomputed.
  llvm::SetVector<Variable> choicesIn(const Formula &formula,
                                      bool byUnknowns) const {
    llvm::SetVector<Variable> all, found;
    if (!variables.collect(formula, all, limits::maxProverVariables))
      return {choices.begin(), choices.end()};
    for (Variable variable : all) {
      if (llvm::is_contained(choices, variable))
        found.insert(variable);
      mlir::Value origin = model.originOf(variable);
      if (byUnknowns && origin && variables.varies(Linear::of(variable)))
        for (const Loop &loop : path.loops)
          if (loop.contains(origin.getParentBlock()))
            found.insert(loop.trip);
    }
    return found;
  }

  /// Keeps only the choices that the fault depends on, and those that share a
  /// condition with them. All other conditions become assumptions, as does the
  /// fact that a chosen loop with independent bounds is not empty.
  void takeUnrelatedCodeToRun() {
    llvm::SetVector<Variable> chosen =
        choicesIn(reachableFault, /*byUnknowns=*/false);
    chosen.insert_range(goal.choices);
    auto isChosen = [&](Variable choice) { return chosen.contains(choice); };
    std::vector<std::pair<Formula, llvm::SetVector<Variable>>> open;
    for (const Formula &obligation : std::exchange(obligations, {}))
      open.emplace_back(obligation, choicesIn(obligation, /*byUnknowns=*/true));
    auto becomesObligation = [&](const auto &condition) {
      if (llvm::none_of(condition.second, isChosen))
        return false;
      chosen.insert_range(condition.second);
      obligations.push_back(condition.first);
      return true;
    };
    while (std::erase_if(open, becomesObligation) > 0)
      continue;
    llvm::append_range(given, llvm::make_first_range(open));
    for (const Loop &loop : path.loops)
      if (isChosen(loop.trip) &&
          llvm::none_of(choicesIn(loop.runs(), /*byUnknowns=*/true), isChosen))
        given.push_back(loop.runs());
    llvm::erase_if(choices, std::not_fn(isChosen));
  }

  Formula pinsAt(const Point &point) const {
    std::vector<Formula> pins;
    for (Variable choice : choices)
      pins.push_back(equals(Linear::of(choice), point.lookup(choice)));
    return allOf(std::move(pins));
  }

  bool isWitness(const Formula &pins) const {
    return llvm::all_of(
        llvm::reverse(obligations), [&](const Formula &obligation) {
          return solve(allOf({negated(obligation), pins, assumed}), variables)
              .isImpossible();
        });
  }

  Proof proofAt(const Formula &pins) const {
    Formula witness = allOf({pins, goal.fault, runs});
    // Any trip of the other loops would do, and the first gives the simplest
    // numbers for the message.
    std::vector<Formula> plain{witness};
    for (const Loop &loop : path.loops)
      if (!llvm::is_contained(choices, loop.trip))
        plain.push_back(equals(Linear::of(loop.trip), 0));
    if (plain.size() > 1 && solve(allOf(plain), variables).exists())
      witness = allOf(std::move(plain));
    Solution solution = solve(witness, variables);
    return solution.exists()
               ? Proof{Verdict::Outside, std::move(solution.point),
                       std::move(witness)}
               : Proof();
  }

  /// Minimizes each choice in turn by binary search, to find the earliest point
  /// at which the formula holds.
  Point earliest(Formula formula, Point point) const {
    for (Variable choice : choices) {
      for (Integer least(0); least < point.lookup(choice);) {
        Integer middle =
            least == 0
                ? least
                : llvm::floorDiv(least + point.lookup(choice), Integer(2));
        Solution lower = solve(
            allOf({atMost(Linear::of(choice), middle), formula}), variables);
        if (lower.exists())
          point = std::move(lower.point);
        else
          least = middle + 1;
      }
      formula =
          allOf({equals(Linear::of(choice), point.lookup(choice)), formula});
    }
    return point;
  }

  /// Tries the first and the last trip of the innermost loops that affect the
  /// fault. If a bound is unknown, no constant identifies the faulty trip, but
  /// the expression for the last trip may.
  Proof tryFirstAndLastTrips(const Point &example) const {
    llvm::SmallVector<Variable> tried;
    for (const Loop &loop : llvm::reverse(path.loops)) {
      bool matters = false;
      goal.fault.forEachSum([&](const Linear &sum) {
        matters = matters || variables.dependsOn(sum, loop.trip);
      });
      if (matters && loop.lastTrip &&
          tried.size() < limits::maxFirstAndLastTripLoops)
        tried.push_back(loop.trip);
    }
    for (unsigned lasts = 0; !tried.empty() && lasts < 1U << tried.size();
         ++lasts) {
      std::vector<Formula> pins;
      for (const Loop &loop : path.loops) {
        if (!llvm::is_contained(choices, loop.trip))
          continue;
        size_t position = llvm::find(tried, loop.trip) - tried.begin();
        Linear trip = position == tried.size()
                          ? Linear(example.lookup(loop.trip))
                          : Linear();
        pins.push_back(equals(Linear::of(loop.trip),
                              lasts >> position & 1 ? *loop.lastTrip : trip));
      }
      if (Formula all = allOf(std::move(pins)); isWitness(all))
        if (Proof proof = proofAt(all); proof.verdict == Verdict::Outside)
          return proof;
    }
    return unknownFor(UnknownReason::Argument);
  }

  const ProofGoal &goal;
  const PathCondition &path;
  const BlockingGuards &blockers;
  const Model &model;
  Variables &variables;
  llvm::SmallVector<Variable> choices;
  /// These must be proved at a witness, for all values of the unknowns.
  std::vector<Formula> obligations;
  /// These may be assumed at a witness. `assumed` is their conjunction.
  std::vector<Formula> given;
  Formula assumed;
  Formula runs;
  /// The fault, restricted to trips that no early exit can prevent.
  Formula reachableFault;
};

} // namespace

llvm::SmallVector<mlir::Value>
valuesAmong(llvm::ArrayRef<mlir::OpFoldResult> entries) {
  llvm::SmallVector<mlir::Value> values;
  for (mlir::OpFoldResult entry : entries)
    if (auto value = llvm::dyn_cast<mlir::Value>(entry))
      values.push_back(value);
  return values;
}

void addValuesBehind(const Formula &formula, const Model &model,
                     llvm::SmallVectorImpl<mlir::Value> &values) {
  llvm::SetVector<Variable> found;
  model.variables.collect(formula, found, limits::maxProverVariables);
  for (Variable variable : found)
    if (mlir::Value origin = model.originOf(variable))
      values.push_back(origin);
}

/// Records which unknown prevented the proof. It prefers one in the fault to
/// one in the path, and a value that the model cannot follow to an argument.
static void explain(Proof &proof, const Formula &fault,
                    const PathCondition &path, const Model &model) {
  for (const Formula &formula : {fault, path.holds()}) {
    llvm::SetVector<Variable> found;
    model.variables.collect(formula, found, limits::maxProverVariables);
    for (Variable variable : found) {
      if (model.variables.kindOf(variable) != Variables::Kind::Unknown)
        continue;
      mlir::Value origin = model.originOf(variable);
      if (!origin || !model.isInput(origin)) {
        proof.obstacle = origin             ? UnknownReason::OpaqueValue
                         : formula == fault ? UnknownReason::Nonlinear
                                            : UnknownReason::Guard;
        proof.unknown = origin;
        return;
      }
      proof.unknown = proof.unknown ? proof.unknown : origin;
    }
    if (proof.unknown)
      return;
  }
  proof.obstacle = UnknownReason::SolverLimit;
}

/// Whether more of the function could tell more about the unknowns.
static bool restsOnOpaqueValue(const Formula &formula, const Model &model) {
  llvm::SetVector<Variable> found;
  return !model.variables.collect(formula, found, limits::maxProverVariables) ||
         llvm::any_of(found, [&](Variable variable) {
           mlir::Value origin = model.originOf(variable);
           return origin && !model.isInput(origin);
         });
}

Proof prove(const ProofGoal &goal, Model &model) {
  // Cheap bounds clear most ops, which saves computing their path conditions.
  if (model.variables.surely(negated(goal.fault)))
    return {Verdict::Inside};
  PathCondition path = model.pathTo(goal.op);
  path.append(goal.inCallee);
  Proof proof = Prover(goal, path, BlockingGuards(), model).run();
  if (proof.verdict == Verdict::Unknown) {
    if (proof.obstacle == UnknownReason::Argument)
      explain(proof, goal.fault, path, model);
    if (model.isAbridged &&
        restsOnOpaqueValue(allOf({goal.fault, path.holds()}), model))
      model.lackingContext.insert(goal.op);
  }
  if (proof.verdict != Verdict::Outside)
    return proof;
  BlockingGuards blockers = findBlockingGuards(goal, path, model);
  if (blockers.isEmpty())
    return proof;
  if (model.isAbridged)
    model.lackingContext.insert(goal.op);
  // The goal's extra choices may stand for later trips, which an early exit
  // could prevent.
  if (blockers.isFatal ||
      (!blockers.earlyExitTrips.empty() && !goal.choices.empty()))
    return unknownFor(UnknownReason::Guard);
  proof = Prover(goal, path, blockers, model).run();
  return proof.verdict == Verdict::Outside ? proof
                                           : unknownFor(UnknownReason::Guard);
}

std::optional<Integer> valueAt(const Proof &proof, const Linear &sum,
                               const Variables &variables) {
  if (sum.terms.empty())
    return sum.constant;
  // The sum may have variables that the witness lacks, so a tautology brings
  // them into the query.
  Solution some =
      solve(allOf({anyOf({atMost(sum, 0), atMost(0, sum)}), proof.witness}),
            variables);
  Integer value = sum.at(some.point);
  if (some.exists() &&
      solve(allOf({negated(equals(sum, value)), proof.witness}), variables)
          .isImpossible())
    return value;
  return std::nullopt;
}

bool neverHolds(const Formula &formula, const PathCondition &path,
                const Variables &variables) {
  return variables.surely(negated(formula)) ||
         solve(allOf({formula, path.holds()}), variables).isImpossible();
}

} // namespace slicewise::proof
