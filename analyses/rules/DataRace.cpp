#include "proof/control/Gpu.h"
#include "proof/memory/Effects.h"
#include "proof/memory/Elements.h"
#include "rules/support/Wording.h"
#include "support/Limits.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace slicewise::rules {

using namespace parse;
using namespace proof;

namespace {

bool isOfThreads(const Loop &loop) { return loop.gridDim >= firstThreadDim; }

/// Returns the name of the loop's variable. A kernel need not have a value for
/// each of its ids.
std::string nameOfTrip(const Loop &loop, const SourceMap &map) {
  if (loop.variable)
    return map.nameOf(loop.variable);
  return llvm::formatv("{0} {1}", isOfThreads(loop) ? "thread_id" : "block_id",
                       "xyz"[*loop.gridDim % firstThreadDim]);
}

/// Whether something in the loop may order its iterations in a way that the
/// proof does not follow.
bool maySynchronize(const Loop &loop, const Facts &facts) {
  const Synchronizers &found = facts.barriers.in(loop.op);
  // A loop with a mapping has yet to be distributed over the kernel's threads.
  if (found.hasUnknown || (loop.gridDim && found.hasMappedLoop))
    return true;
  if (!loop.gridDim)
    return !found.barriers.empty();
  return isOfThreads(loop) && found.barriers.size() > limits::maxKernelBarriers;
}

/// Whether all iterations of the loop share the memory of `root`.
bool isShared(Value root, const Loop &loop, const Facts &facts) {
  Storage storage = facts.buffers.storageOf(root);
  Attribute space = cast<BaseMemRefType>(root.getType()).getMemorySpace();
  if (loop.gridDim || loop.op->hasAttr("mapping")) {
    if (Attribution attribution = attributionOf(root);
        attribution != Attribution::None)
      return isOfThreads(loop) && attribution == Attribution::Workgroup;
    if (space && !(loop.gridDim && isGlobalMemory(space)))
      return isOfThreads(loop) && isSharedMemory(space) &&
             (storage >= Storage::Global || isDynamicSharedBuffer(root) ||
              !loop.contains(root.getParentBlock()) ||
              (isa<BlockArgument>(root) && root.getParentBlock() == loop.body));
  }
  return storage == Storage::Argument || storage >= Storage::Global ||
         !loop.contains(root.getParentBlock());
}

/// Whether the buffer is the same memory in all iterations. A view that is
/// created inside the loop may not be.
bool isSameInAllTrips(Value buffer, const Loop &loop, Model &model) {
  if (auto view = buffer.getDefiningOp<memref::ViewOp>();
      model.isReadable(view) && loop.contains(view) &&
      llvm::all_of(view->getOperands().drop_front(), [&](Value number) {
        return model.indexOf(number).terms.empty();
      }))
    buffer = view.getSource();
  return !loop.contains(buffer.getParentBlock()) ||
         buffer.getDefiningOp<memref::GetGlobalOp>() ||
         isDynamicSharedBuffer(buffer) ||
         (isa<BlockArgument>(buffer) && buffer.getParentBlock() == loop.body);
}

/// Tries to prove that `early` in one iteration of a parallel loop, and `late`
/// in a later one, access the same element. Two threads of a block must also do
/// so with no barrier between them.
class Race {
public:
  Race(const BufferUse &early, const BufferUse &late, size_t index,
       const Facts &facts)
      : early(early), late(late), facts(facts), model(facts.model),
        path(model.pathTo(late.op)), index(index),
        distance(addFreeChoice(model.variables)),
        lateRun(path, index,
                Linear::of(path.loops[index].trip) + 1 + Linear::of(distance),
                model.variables) {}

  bool prove() {
    auto footprintOf = [&](const BufferUse &use) {
      std::optional<Footprint> footprint = footprintOn(
          use.op, use.buffer, use.action == BufferAction::Write, model);
      return footprint && !footprint->isUpperBound ? footprint : std::nullopt;
    };
    std::optional<Footprint> first = footprintOf(early);
    std::optional<Footprint> second = footprintOf(late);
    if (!first || !second)
      return false;
    std::optional<TouchedElement> own = TouchedElement::of(*first, model);
    std::optional<TouchedElement> other =
        TouchedElement::of(*second, model, &lateRun.substitute);
    if (!own || !other ||
        !isSameInAllTrips(own->base, path.loops[index], model))
      return false;
    std::optional<Formula> isSame = own->isSameAs(*other, model);
    if (!isSame || model.variables.surely(negated(*isSame)))
      return false;
    Formula isHarmful = isa<scf::ForallOp>(path.loops[index].op)
                            ? mayDependOnOrder()
                            : Formula();
    element = *own;
    ProofGoal goal{early.op,
                   {early.buffer, late.buffer},
                   first->sizes,
                   allOf({*isSame, isHarmful, own->exists, other->exists,
                          lateRun.runs, atMost(0, Linear::of(distance))}),
                   {distance}};
    for (const Linear &size : second->sizes)
      goal.sizes.push_back(lateRun.substitute(size));
    for (const auto &choices : {lateRun.choices, own->choices, other->choices})
      goal.choices.append(choices);
    for (const Footprint *footprint : {&*first, &*second})
      for (const DimAccess &access : footprint->accesses)
        goal.involved.append(access.start);
    if (Value variable = path.loops[index].variable)
      goal.involved.push_back(variable);
    std::vector<Formula> ways{Formula()};
    if (isOfThreads(path.loops[index]))
      ways = facts.barriers.waysToMeet(path.loops[index].op, early.op, late.op,
                                       lateRun.substitute);
    Formula collides = goal.fault;
    return llvm::any_of(ways, [&](const Formula &way) {
      goal.fault = allOf({collides, way});
      proof = slicewise::proof::prove(goal, model);
      return proof.verdict == Verdict::Outside;
    });
  }

  void report(const BufferUse &write, Sink &sink) {
    const SourceMap &map = facts.map;
    const Loop &loop = path.loops[index];
    auto tripOf = [&](const BufferUse &use) -> std::string {
      std::vector<std::string> parts;
      for (const Loop &each :
           llvm::drop_begin(model.pathTo(use.op->getBlock()).loops, index))
        if (each.trip == loop.trip ||
            (each.lastTrip != Linear() &&
             (each.op == loop.op || (isOfThreads(loop) && each.variable &&
                                     facts.barriers.isAnyIn(each, loop.op)))))
          parts.push_back(nameOfTrip(each, map) + " = " +
                          describeNumber(&use == &late
                                             ? lateRun.substitute(each.value)
                                             : each.value,
                                         proof, model.variables));
      return "when " + llvm::join(parts, ", ");
    };
    const BufferUse &other = &write == &early ? late : early;
    StringRef verb = other.action == BufferAction::Write ? "writes" : "reads";
    std::string place =
        describeElement(element.indices, proof, model.variables) +
        (element.isAddress ? " of the allocation of " : " of ") +
        map.nameOf(element.base);
    Report &report = sink.report(
        write.op, Severity::Warning, map.nameSpan(write.op),
        early.op == late.op && early.buffer == late.buffer
            ? llvm::formatv("{0} writes {1} both {2} and {3}",
                            write.op->getName().stripDialect(), place,
                            tripOf(early), tripOf(late))
                  .str()
            : llvm::formatv("{0} writes {1} {2}, and {3} {4} it {5}",
                            write.op->getName().stripDialect(), place,
                            tripOf(write), other.op->getName().stripDialect(),
                            verb, tripOf(other)));
    if (other.op != write.op)
      report.finding.notes.push_back(
          {(loop.gridDim ? "another thread " : "a parallel iteration ") +
               verb.str() + " it here",
           map.nameSpan(other.op)});
    report.finding.notes.push_back(
        {!loop.gridDim ? "the iterations of this loop run in parallel"
         : isOfThreads(loop)
             ? "the two threads pass no barrier between these accesses"
             : "the threads are in different blocks, which no barrier orders",
         map.nameSpan(loop.op)});
  }

private:
  /// Returns the condition under which the value may differ between the two
  /// iterations.
  Formula differsBetweenTrips(Value value) {
    const Loop &loop = path.loops[index];
    std::vector<Formula> cases;
    llvm::SmallSetVector<Value, 8> sources(llvm::from_range, ValueRange(value));
    for (size_t next = 0; next < sources.size(); ++next) {
      Value source = sources[next];
      if (!loop.contains(source.getParentBlock()))
        continue;
      Operation *op = source.getDefiningOp();
      if (source.getType().isIndex() &&
          isFullyModelled(model.indexOf(source))) {
        Linear number = model.indexOf(source);
        cases.push_back(negated(equals(number, lateRun.substitute(number))));
      } else if (next < limits::maxRaceSourceValues && model.isReadable(op) &&
                 op->getNumRegions() == 0 &&
                 (isPure(op) || hasSingleEffect<MemoryEffects::Read>(op))) {
        sources.insert_range(op->getOperands());
      } else {
        return {};
      }
    }
    return anyOf(std::move(cases));
  }

  /// Whether the number depends on no unknown that is defined inside the loop.
  bool isFullyModelled(const Linear &number) const {
    SmallVector<Value> unknowns;
    addValuesBehind(equals(number, 0), model, unknowns);
    return llvm::none_of(unknowns, [&](Value unknown) {
      return path.loops[index].contains(unknown.getParentBlock());
    });
  }

  /// Returns the values that determine what a write stores in an element.
  static SmallVector<Value> dataOf(const BufferUse &write) {
    Value first = write.op->getOperand(0);
    // These ops store one scalar, so their indices do not affect the data.
    if (isa<memref::StoreOp, affine::AffineStoreOp, linalg::FillOp>(write.op))
      return {first};
    SmallVector<Value> data(write.op->getOperands());
    visitUsedValuesDefinedAbove(write.op->getRegions(), [&](OpOperand *use) {
      data.push_back(use->get());
    });
    return data;
  }

  Formula differsBetweenTrips(ValueRange values) {
    std::vector<Formula> cases;
    for (Value value : values)
      cases.push_back(differsBetweenTrips(value));
    return anyOf(std::move(cases));
  }

  /// Returns the condition under which the order of the two accesses may
  /// matter. An scf.forall leaves only the order of its iterations open, so two
  /// stores of the same value are harmless.
  Formula mayDependOnOrder() {
    const BufferUse &write = early.action == BufferAction::Write ? early : late;
    const BufferUse &other = &write == &early ? late : early;
    SmallVector<Value> data = dataOf(write);
    if (other.action == BufferAction::Write) {
      auto areEqual = [](Value first, Value second) {
        Attribute constant, otherConstant;
        return first == second ||
               (matchPattern(first, m_Constant(&constant)) &&
                matchPattern(second, m_Constant(&otherConstant)) &&
                constant == otherConstant);
      };
      bool isSameWrite = write.op == other.op ||
                         (data.size() == 1 && !isAtomicUpdate(other.op) &&
                          llvm::equal(data, dataOf(other), areEqual));
      return isSameWrite ? differsBetweenTrips(data) : Formula();
    }
    // The reading iteration may itself have stored the same value just before.
    Operation *reader = write.op->getBlock()->findAncestorOpInBlock(*other.op);
    if (!reader || !write.op->isBeforeInBlock(reader))
      return {};
    llvm::append_range(data, write.op->getOperands());
    return differsBetweenTrips(data);
  }

  const BufferUse &early;
  const BufferUse &late;
  const Facts &facts;
  Model &model;
  PathCondition path;
  size_t index;
  /// The number of iterations between the two accesses.
  Variable distance;
  OtherRun lateRun;
  TouchedElement element;
  Proof proof;
};

/// Returns the uses to check the write against: the write itself, and the
/// nearest other accesses to the buffer in the loop.
SmallVector<const BufferUse *>
rivalsOf(const BufferUse &write, ArrayRef<BufferUse> uses, const Loop &loop) {
  size_t position = &write - uses.begin();
  SmallVector<const BufferUse *> rivals{&write};
  for (const BufferUse &use : llvm::concat<const BufferUse>(
           uses.take_front(position).take_back(limits::maxRaceRivalsEachWay),
           uses.drop_front(position + 1)
               .take_front(limits::maxRaceRivalsEachWay)))
    // A pair of writes is checked only once, from the later one.
    if (use.action <= BufferAction::Write && use.when == Formula() &&
        loop.contains(use.op) &&
        (&use < &write || use.action == BufferAction::Read ||
         isAtomicUpdate(use.op)))
      rivals.push_back(&use);
  return rivals;
}

bool checkWrite(const BufferUse &write, Value root, ArrayRef<BufferUse> uses,
                const Facts &facts, Sink &sink) {
  const PathCondition &path = facts.model.pathTo(write.op->getBlock());
  for (auto [index, loop] : llvm::enumerate(path.loops)) {
    if (!loop.isParallel || !loop.lastTrip || loop.lastTrip == Linear() ||
        !isShared(root, loop, facts) || maySynchronize(loop, facts))
      continue;
    for (const BufferUse *rival : rivalsOf(write, uses, loop)) {
      if (sink.hasFault(rival->op))
        continue;
      // Race tells its two uses apart by address, and the rival may be the
      // write itself.
      BufferUse other = *rival;
      for (bool isEarly : {true, false}) {
        if (!isEarly && rival == &write)
          continue;
        Race race(isEarly ? write : other, isEarly ? other : write, index,
                  facts);
        if (!race.prove())
          continue;
        race.report(write, sink);
        return true;
      }
    }
  }
  return false;
}

} // namespace

void checkDataRace(Operation *op, const Facts &facts, Sink &sink) {
  if (isAtomicUpdate(op) || llvm::none_of(op->getOperands(), isBuffer) ||
      !hasEffect<MemoryEffects::Write>(op) ||
      llvm::none_of(facts.model.pathTo(op->getBlock()).loops,
                    std::mem_fn(&Loop::isParallel)))
    return;
  for (Value operand : llvm::make_filter_range(op->getOperands(), isBuffer)) {
    Value root = facts.buffers.aliasesOf(operand).back().root;
    const auto *entry = facts.buffers.uses().find(root);
    if (entry == facts.buffers.uses().end() || sink.hasExplained(root))
      continue;
    ArrayRef<BufferUse> uses = entry->second;
    size_t place = facts.map.nameSpan(op).begin;
    const BufferUse *write = llvm::partition_point(uses, [&](const auto &use) {
      return facts.map.nameSpan(use.op).begin < place;
    });
    for (; write != uses.end() && write->op == op; ++write) {
      if (write->buffer != operand || write->action != BufferAction::Write ||
          write->when != Formula() ||
          !checkWrite(*write, root, uses, facts, sink))
        continue;
      return sink.markExplained(root);
    }
  }
}

} // namespace slicewise::rules
