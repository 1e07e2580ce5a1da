#include "proof/control/CountedLoops.h"
#include "proof/control/Gpu.h"
#include "proof/symbolic/Model.h"
#include "proof/symbolic/ScalarSemantics.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace slicewise::proof {

static Integer strideOf(const Loop &loop) {
  return loop.step.terms.empty() && loop.step.constant != 0
             ? abs(loop.step.constant)
             : Integer(1);
}

static Formula hasTrip(const Loop &loop) {
  Linear trip = Linear::of(loop.trip);
  return allOf(
      {atMost(0, trip), lessThan(scaled(trip, strideOf(loop)), loop.distance)});
}

/// Gives the loop a trip variable and appends it to the path. Its `step` and
/// `distance` must already be set.
void Model::addTrips(Loop loop, const Linear &first, Cause cause,
                     PathCondition &path) {
  loop.trip = variables.addChoice(loop.distance, strideOf(loop));
  loop.value = first + Linear::of(loop.trip);
  if (loop.step.terms.empty() && loop.step.constant != 0) {
    loop.value = first + scaled(Linear::of(loop.trip), loop.step.constant);
    loop.lastTrip = variables.floorDiv(loop.distance - 1, strideOf(loop));
  }
  loop.guard = path.conditions.size();
  path.conditions.push_back({hasTrip(loop), cause, /*isOfLoop=*/true});
  path.loops.push_back(std::move(loop));
}

/// Appends a loop that counts upwards from `low` to `high`, exclusive.
void Model::addLoop(Loop loop, const Linear &low, const Linear &high,
                    PathCondition &path) {
  Block *body = loop.body;
  bool hasKnownStep = loop.step.terms.empty() && loop.step.constant > 0;
  Integer stride = strideOf(loop);
  // If the last step may overflow, the loop may continue from a negative value,
  // so its iterations are not modeled.
  if (loop.step != 1 && !fits(high - 1 + loop.step, loop.variable.getType()) &&
      !(hasKnownStep &&
        fits(low + scaled(variables.ceilDiv(high - low, stride), stride),
             loop.variable.getType())))
    return addUnreadableCondition(body, path);
  // A constant step that is not positive is a fault of its own, so it is
  // treated as unknown here.
  if (loop.step.terms.empty() && !hasKnownStep)
    loop.step = 0;
  loop.distance = high - low;
  addTrips(std::move(loop), low, body, path);
}

/// Appends the loops of the region's op to the path. Returns false if the op is
/// not a loop whose iterations can be modeled.
bool Model::enterLoop(Region &region, PathCondition &path) {
  Operation *op = region.getParentOp();
  Block *body = &region.front();
  auto add = [&](Value variable, const Linear &low, const Linear &high,
                 Linear step) {
    addLoop({.op = op,
             .body = body,
             .variable = variable,
             .step = std::move(step),
             .isParallel = !isa<scf::ForOp, affine::AffineForOp>(op)},
            low, high, path);
  };
  if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    std::optional<CountedLoop> counted =
        CountedLoop::at(loop.getBeforeBody(), *this);
    if (!counted || body == loop.getBeforeBody())
      return counted && enterCountedLoop(*counted, path);
    const PathCondition &before = pathTo(loop.getBeforeBody());
    if (before.loops.size() == path.loops.size())
      return false;
    passTest(*counted, body, path = before);
    return true;
  }
  if (auto loop = dyn_cast<affine::AffineForOp>(op)) {
    add(loop.getInductionVar(),
        variables.maxOf(
            resultsOf(loop.getLowerBoundMap(), loop.getLowerBoundOperands())),
        variables.minOf(
            resultsOf(loop.getUpperBoundMap(), loop.getUpperBoundOperands())),
        loop.getStepAsInt());
    return true;
  }
  if (auto loop = dyn_cast<affine::AffineParallelOp>(op)) {
    for (auto [dim, variable] : llvm::enumerate(loop.getIVs()))
      add(variable,
          variables.maxOf(resultsOf(loop.getLowerBoundMap(dim),
                                    loop.getLowerBoundsOperands())),
          variables.minOf(resultsOf(loop.getUpperBoundMap(dim),
                                    loop.getUpperBoundsOperands())),
          loop.getSteps()[dim]);
    return true;
  }
  if (!launchSizesOf(op).empty()) {
    enterThreads(op, path);
    return true;
  }
  if (!isa<scf::ForOp, scf::ForallOp, scf::ParallelOp>(op))
    return enterPoints(op, path);
  auto loop = cast<LoopLikeOpInterface>(op);
  if (auto counted = dyn_cast<scf::ForOp>(op);
      counted && counted.getUnsignedCmp() &&
      !variables.surely(allOf({atMost(0, indexOf(counted.getLowerBound())),
                               atMost(0, indexOf(counted.getUpperBound()))})))
    return false;
  SmallVector<Value> inductionVariables = *loop.getLoopInductionVars();
  SmallVector<OpFoldResult> lows = *loop.getLoopLowerBounds();
  SmallVector<OpFoldResult> highs = *loop.getLoopUpperBounds();
  SmallVector<OpFoldResult> steps = *loop.getLoopSteps();
  for (auto [variable, low, high, step] :
       llvm::zip(inductionVariables, lows, highs, steps))
    add(variable, indexOf(low), indexOf(high), indexOf(step));
  return true;
}

/// Appends a loop for each dimension of a tensor.generate or a linalg op.
/// Returns false for any other op, or if a dimension has no extent.
bool Model::enterPoints(Operation *op, PathCondition &path) {
  Block *body = &op->getRegion(0).front();
  SmallVector<std::pair<Value, Linear>> dims;
  if (isa<tensor::GenerateOp>(op)) {
    for (BlockArgument argument : body->getArguments())
      dims.emplace_back(
          argument, extentOf(op->getResult(0), argument.getArgNumber()).size);
  } else if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    for (unsigned dim = 0; dim < structured.getNumLoops(); ++dim) {
      SmallVector<std::pair<Value, unsigned>> sides;
      structured.mapIterationSpaceDimToAllOperandDims(dim, sides);
      if (sides.empty())
        return false;
      auto *known = llvm::find_if(sides, [](const auto &side) {
        return !cast<ShapedType>(side.first.getType())
                    .isDynamicDim(side.second);
      });
      auto [operand, position] = known == sides.end() ? sides.front() : *known;
      dims.emplace_back(Value(), extentOf(operand, position).size);
    }
    for (linalg::IndexOp index : body->getOps<linalg::IndexOp>())
      if (isReadable(index) && !dims[index.getDim()].first)
        dims[index.getDim()].first = index;
  } else {
    return false;
  }
  for (auto &[variable, extent] : dims)
    addLoop({.op = op, .body = body, .variable = variable, .step = 1}, 0,
            extent, path);
  return true;
}

void Model::bindGrid(Operation *kernel, ArrayRef<OpFoldResult> sizes) {
  launchedKernel = kernel;
  launchedSizes = gridOf(kernel);
  for (auto [declared, given] : llvm::zip(launchedSizes, sizes))
    declared = declared ? declared : given;
}

/// Whether the function is modelled as a nest of blocks and threads.
bool Model::hasGrid(Operation *kernel) const {
  return kernel == launchedKernel ||
         llvm::any_of(gridOf(kernel),
                      [](OpFoldResult size) { return !size.isNull(); });
}

/// Appends a parallel loop for each dimension of a kernel's grid and block.
void Model::enterThreads(Operation *op, PathCondition &path) {
  Block *body = &op->getRegion(0).front();
  SmallVector<OpFoldResult> sizes =
      op == launchedKernel ? launchedSizes : gridOf(op);
  SmallVector<Value> ids = threadIdsIn(op);
  for (auto [dim, size, id] : llvm::enumerate(sizes, ids))
    // Nothing in a function can constrain a size that it does not declare, so
    // such a guard has no cause.
    addTrips({.op = op,
              .body = body,
              .variable = id,
              .step = 1,
              .distance = size ? indexOf(size) : unknownGridSize(dim, id),
              .isParallel = true,
              .gridDim = dim},
             0, size ? Cause(body) : Cause(), path);
}

/// Returns the distance from the first tested value to the first value that
/// fails the test. It is nullopt if the test may never fail, or if the counter
/// may overflow.
std::optional<Linear> Model::distanceOf(const CountedLoop &counted) {
  if (!counted.values.empty())
    return static_cast<int64_t>(counted.values.size()) - 1;
  Linear first = indexOf(counted.counter.initial) + counted.offset;
  Linear bound = indexOf(counted.bound);
  bool ascends = counted.step > 0;
  Linear distance = ascends ? bound - first : first - bound;
  arith::CmpIPredicate predicate = counted.comparison;
  std::optional<Ordering> ordering = Ordering::of(predicate);
  if (predicate == arith::CmpIPredicate::ne) {
    if (!variables.surely(atMost(0, distance)) ||
        variables.mod(distance, abs(counted.step)) != 0)
      return std::nullopt;
  } else if (!ordering || ordering->isLess != ascends) {
    return std::nullopt;
  } else if (!ordering->isStrict) {
    distance = distance + 1;
  }
  // Neither the value that the last test sees nor the counter at that time may
  // overflow.
  Linear last = first + (ascends ? distance - 1 : 1 - distance) + counted.step;
  Type type = counted.bound.getType();
  if (!fits(first, type) || !fits(last, type) ||
      !fits(last - counted.offset, type) ||
      (ordering && ordering->isUnsigned &&
       !variables.surely(allOf({atMost(0, first), atMost(0, bound),
                                ascends ? Formula() : atMost(0, last)}))))
    return std::nullopt;
  return distance;
}

/// Appends the loop as the code before its test sees it, which runs once more
/// than the code after the test. Returns false if the trip count is not known.
bool Model::enterCountedLoop(const CountedLoop &counted, PathCondition &path) {
  std::optional<Linear> distance = distanceOf(counted);
  if (!distance)
    return false;
  addTrips({.op = counted.op,
            .body = counted.counter.argument.getOwner(),
            .variable = counted.counter.argument,
            .step = counted.step,
            .distance = variables.maxOf({*distance, 0}) + abs(counted.step),
            .cycle = counted.cycle},
           indexOf(counted.counter.initial), counted.test, path);
  if (Loop &loop = path.loops.back(); !counted.values.empty())
    loop.value = tables.add(loop.trip, counted.values);
  return true;
}

/// Narrows the innermost loop of the path to the iterations that pass its test.
void Model::passTest(const CountedLoop &counted, Block *body,
                     PathCondition &path) {
  Loop &loop = path.loops.back();
  // The body may receive the counter as a block argument of its own.
  for (BlockArgument argument : body->getArguments())
    if (forwardedTo(argument, *this) == counted.counter.argument)
      loop.variable = argument;
  loop.distance = distanceOf(counted).value_or(loop.distance);
  loop.lastTrip = variables.floorDiv(loop.distance - 1, strideOf(loop));
  path.conditions[loop.guard].holds = hasTrip(loop);
}

/// Sets `path` to the condition that holds after a CFG loop has ended.
void Model::leave(const CountedLoop &counted, PathCondition &path) {
  path = pathTo(counted.counter.argument.getOwner());
  Loop loop = std::move(path.loops.back());
  path.loops.pop_back();
  path.conditions.pop_back();
  auto isUsedOutside = [&](Value value) {
    return value.getType().isIntOrIndex() &&
           llvm::any_of(value.getUsers(),
                        [&](Operation *user) { return !loop.contains(user); });
  };
  bool leavesValues = false;
  for (Block *block = counted.op->getBlock(); loop.contains(block);
       block = branches.dominatorOf(block)) {
    leavesValues |= llvm::any_of(block->getArguments(), isUsedOutside);
    for (Operation &op : *block)
      leavesValues |= llvm::any_of(op.getResults(), isUsedOutside);
  }
  if (leavesValues)
    path.assumptions.push_back(
        {equals(Linear::of(loop.trip), loop.lastTrip.value_or(0)), nullptr});
}

const Loop *Model::loopAt(Block *body) {
  const std::vector<Loop> &loops = pathTo(body).loops;
  return !loops.empty() && loops.back().body == body ? &loops.back() : nullptr;
}

/// Computes a block argument that is forwarded, is an induction variable, grows
/// by a constant in each iteration, or can be listed for each. Returns nullopt
/// for any other.
std::optional<Linear> Model::computeCounter(BlockArgument argument) {
  if (Value forwarded = forwardedTo(argument, *this))
    return indexOf(forwarded);
  Block *block = argument.getOwner();
  std::optional<Recurrence> carried = Recurrence::of(argument, *this);
  if (!carried && !block->isEntryBlock())
    return std::nullopt;
  for (const Loop &loop : pathTo(block).loops)
    if (loop.variable == argument)
      return loop.value;
  const Loop *loop = carried ? loopAt(block) : nullptr;
  if (!loop || !loop->lastTrip)
    return std::nullopt;
  std::optional<Integer> step = carried->step(*this);
  if (!step) {
    std::optional<size_t> length = tables.lengthFor(loop->trip);
    SmallVector<Integer> values = carried->values(length.value_or(0), *this);
    return length == values.size()
               ? std::optional(tables.add(loop->trip, values))
               : std::nullopt;
  }
  Linear value =
      indexOf(carried->initial) + scaled(Linear::of(loop->trip), *step);
  if (fits(value, argument.getType()))
    return value;
  Operation *update = carried->next.getDefiningOp();
  return mayWrap(update) && wrapsOnOverflow(update)
             ? wrapped(value, argument.getType())
             : std::nullopt;
}

/// Computes the result of linalg.index, or of an op that asks for a GPU id or
/// size.
std::optional<Linear> Model::computePosition(Operation *op) {
  auto loopsOf = [&](Operation *owner) {
    return ArrayRef(pathTo(&owner->getRegion(0).front()).loops)
        .drop_until([&](const Loop &loop) { return loop.op == owner; });
  };
  if (auto index = dyn_cast<linalg::IndexOp>(op)) {
    ArrayRef<Loop> dims = loopsOf(op->getParentOp());
    return index.getDim() < dims.size()
               ? std::optional(dims[index.getDim()].value)
               : std::nullopt;
  }
  std::optional<GridQuery> query = GridQuery::of(op);
  if (!query)
    return std::nullopt;
  Operation *kernel = op->getParentOp();
  while (launchSizesOf(kernel).empty() && !isFunction(kernel))
    kernel = kernel->getParentOp();
  ArrayRef<Loop> grid = isReadable(kernel) ? loopsOf(kernel) : ArrayRef<Loop>();
  if (grid.empty())
    return std::nullopt;
  const Loop &loop = grid[query->dim];
  if (query->kind == GridQuery::Kind::Id)
    return loop.value;
  if (query->kind == GridQuery::Kind::Size)
    return loop.distance;
  std::optional<Linear> first =
      productOf(grid[query->dim - firstThreadDim].value, loop.distance);
  return first ? std::optional(*first + loop.value) : std::nullopt;
}

} // namespace slicewise::proof
