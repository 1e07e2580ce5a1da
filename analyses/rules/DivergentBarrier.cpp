#include "proof/control/Gpu.h"
#include "proof/memory/Elements.h"
#include "proof/solver/Solver.h"
#include "rules/support/Wording.h"

using namespace mlir;

namespace slicewise::rules {

using namespace proof;

namespace {

/// Tries to prove that one thread reaches a barrier, and that another thread of
/// its block does not reach it in the same iteration of the loops around it.
class Divergence {
public:
  /// `grid` holds the kernel's six loops on the path to the barrier.
  Divergence(Operation *barrier, ArrayRef<Loop> grid, const Facts &facts)
      : barrier(barrier), facts(facts), variables(facts.model.variables),
        path(facts.model.pathTo(barrier->getBlock())), grid(grid),
        threads(grid.drop_front(firstThreadDim)), inOther(variables) {}

  bool prove() {
    ProofGoal goal{barrier, {}, {}, {}, {}};
    ArrayRef<Guard> inKernel =
        ArrayRef(path.conditions).drop_front(threads.back().guard + 1);
    std::vector<Formula> deciding;
    for (const Guard &guard : inKernel) {
      if (!dependsOnThread(guard.holds))
        continue;
      deciding.push_back(guard.holds);
      if (auto flag = dyn_cast_if_present<Value>(guard.cause))
        goal.involved.push_back(flag);
    }
    if (deciding.empty())
      return false;
    passes = allOf(std::move(deciding));

    forgetEndedLoops(path, inOther, variables);
    std::vector<Formula> parts{passes};
    for (const Loop &loop : threads) {
      goal.choices.push_back(variables.addChoice(loop.distance, Integer(1)));
      inOther.set(loop.trip, Linear::of(goal.choices.back()));
      parts.push_back(inOther(path.conditions[loop.guard].holds));
      if (loop.variable)
        goal.involved.push_back(loop.variable);
    }
    parts.push_back(negated(inOther(passes)));
    goal.fault = allOf(std::move(parts));
    proof = slicewise::proof::prove(goal, facts.model);
    return proof.verdict == Verdict::Outside && neverCatchesUp(inKernel);
  }

  void report(Sink &sink) {
    std::vector<Linear> trips;
    for (const Loop *loop = grid.end();
         loop != path.loops.data() + path.loops.size(); ++loop)
      trips.push_back(Linear::of(loop->trip));
    Witness witness = describeWitness(barrier, proof, trips, facts);
    Report &report = sink.report(
        barrier, Severity::Warning, facts.map.nameSpan(barrier),
        llvm::formatv(
            "in block {0}, thread {1} reaches {2} and thread {3} does not{4}",
            describeIds(grid.take_front(firstThreadDim), /*isOther=*/false),
            describeIds(threads, /*isOther=*/false),
            isGpuBarrier(barrier)
                ? "this barrier"
                : "the barrier in " + facts.calls.at(barrier)->callee,
            describeIds(threads, /*isOther=*/true), witness.clause));
    report.finding.notes = std::move(witness.notes);
    if (Operation *decider = findDecider())
      report.finding.notes.push_back(
          {"the two threads part here", facts.map.nameSpan(decider)});
  }

private:
  bool dependsOnThread(const Formula &formula) const {
    bool depends = false;
    formula.forEachSum([&](const Linear &sum) {
      depends = depends || llvm::any_of(threads, [&](const Loop &loop) {
                  return variables.dependsOn(sum, loop.trip);
                });
    });
    return depends;
  }

  /// Whether the other thread reaches the barrier in no iteration that the
  /// first one skips. Otherwise both might run it equally often.
  bool neverCatchesUp(ArrayRef<Guard> inKernel) {
    std::vector<Formula> parts{negated(passes)};
    for (const Guard &guard : inKernel)
      parts.push_back(inOther(guard.holds));
    for (const Loop &loop : ArrayRef(path.loops.data(), grid.end()))
      for (const Linear &trip :
           {Linear::of(loop.trip), inOther(Linear::of(loop.trip))})
        parts.push_back(equals(trip, trip.at(proof.point)));
    return solve(allOf(std::move(parts)), variables).isImpossible();
  }

  /// Returns the condition or the loop that keeps the other thread from the
  /// barrier, or null if the witness does not show one.
  Operation *findDecider() {
    for (const Guard &guard : path.conditions) {
      if (!guard.cause || !dependsOnThread(guard.holds) ||
          inOther(guard.holds).holdsAt(proof.point))
        continue;
      if (auto flag = dyn_cast<Value>(guard.cause))
        return flag.getDefiningOp();
      if (auto *block = dyn_cast<Block *>(guard.cause))
        return block->getParentOp();
    }
    return nullptr;
  }

  /// Returns "8" or "(8, 1)", without the last dimensions if they are not known
  /// to have more than one id.
  std::string describeIds(ArrayRef<Loop> loops, bool isOther) {
    auto idIn = [&](const Loop &loop) {
      return (isOther ? inOther(loop.value) : loop.value).at(proof.point);
    };
    while (loops.size() > 1 &&
           !variables.surely(atMost(2, loops.back().distance)) &&
           idIn(loops.back()) == 0)
      loops = loops.drop_back();
    auto ids = llvm::map_to_vector(
        loops, [&](const Loop &loop) { return toString(idIn(loop)); });
    return ids.size() == 1 ? ids.front() : "(" + llvm::join(ids, ", ") + ")";
  }

  Operation *barrier;
  const Facts &facts;
  Variables &variables;
  const PathCondition &path;
  ArrayRef<Loop> grid;
  ArrayRef<Loop> threads;
  /// Maps the variables of the first thread to those of the other.
  Substitution inOther;
  /// The guards of the barrier that depend on the thread.
  Formula passes;
  Proof proof;
};

} // namespace

void checkDivergentBarrier(Operation *op, const Facts &facts, Sink &sink) {
  if (!facts.barriers.isSureBarrier(op))
    return;
  ArrayRef<Loop> loops = facts.model.pathTo(op->getBlock()).loops;
  while (!loops.empty() && !loops.back().gridDim)
    loops = loops.drop_back();
  if (loops.empty())
    return;
  Divergence divergence(op, loops.take_back(size_t{2} * firstThreadDim), facts);
  if (divergence.prove())
    divergence.report(sink);
}

} // namespace slicewise::rules
