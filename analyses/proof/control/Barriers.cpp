#include "proof/control/Barriers.h"

#include "parse/StandIns.h"
#include "proof/control/Gpu.h"
#include "proof/control/Order.h"
#include "proof/memory/Effects.h"
#include "support/Limits.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace slicewise::proof {

using namespace parse;

Synchronization Barriers::kindOf(Operation *op) {
  if (isStandIn(op) && !map.isWritten(op))
    return Synchronization::None;
  if (!model.isReadable(op))
    return Synchronization::Unknown;
  if (isBarrierOfBlock(op))
    return Synchronization::Barrier;
  if (const Call *call = calls.at(op))
    return call->summary->synchronization;
  // An atomic op that is repeated until it succeeds may be a lock.
  bool mayOrder = isAtomicUpdate(op)
                      ? op->getParentOfType<scf::WhileOp>() ||
                            model.branches.cycleOf(op->getBlock())
                      : op->getName().getStringRef().contains("barrier") ||
                            (hasUnknownEffects(op) &&
                             !op->hasTrait<OpTrait::IsTerminator>());
  return mayOrder ? Synchronization::Unknown : Synchronization::None;
}

const Synchronizers &Barriers::in(Operation *owner) {
  auto [entry, isNew] = known.try_emplace(owner);
  Synchronizers &found = entry->second;
  if (!isNew)
    return found;
  owner->walk([&](Operation *op) {
    if (op == owner)
      return;
    Synchronization kind = kindOf(op);
    if (kind == Synchronization::Barrier)
      found.barriers.push_back(op);
    found.hasUnknown |= kind == Synchronization::Unknown;
    found.hasAtomic |= isAtomicUpdate(op);
    found.hasMappedLoop |= op->hasAttr("mapping");
  });
  return found;
}

Synchronization Barriers::ofCallsTo(Operation *function) {
  const Synchronizers &found = in(function);
  // A caller may repeat an atomic op until it succeeds.
  if (found.hasUnknown || found.hasAtomic || found.hasMappedLoop)
    return Synchronization::Unknown;
  return found.barriers.empty() ? Synchronization::None
                                : Synchronization::Barrier;
}

bool Barriers::isSureBarrier(Operation *op) {
  const Call *call = calls.at(op);
  return call ? call->summary->reachesBarrier : isGpuBarrier(op);
}

bool Barriers::isAnyIn(const Loop &loop, Operation *kernel) {
  return llvm::any_of(in(kernel).barriers, [&](Operation *barrier) {
    return loop.contains(barrier);
  });
}

/// Returns the number of loops that are around both ops.
static size_t sharedLoopCount(Operation *op, Operation *other, Model &model) {
  const std::vector<Loop> &loops = model.pathTo(op->getBlock()).loops;
  return std::ranges::mismatch(loops, model.pathTo(other->getBlock()).loops, {},
                               &Loop::trip, &Loop::trip)
             .in1 -
         loops.begin();
}

/// Returns a condition without which the barrier does not run in the current
/// iteration of its outermost `fixedLoops` loops. It leaves out the guards that
/// may differ between threads, so a divergent barrier still separates accesses.
Formula Barriers::mayRun(Operation *barrier, size_t fixedLoops) {
  const PathCondition &path = model.pathTo(barrier->getBlock());
  const Variables &variables = model.variables;
  auto isFixed = [&](Variable variable) {
    if (variables.kindOf(variable) != Variables::Kind::Choice)
      return variables.kindOf(variable) == Variables::Kind::Derived ||
             !variables.varies(Linear::of(variable));
    return llvm::any_of(
        ArrayRef(path.loops).take_front(fixedLoops), [&](const Loop &loop) {
          return loop.trip == variable && loop.gridDim < firstThreadDim;
        });
  };
  std::vector<Formula> parts;
  parts.reserve(path.conditions.size());
  for (const Guard &guard : path.conditions)
    parts.push_back(guard.isOfLoop ? Formula() : guard.holds);
  for (auto [index, loop] : llvm::enumerate(path.loops))
    if (!loop.gridDim)
      parts[loop.guard] =
          index < fixedLoops ? path.conditions[loop.guard].holds : loop.runs();
  std::erase_if(parts, [&](const Formula &part) {
    llvm::SetVector<Variable> found;
    return !variables.collect(part, found, limits::maxProverVariables) ||
           !llvm::all_of(found, isFixed) || variables.surely(part);
  });
  return allOf(std::move(parts));
}

/// Whether both ops are in a loop of the kernel that the model cannot count.
bool Barriers::shareUncountedLoop(Operation *barrier, Operation *access) {
  const std::vector<Loop> &loops = model.pathTo(barrier->getBlock()).loops;
  for (Block *header : enclosingLoopHeadersOf(barrier->getBlock(), model)) {
    auto loop = std::ranges::find(loops, header, &Loop::body);
    if (loop != loops.end() && loop->gridDim)
      return false;
    if (loop == loops.end() &&
        (!header ||
         llvm::is_contained(enclosingLoopHeadersOf(access->getBlock(), model),
                            header)))
      return true;
  }
  return false;
}

/// Returns a condition without which the barrier does not run on that side of
/// the access, within the current iteration of the outermost `fixedLoops`
/// loops.
Formula Barriers::mayRunOn(Side side, Operation *barrier, Operation *access,
                           size_t fixedLoops) {
  if (shareUncountedLoop(barrier, access))
    return {};
  const std::vector<Loop> &loops = model.pathTo(barrier->getBlock()).loops;
  size_t shared = sharedLoopCount(barrier, access, model);
  std::vector<Formula> ways;
  if (executionOrderOf(barrier, access, model) !=
      (side == Side::Before ? ExecutionOrder::After : ExecutionOrder::Before))
    ways.push_back(mayRun(barrier, shared));
  for (size_t index = fixedLoops; index < shared; ++index) {
    const Loop &loop = loops[index];
    Linear trip = Linear::of(loop.trip);
    Formula hasOtherTrip = side == Side::Before ? atMost(1, trip)
                           : loop.lastTrip      ? lessThan(trip, *loop.lastTrip)
                                                : Formula();
    ways.push_back(allOf({hasOtherTrip, mayRun(barrier, index)}));
  }
  return anyOf(std::move(ways));
}

std::vector<Formula> Barriers::waysToMeet(Operation *kernel, Operation *op,
                                          Operation *other,
                                          Substitution &inOther) {
  const std::vector<Loop> &loops = model.pathTo(op->getBlock()).loops;
  size_t outermost = model.pathTo(&kernel->getRegion(0).front()).loops.size();
  size_t end = outermost;
  for (size_t shared = sharedLoopCount(op, other, model);
       end < shared && isAnyIn(loops[end], kernel);)
    ++end;

  std::vector<Formula> ways;
  // This adds the way in which the loops before `sameTrips` are in the same
  // iteration, `also` holds, and no barrier in the first `depth` loops
  // `separates` the accesses.
  auto addWay = [&](size_t sameTrips, Formula also, size_t depth,
                    llvm::function_ref<Formula(Operation *)> separates) {
    std::vector<Formula> parts{std::move(also)};
    for (Operation *barrier : in(kernel).barriers)
      if (sharedLoopCount(barrier, op, model) >= depth &&
          parts.emplace_back(negated(separates(barrier))) == anyOf({}))
        return;
    for (size_t index = outermost; index < sameTrips; ++index) {
      Linear trip = Linear::of(loops[index].trip);
      parts.push_back(equals(trip, inOther(trip)));
    }
    ways.push_back(allOf(std::move(parts)));
  };

  addWay(end, {}, end, [&](Operation *barrier) {
    // A barrier that runs before one access is between the two unless it also
    // stands before the other, and likewise for one that runs after.
    std::vector<Formula> cases;
    for (auto [side, away] : {std::pair(Side::Before, ExecutionOrder::Before),
                              std::pair(Side::After, ExecutionOrder::After)}) {
      if (executionOrderOf(barrier, other, model) != away)
        cases.push_back(mayRunOn(side, barrier, op, end));
      if (executionOrderOf(barrier, op, model) != away)
        cases.push_back(inOther(mayRunOn(side, barrier, other, end)));
    }
    return anyOf(std::move(cases));
  });
  for (size_t index = outermost; index < end; ++index) {
    if (!loops[index].lastTrip)
      continue;
    Linear trip = Linear::of(loops[index].trip);
    for (bool isOtherLater : {true, false})
      addWay(index, equals(inOther(trip), trip + (isOtherLater ? 1 : -1)),
             index + 1, [&](Operation *barrier) {
               Side own = isOtherLater ? Side::After : Side::Before;
               Side others = isOtherLater ? Side::Before : Side::After;
               return anyOf(
                   {mayRunOn(own, barrier, op, index + 1),
                    inOther(mayRunOn(others, barrier, other, index + 1))});
             });
  }
  return ways;
}

} // namespace slicewise::proof
