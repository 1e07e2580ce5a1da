#include "facts/Prover.h"

#include "facts/Doubts.h"
#include "solver/Solver.h"

namespace slicewise {
namespace {

class Prover {
public:
  Prover(const ProofGoal &goal, const PathCondition &path, const Doubts &doubts,
         Variables &variables)
      : goal(goal), path(path), doubts(doubts), variables(variables) {
    std::vector<Formula> given;
    for (const Guard &guard : path.conditions)
      duties.push_back(guard.holds);
    given.reserve(path.assumptions.size());
    for (const Guard &guard : path.assumptions)
      given.push_back(guard.holds);
    // A size that is the same in every iteration is taken not to be zero.
    for (const Linear &size : goal.sizes)
      if (Formula isNotEmpty = negated(equals(size, 0));
          !variables.surely(isNotEmpty))
        (variables.varies(size) ? duties : given)
            .push_back(std::move(isNotEmpty));
    assumed = allOf(std::move(given));
    runs = allOf({allOf(duties), assumed});
    std::vector<Formula> firstTrips;
    for (Variable trip : doubts.shortLoops)
      firstTrips.push_back(equals(Linear::of(trip), 0));
    blamed = allOf({goal.fault, allOf(std::move(firstTrips))});
    duties.push_back(blamed);
    for (const Loop &loop : path.loops)
      choices.push_back(loop.trip);
    choices.append(goal.choices);
  }

  Proof run() {
    Formula wrong = allOf({blamed, runs});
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
        goal.choices.empty() && !doubts.hasUnreadableGuard &&
        solve(allOf({negated(goal.fault), runs}), variables).isImpossible();
    if (isAlwaysWrong)
      return proofAt(pinsAt(earliest(wrong, example.point)));
    if (choices.empty() || exact.size() > 1)
      return {};
    if (isWitness(pinsAt(example.point))) {
      Formula first = pinsAt(earliest(wrong, example.point));
      return proofAt(isWitness(first) ? first : pinsAt(example.point));
    }
    return tryFirstAndLastTrips(example.point);
  }

private:
  Formula pinsAt(const Point &point) const {
    std::vector<Formula> pins;
    for (Variable choice : choices)
      pins.push_back(equals(Linear::of(choice), point.lookup(choice)));
    return allOf(std::move(pins));
  }

  bool isWitness(const Formula &pins) const {
    return llvm::all_of(llvm::reverse(duties), [&](const Formula &duty) {
      return solve(allOf({negated(duty), pins, assumed}), variables)
          .isImpossible();
    });
  }

  Proof proofAt(const Formula &pins) const {
    Formula witness = allOf({pins, goal.fault, runs});
    Solution solution = solve(witness, variables);
    return solution.exists()
               ? Proof{Verdict::Outside, std::move(solution.point),
                       std::move(witness)}
               : Proof();
  }

  /// Halves the range of each choice in turn, to the first at which it holds.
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

  /// Where the bounds are unknown, no number names the faulty trip.
  Proof tryFirstAndLastTrips(const Point &example) const {
    constexpr size_t mostLoops = 3;
    llvm::SmallVector<Variable> tried;
    for (const Loop &loop : llvm::reverse(path.loops)) {
      bool matters = false;
      goal.fault.forEachSum([&](const Linear &sum) {
        matters = matters || variables.dependsOn(sum, loop.trip);
      });
      if (matters && loop.lastTrip && tried.size() < mostLoops)
        tried.push_back(loop.trip);
    }
    for (unsigned lasts = 0;
         !tried.empty() && goal.choices.empty() && lasts < 1U << tried.size();
         ++lasts) {
      std::vector<Formula> pins;
      for (const Loop &loop : path.loops) {
        size_t position = llvm::find(tried, loop.trip) - tried.begin();
        Linear trip = position == tried.size()
                          ? Linear(example.lookup(loop.trip))
                          : Linear();
        pins.push_back(equals(Linear::of(loop.trip),
                              lasts >> position & 1 ? *loop.lastTrip : trip));
      }
      if (Formula all = allOf(std::move(pins)); isWitness(all))
        return proofAt(all);
    }
    return {};
  }

  const ProofGoal &goal;
  const PathCondition &path;
  const Doubts &doubts;
  Variables &variables;
  llvm::SmallVector<Variable> choices;
  /// What must hold at a witness, whatever the unknowns are.
  std::vector<Formula> duties;
  Formula assumed;
  Formula runs;
  /// The fault, in a trip that no exit can prevent.
  Formula blamed;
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

/// Whether more of the function could tell more about the unknowns.
static bool restsOnOpaqueValue(const Formula &formula, const Model &model) {
  constexpr size_t mostVariables = 256;
  llvm::SetVector<Variable> found;
  return !model.variables.collect(formula, found, mostVariables) ||
         llvm::any_of(found, [&](Variable variable) {
           mlir::Value origin = model.originOf(variable);
           return origin && !model.isInput(origin);
         });
}

Proof prove(const ProofGoal &goal, Model &model) {
  // Most ops are right at a glance, and need not know what leads to them.
  if (model.variables.surely(negated(goal.fault)))
    return {Verdict::Inside};
  PathCondition path = model.pathTo(goal.op);
  Proof proof = Prover(goal, path, Doubts(), model.variables).run();
  if (model.isAbridged && proof.verdict == Verdict::Unknown &&
      restsOnOpaqueValue(allOf({goal.fault, path.holds()}), model))
    model.lackingContext.insert(goal.op);
  if (proof.verdict != Verdict::Outside)
    return proof;
  Doubts doubts = doubtsAbout(goal, path, model);
  if (doubts.isEmpty())
    return proof;
  if (model.isAbridged)
    model.lackingContext.insert(goal.op);
  // Further choices may stand for later trips.
  if (doubts.isFatal || (!doubts.shortLoops.empty() && !goal.choices.empty()))
    return {};
  proof = Prover(goal, path, doubts, model.variables).run();
  return proof.verdict == Verdict::Outside ? proof : Proof();
}

std::optional<Integer> valueAt(const Proof &proof, const Linear &sum,
                               const Variables &variables) {
  if (sum.terms.empty())
    return sum.constant;
  // The sum may have variables that the proof has not.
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

} // namespace slicewise
