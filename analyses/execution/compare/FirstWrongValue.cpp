#include "execution/compare/FirstWrongValue.h"

#include "execution/compare/Likeness.h"
#include "execution/compare/ValueNumbering.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/OperationSupport.h"

using namespace mlir;

namespace slicewise::execution {

namespace {

using Key = Recorder::Key;
using ValuePair = std::pair<Value, Value>;

/// Whether two ops compute the same from equal operands, apart from their
/// regions.
bool haveSameHead(Operation *old, Operation *now) {
  return old && now && old->getName() == now->getName() &&
         old->getPropertiesAsAttribute() == now->getPropertiesAsAttribute() &&
         (old->getPropertiesStorage() ||
          old->getAttrDictionary() == now->getAttrDictionary()) &&
         llvm::equal(old->getOperandTypes(), now->getOperandTypes()) &&
         llvm::equal(old->getResultTypes(), now->getResultTypes()) &&
         old->getNumRegions() == now->getNumRegions();
}

/// Returns whether the regions are the same but for the values that they
/// capture, and if so adds those.
bool pairCapturedValues(Operation *old, Operation *now,
                        llvm::SetVector<ValuePair> &pairs) {
  DenseMap<Value, Value> inner;
  SmallVector<ValuePair> captured;
  auto check = [&](Value before, Value after) {
    if (inner.contains(before) ||
        now->isAncestor(after.getParentBlock()->getParentOp()))
      return success(inner.lookup(before) == after);
    captured.emplace_back(before, after);
    return success(!old->isAncestor(before.getParentBlock()->getParentOp()));
  };
  auto mark = [&](Value before, Value after) { inner[before] = after; };
  for (auto [before, after] : llvm::zip(old->getRegions(), now->getRegions()))
    if (!OperationEquivalence::isRegionEquivalentTo(
            &before, &after, check, mark,
            OperationEquivalence::IgnoreLocations))
      return false;
  pairs.insert_range(captured);
  return true;
}

bool writes(Operation &op) {
  return !op.hasTrait<OpTrait::IsTerminator>() &&
         !wouldOpBeTriviallyDead(&op) &&
         !hasSingleEffect<MemoryEffects::Free>(&op);
}

class DepartureSearch {
public:
  DepartureSearch(const Program &before, const Program &after,
                  const FloatRule &rule)
      : programs{&before, &after}, rule(rule),
        numbers{numberValues(before), numberValues(after)} {
    numbersBefore.insert_range(llvm::make_second_range(numbers[0]));
  }

  std::optional<Departure> run() {
    enter(programs[0]->sourceOp(), programs[1]->sourceOp());
    // Exploring a pair adds further ones.
    for (size_t next = 0; next < pending.size();) {
      auto [before, after] = pending[next++];
      explore(before, after);
    }
    llvm::stable_sort(found, [&](const auto &a, const auto &b) {
      return timeOf(a) < timeOf(b);
    });
    return found.empty() ? std::nullopt
                         : std::optional(describe(found.front()));
  }

  std::array<Recorder, 2> recorders;

private:
  using KeyPair = std::pair<Key, Key>;

  Likeness likenessOf(KeyPair keys) {
    auto [entry, isNew] = likenesses.try_emplace(keys);
    if (isNew)
      entry->second =
          compareHistories(recorders, keys.first, keys.second, rule);
    return entry->second;
  }
  Likeness likenessOf(ValuePair values) {
    return likenessOf(
        KeyPair{Recorder::keyOf(values.first), Recorder::keyOf(values.second)});
  }

  int64_t timeOf(KeyPair keys) { return likenessOf(keys).instances[1]->time; }

  static Operation *statementOf(Key key) {
    return key.second ? key.second : key.first.getDefiningOp();
  }

  /// The data that stands in for the results of a foreign op means nothing.
  static bool isMadeUp(Key key, const Program &program) {
    return llvm::any_of(program.opaqueOps, [&](const OpaqueOp *opaque) {
      return opaque->kind != OpaqueOp::Kind::UnknownData &&
             program.originalOf(opaque->op) == statementOf(key);
    });
  }

  /// Takes two counterparts of which the second is known or may be wrong.
  void follow(KeyPair keys) {
    Operation *old = statementOf(keys.first);
    Operation *now = statementOf(keys.second);
    if (now && likenessOf(keys).departs() &&
        !isMadeUp(keys.first, *programs[0]) &&
        !isMadeUp(keys.second, *programs[1]))
      found.push_back(keys);
    if (haveSameHead(old, now) &&
        (keys.first.second ||
         cast<OpResult>(keys.first.first).getResultNumber() ==
             cast<OpResult>(keys.second.first).getResultNumber()))
      pending.insert({old, now});
  }
  void follow(ValuePair values) {
    follow(
        KeyPair{Recorder::keyOf(values.first), Recorder::keyOf(values.second)});
  }

  /// Whether the version before computes the value too, though it uses another.
  /// It is then the user that is wrong.
  bool isMisused(ValuePair pair) const {
    llvm::hash_code number = numbers[1].lookup(pair.second);
    return number != numbers[0].lookup(pair.first) &&
           numbersBefore.contains(number);
  }

  /// Follows those of the operands that explain why an op's values depart. If
  /// several do not agree, the op may have been given other values on purpose,
  /// as when a sum is reordered, so only those count that come from the same
  /// op.
  void followOperands(ArrayRef<ValuePair> operands, bool allowsSeveral) {
    bool isAlone = countUnequal(operands) == 1;
    for (ValuePair pair : operands)
      if (likenessOf(pair).departs() && !isMisused(pair) &&
          (isAlone ||
           (allowsSeveral && likenessOf(pair).kind == Likeness::Kind::Apart &&
            haveSameHead(pair.first.getDefiningOp(),
                         pair.second.getDefiningOp()))))
        follow(pair);
  }

  size_t countUnequal(ArrayRef<ValuePair> pairs) {
    return llvm::count_if(
        pairs, [&](ValuePair pair) { return likenessOf(pair).isUnequal(); });
  }

  void explore(Operation *old, Operation *now) {
    llvm::SetVector<ValuePair> operands;
    for (auto [before, after] :
         llvm::zip(old->getOperands(), now->getOperands()))
      operands.insert({before, after});
    if (old->hasTrait<OpTrait::IsCommutative>() && operands.size() == 2) {
      std::array crossed{ValuePair(operands[0].first, operands[1].second),
                         ValuePair(operands[1].first, operands[0].second)};
      if (countUnequal(crossed) < countUnequal(operands.getArrayRef()))
        operands = {crossed.begin(), crossed.end()};
    }
    bool hasEqualOperands = countUnequal(operands.getArrayRef()) == 0;
    bool hasSameRegions = pairCapturedValues(old, now, operands);
    // What a loop carries departs because of the op, and so only after it.
    int64_t time = INT64_MAX;
    for (auto [before, after] : llvm::zip(old->getResults(), now->getResults()))
      if (Likeness result = likenessOf(ValuePair(before, after));
          result.kind == Likeness::Kind::Apart)
        time = std::min(time, result.instances[1]->time);
    operands.remove_if([&](ValuePair pair) {
      Likeness operand = likenessOf(pair);
      return operand.departs() && operand.instances[1]->time >= time;
    });
    if (hasSameRegions)
      followOperands(operands.getArrayRef(),
                     /*allowsSeveral=*/old->getNumResults() > 0);
    // Only then does each region run as often as its counterpart.
    if (!hasEqualOperands)
      return;
    enter(old, now);
    if (isa<CallOpInterface>(old))
      if (FunctionOpInterface before = programs[0]->calleeOf(old),
          after = programs[1]->calleeOf(now);
          before && after)
        enter(before, after);
  }

  void enter(Operation *old, Operation *now) {
    if (!entered.insert({old, now}).second)
      return;
    for (auto [before, after] : llvm::zip(old->getRegions(), now->getRegions()))
      if (before.getBlocks().size() == after.getBlocks().size())
        for (auto [earlier, later] : llvm::zip(before, after))
          if (!earlier.empty() && !later.empty())
            enter(earlier, later,
                  /*isOutermost=*/old == programs[0]->sourceOp());
  }

  void enter(Block &old, Block &now, bool isOutermost) {
    Operation *oldEnd = &old.back();
    Operation *nowEnd = &now.back();
    bool returns = isOutermost && oldEnd->getNumSuccessors() == 0 &&
                   nowEnd->getNumSuccessors() == 0;
    if (oldEnd->getNumOperands() == nowEnd->getNumOperands() &&
        (returns || haveSameHead(oldEnd, nowEnd)) &&
        oldEnd->hasTrait<OpTrait::IsTerminator>()) {
      for (auto [before, after] :
           llvm::zip(oldEnd->getOperands(), nowEnd->getOperands()))
        // A buffer is recorded when it is made, and not when it is returned.
        if (Likeness::Kind kind = likenessOf(ValuePair{before, after}).kind;
            kind >= (returns ? Likeness::Kind::Close : Likeness::Kind::Apart) &&
            !isa<BaseMemRefType>(before.getType()) &&
            !isa<BaseMemRefType>(after.getType()))
          follow(ValuePair{before, after});
      enter(oldEnd, nowEnd);
    }
    auto writersOf = [](Block &block) {
      return llvm::to_vector(
          llvm::make_pointer_range(llvm::make_filter_range(block, writes)));
    };
    SmallVector<Operation *> oldWriters = writersOf(old);
    SmallVector<Operation *> nowWriters = writersOf(now);
    if (!llvm::equal(oldWriters, nowWriters, [](Operation *a, Operation *b) {
          return a->getName() == b->getName();
        }))
      return;
    for (auto [before, after] : llvm::zip(oldWriters, nowWriters))
      followWriters(before, after);
  }

  /// Two ops with effects are counterparts if they stand in the same order, and
  /// their buffers have been made in the same way.
  void followWriters(Operation *old, Operation *now) {
    if (old->getNumOperands() != now->getNumOperands())
      return;
    for (auto [before, after] :
         llvm::zip(old->getOperands(), now->getOperands()))
      if (isa<BaseMemRefType>(before.getType()) &&
          originOf(before) != originOf(after))
        return;
    bool isWhole = false;
    for (auto [before, after] :
         llvm::zip(observedValuesOf(old), observedValuesOf(now))) {
      KeyPair keys{Recorder::keyOf(before, old), Recorder::keyOf(after, now)};
      if (!keys.first.second || !keys.second.second)
        continue;
      isWhole = true;
      if (likenessOf(keys).kind == Likeness::Kind::Apart)
        follow(keys);
    }
    if (!isWhole && haveSameHead(old, now))
      pending.insert({old, now});
  }

  /// Describes the buffer that a view is of, in a way that holds across
  /// versions.
  static std::pair<StringRef, size_t> originOf(Value buffer) {
    while (auto view = buffer.getDefiningOp<ViewLikeOpInterface>())
      buffer = view.getViewSource();
    Operation *maker = buffer.getDefiningOp();
    if (!maker)
      return {"", cast<BlockArgument>(buffer).getArgNumber()};
    if (auto global = dyn_cast<memref::GetGlobalOp>(maker))
      return {global.getName(), 0};
    return {maker->getName().getStringRef(),
            std::count_if(maker->getBlock()->begin(), maker->getIterator(),
                          [&](Operation &other) {
                            return other.getName() == maker->getName();
                          })};
  }

  Departure describe(KeyPair keys) {
    Likeness likeness = likenessOf(keys);
    Element element(keys.first.first.getType());
    auto [old, now] = likeness.instances;
    auto spell = [&](const Recorder::History::Instance &instance,
                     const Program &program) {
      if (likeness.position < 0)
        return "of the shape " + spellShape(instance.shape());
      Cell cell = instance.at(likeness.position);
      return cell.isDefined() ? element.spell(cell.bits)
                              : program.sites.describe(cell);
    };
    FirstWrongValue value{programs[1]->nameOf(keys.second.first),
                          programs[0]->nameOf(keys.first.first),
                          {},
                          spell(*old, *programs[0]),
                          spell(*now, *programs[1])};
    if (old->value && likeness.position >= 0)
      llvm::append_range(
          value.index,
          delinearize(likeness.position, rowMajorStrides(old->shape())));
    std::string at = value.index.empty() ? "" : spellIndices(value.index);
    std::string when;
    if (const auto &all = recorders[1].historyOf(keys.second)->instances;
        all.size() > 1)
      when = llvm::formatv(", in execution {0} of this statement",
                           now - all.data() + 1);
    Operation *counterpart = statementOf(keys.first);
    return {value,
            {counterpart ? counterpart
                         : keys.first.first.getParentBlock()->getParentOp(),
             "the counterpart of the first wrong value: " + value.counterpart +
                 at + " is " + value.before},
            {statementOf(keys.second), "the first wrong value: " + value.name +
                                           at + " is " + value.after +
                                           " and not " + value.before + when}};
  }

  std::array<const Program *, 2> programs;
  const FloatRule &rule;
  std::array<DenseMap<Value, llvm::hash_code>, 2> numbers;
  DenseSet<llvm::hash_code> numbersBefore;
  DenseMap<KeyPair, Likeness> likenesses;
  /// The pairs of ops with the same head whose values depart, or that write.
  llvm::SetVector<std::pair<Operation *, Operation *>> pending;
  DenseSet<std::pair<Operation *, Operation *>> entered;
  std::vector<KeyPair> found;
};

} // namespace

std::optional<Departure> findFirstWrongValue(const VersionPair &versions,
                                             const Input &input,
                                             const Effort &effort) {
  std::array programs{std::make_unique<Program>(versions.before, ForObserver()),
                      std::make_unique<Program>(versions.after, ForObserver())};
  DepartureSearch search(*programs[0], *programs[1], versions.floats);
  for (auto [program, recorder] : llvm::zip(programs, search.recorders))
    if (!program->lacks.empty() || Execution(*program, input, effort.steps,
                                             effort.pulse, {}, {}, &recorder)
                                       .fault)
      return std::nullopt;
  Budget budget(effort.steps, effort.pulse);
  try {
    return search.run();
  } catch (const Fault &) {
    return std::nullopt;
  }
}

} // namespace slicewise::execution
