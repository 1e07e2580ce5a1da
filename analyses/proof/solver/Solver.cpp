#include "proof/solver/Solver.h"

#include "support/Limits.h"

#include "mlir/Analysis/Presburger/IntegerRelation.h"
#include "llvm/ADT/IntEqClasses.h"

#include <map>
#include <unordered_map>

using namespace mlir::presburger;

namespace slicewise::proof {
namespace {

using Status = Solution::Status;

/// A group of formulas that shares no variable with any other group.
struct Component {
  llvm::SetVector<Variable> variables;
  std::vector<const Formula *> formulas;
};

/// Estimates the cost of sampling in advance, because the Presburger library
/// cannot be interrupted. Most of its time goes into basis reduction, which
/// coefficients other than 0, 1 and -1 make necessary.
int64_t stepsToSample(const IntegerPolyhedron &convex) {
  int64_t factors = 0;
  for (unsigned variable : llvm::seq(convex.getNumVars())) {
    for (unsigned row : llvm::seq(convex.getNumInequalities()))
      factors += abs(convex.atIneq(row, variable)) > 1 ? 1 : 0;
    for (unsigned row : llvm::seq(convex.getNumEqualities()))
      factors += abs(convex.atEq(row, variable)) > 1 ? 1 : 0;
  }
  int64_t entries = int64_t{convex.getNumConstraints()} * convex.getNumVars();
  return 4 + (entries + factors * factors * factors) / 3;
}

using Sample = std::optional<llvm::SmallVector<Integer, 8>>;

/// Returns an integer point of the polyhedron, or nullopt if it has none.
/// Results are cached, because the ops of a loop nest pose the same few
/// problems.
Sample sampleOf(const IntegerPolyhedron &convex) {
  // The origin, which is the first iteration of every loop, is often a
  // solution.
  if (llvm::SmallVector<Integer, 8> origin(convex.getNumVars());
      convex.containsPoint(origin))
    return origin;
  using Problem = std::vector<Integer>;
  auto hashOf = [](const Problem &numbers) -> size_t {
    return llvm::hash_combine_range(numbers);
  };
  thread_local std::unordered_map<Problem, Sample, decltype(hashOf)> known;
  thread_local size_t numbersKept = 0;
  Problem problem{Integer(convex.getNumVars()),
                  Integer(convex.getNumEqualities())};
  problem.reserve(2 + size_t{convex.getNumConstraints()} * convex.getNumCols());
  for (unsigned row : llvm::seq(convex.getNumEqualities()))
    llvm::append_range(problem, convex.getEquality(row));
  for (unsigned row : llvm::seq(convex.getNumInequalities()))
    llvm::append_range(problem, convex.getInequality(row));
  if (auto found = known.find(problem); found != known.end())
    return found->second;
  if (numbersKept += problem.size();
      numbersKept > limits::maxSolverCacheNumbers) {
    known.clear();
    numbersKept = problem.size();
  }
  return known[std::move(problem)] = convex.findIntegerSample();
}

class CaseSearch {
public:
  CaseSearch(const Component &component, Point &point, SolverBudget &budget)
      : component(component), point(point), budget(budget) {}

  Status run() {
    return search(IntegerPolyhedron(
                      PresburgerSpace::getSetSpace(component.variables.size())),
                  {}, component.formulas);
  }

private:
  void add(const Formula &formula, IntegerPolyhedron &convex,
           std::vector<const Formula *> &open) const {
    if (formula.kind == Formula::Kind::Any)
      return open.push_back(&formula);
    for (const Formula &part : formula.parts)
      add(part, convex, open);
    if (formula.kind == Formula::Kind::All)
      return;
    llvm::SmallVector<Integer, 8> row(component.variables.size() + 1);
    for (const auto &[variable, factor] : formula.sum.terms)
      row[llvm::find(component.variables, variable) -
          component.variables.begin()] = factor;
    row.back() = formula.sum.constant;
    if (formula.kind == Formula::Kind::IsZero)
      convex.addEquality(row);
    else
      convex.addInequality(row);
  }

  /// Adds `added` to the problem and samples `convex`. It branches on a
  /// disjunction in `open` only if the sample violates that disjunction.
  Status search(IntegerPolyhedron convex, std::vector<const Formula *> open,
                llvm::ArrayRef<const Formula *> added) {
    for (const Formula *formula : added)
      add(*formula, convex, open);
    if (++cases > limits::maxSolverCases ||
        !budget.spend(stepsToSample(convex)))
      return Status::GaveUp;
    Sample sample = sampleOf(convex);
    if (!sample)
      return Status::None;
    for (auto [variable, value] : llvm::zip(component.variables, *sample))
      point[variable] = value;
    auto missed = llvm::find_if(
        open, [&](const Formula *formula) { return !formula->holdsAt(point); });
    if (missed == open.end())
      return Status::Found;
    const Formula *alternatives = *missed;
    open.erase(missed);
    for (const Formula &alternative : alternatives->parts)
      if (Status status = search(convex, open, &alternative);
          status != Status::None)
        return status;
    return Status::None;
  }

  const Component &component;
  Point &point;
  SolverBudget &budget;
  int cases = 0;
};

} // namespace

Solution solve(const Formula &formula, const Variables &variables,
               size_t mostRelatedVariables) {
  llvm::SetVector<Variable> all;
  if (!variables.collect(formula, all, limits::maxSolverVariables))
    return {};
  std::vector<const Formula *> conjuncts;
  if (formula.kind == Formula::Kind::All)
    llvm::append_range(conjuncts, llvm::make_pointer_range(formula.parts));
  else
    conjuncts.push_back(&formula);
  for (Variable variable : all)
    conjuncts.push_back(&variables.definitionOf(variable));

  // The conjuncts are numbered first, and the variables after them.
  llvm::IntEqClasses classes(conjuncts.size() + all.size());
  for (auto [number, conjunct] : llvm::enumerate(conjuncts))
    conjunct->forEachSum([&](const Linear &sum) {
      for (const auto &term : sum.terms)
        classes.join(number, conjuncts.size() +
                                 (llvm::find(all, term.first) - all.begin()));
    });
  std::map<unsigned, Component> components;
  for (auto [number, conjunct] : llvm::enumerate(conjuncts))
    components[classes.findLeader(number)].formulas.push_back(conjunct);
  for (auto [number, variable] : llvm::enumerate(all))
    components[classes.findLeader(conjuncts.size() + number)].variables.insert(
        variable);

  Solution solution{Status::Found};
  for (const auto &[leader, component] : components) {
    bool isTrivial = component.variables.empty() &&
                     llvm::all_of(component.formulas, [](const Formula *each) {
                       return each->holdsAt(Point());
                     });
    if (isTrivial)
      continue;
    Status status = Status::GaveUp;
    if (component.variables.empty())
      status = Status::None;
    else if (component.variables.size() <= mostRelatedVariables)
      status = CaseSearch(component, solution.point, variables.budget).run();
    if (status == Status::None)
      return {Status::None};
    if (status == Status::GaveUp)
      solution.status = status;
  }
  return solution;
}

} // namespace slicewise::proof
