// A loop that is not unrolled is executed once, from unknown values for all
// that varies. In the version before, that gives a summary: how any header
// leads to the next. A loop of the version after is paired with such a summary,
// and proved by induction: both start from the same values, and from the same
// values they both leave, or both go on to the same values. Their last headers
// are then the same, and so get the same unknowns.
//
// For example, two loops that sum `x[i] * 2` and `x[i] + x[i]` are paired by
// the goal `s + x[i] * 2 == s + (x[i] + x[i])`, for any `s` and `i`.

#include "execution/symbolic/Executor.h"

using namespace mlir;

namespace slicewise::execution {

class Executor::Induction {
public:
  Induction(Executor &executor, Call &call, uint32_t loop, const Edge &entry,
            Varying &varying)
      : executor(executor), state(executor.state), terms(executor.terms),
        contents(executor.contents), call(call), loop(loop),
        range(call.function.loops[loop]),
        headerBlock(call.function.instructions[range.begin].details[0]),
        entry(entry), varying(varying), start(executor.copyOfState()),
        op(executor.op) {}

  /// `isExplored` says that `varying` is likely to be complete.
  Edges run(bool isExplored) {
    std::optional<Header> last;
    while (executor.isMatching() && !isExplored)
      isExplored = probe();
    while (!last)
      last = executor.isMatching() ? match() : summarize();
    return leave(*last);
  }

private:
  bool isStorage(const Word &word) const {
    return word.term.type() == RegType::storage();
  }

  void restart() {
    for (unsigned number : varying.shared)
      start.storages[number].isShared = true;
    state = start;
    executor.guard = entry.guard;
    executor.op = op;
  }

  Regs point() const { return start.map ? start.map->point : Regs(); }

  Header headerOf(const Edge &edge) const {
    Header header;
    ArrayRef<RegId> parameters =
        call.function.instructions[range.begin].results;
    std::map<std::pair<RegId, size_t>, size_t> numbers;
    for (auto [parameter, lane] : varying.words) {
      const Word &word = edge.arguments[parameter][lane];
      if (isStorage(word)) {
        header.contents.push_back(executor.storageOf(word).contents);
        continue;
      }
      size_t own = numbers[{parameters[parameter], lane}] =
          header.scalars.size();
      header.scalars.push_back(word.term);
      // The tag of a value is the register after its bits.
      RegId reg = parameters[parameter];
      if (call.function.registers[reg].type.kind != RegType::Kind::Tag)
        continue;
      header.tags[own] = own;
      if (auto bits = numbers.find({reg - 1, lane}); bits != numbers.end())
        header.tags[bits->second] = own;
    }
    for (unsigned number : varying.storages)
      header.contents.push_back(state.storages[number].contents);
    return header;
  }

  /// In a map, the unknowns that outlive the loop depend on the point.
  Header unknownLike(const Header &initial, RegSpan point = {}) {
    Header header;
    for (Reg scalar : initial.scalars)
      header.scalars.push_back(
          terms.emit.apply(terms.add({}), point, scalar.type()));
    for (ContentsId id : initial.contents)
      header.contents.push_back(contents.unknown(
          contents.typeOf(id), contents.shapeOf(id),
          terms.variable(RegType::index()), /*mayBeUndefined=*/true));
    return header;
  }

  /// Sets the varying memory, and gives an edge with the varying parameters.
  Edge enter(const Header &header, bool isLast) {
    Edge edge = entry;
    executor.guard = entry.guard;
    state.unknowns.append(header.scalars);
    RegSpan scalars = header.scalars;
    ArrayRef<ContentsId> ids = header.contents;
    for (auto [parameter, lane] : varying.words) {
      Word &word = edge.arguments[parameter][lane];
      if (!isStorage(word)) {
        word = {scalars.consume_front()};
        continue;
      }
      ContentsId id = ids.consume_front();
      SymbolicStorage &tensor =
          executor.allocate(Storage::Kind::Value,
                            RegSpan(contents.shapeOf(id))
                                .take_front(executor.storageOf(word).rank()));
      tensor.contents = id;
      tensor.isSealed = true;
      word = executor.wordOf(tensor);
    }
    for (unsigned number : varying.storages) {
      SymbolicStorage &storage = state.storages[number];
      // Where the loop is not reached, memory stays as it is.
      storage.contents = isLast && entry.guard != storage.guard
                             ? contents.choose(entry.guard, ids.consume_front(),
                                               storage.contents)
                             : ids.consume_front();
    }
    // The first parameter of a counted loop counts up to its trip count.
    if (!executor.before && range.tripCount != noIndex &&
        !executor.wordsOf(call, range.tripCount).empty())
      executor.check(binary(Opcode::LessEqualU, edge.arguments[0][0].term,
                            executor.wordsOf(call, range.tripCount)[0].term));
    return edge;
  }

  /// Adds what an iteration has changed. Returns whether any of that is new.
  bool widen(const Edge &next) {
    Varying known = varying;
    for (auto [parameter, old, now] :
         llvm::enumerate(entry.arguments, next.arguments))
      for (auto [lane, a, b] : llvm::enumerate(old, now)) {
        if (a == b)
          continue;
        if (isStorage(a) &&
            (executor.storageOf(a).isBuffer() ||
             executor.storageOf(b).isBuffer() ||
             executor.storageOf(a).rank() != executor.storageOf(b).rank()))
          executor.refuse("that carries another buffer in each iteration");
        if (!isStorage(a) ||
            executor.storageOf(a).contents != executor.storageOf(b).contents)
          varying.words.emplace(parameter, lane);
      }
    for (auto [old, now] : llvm::zip(start.storages, state.storages)) {
      if (old.isFreed != now.isFreed || old.isSealed != now.isSealed)
        changesLifetime(old, now);
      if (old.contents != now.contents)
        varying.storages.insert(old.number);
      if (old.isShared != now.isShared)
        varying.shared.insert(old.number);
    }
    return varying != known;
  }

  /// A buffer may be sealed in the loop, if no iteration writes it.
  void changesLifetime(SymbolicStorage &old, const SymbolicStorage &now) {
    if (old.isFreed != now.isFreed || old.contents != now.contents)
      executor.refuse("that frees or lends a buffer from outside it");
    old.isSealed = true;
  }

  /// Runs one iteration from `summary.any`, and fills in where it leads.
  /// Returns false if more varies than was known.
  bool step(LoopSummary &summary, const Trace *reference = nullptr) {
    state.trace = {};
    state.reference = reference;
    state.matchedEffects.clear();
    state.nextLoop = 0;
    Edges edges = executor.iterate(
        call, loop, enter(summary.any, /*isLast=*/false), range.end);
    executor.op = op;
    auto repeats = edges.extract(headerBlock);
    for (const auto &[block, some] : edges)
      if (block != returning && isInLoop(block))
        throw NotProved{"a proof cannot follow a cycle with several entries"};
    Edge next = repeats ? executor.merge(repeats.mapped())
                        : Edge{terms.emit.truth(false), entry.arguments};
    executor.guard = summary.repeats = next.guard;
    // The buffers of this iteration are forgotten, so they are compared now.
    if (llvm::any_of(llvm::drop_begin(state.storages, start.storages.size()),
                     std::mem_fn(&SymbolicStorage::isShared)))
      executor.callWithEffect("the end of an iteration",
                              /*touchesBuffers=*/true, {}, {});
    if (widen(next))
      return false;
    summary.next = headerOf(next);
    for (auto [old, now] :
         llvm::zip(summary.any.contents, summary.next.contents))
      executor.require(
          areEqual(terms.emit, contents.shapeOf(old), contents.shapeOf(now)),
          "the tensors that " + executor.nameOfOp() +
              " carries keep their shapes");
    if (reference)
      executor.requireAllEffects();
    summary.body = std::exchange(state.trace, start.trace);
    state.reference = start.reference;
    state.matchedEffects = start.matchedEffects;
    state.nextLoop = start.nextLoop;
    state.storages = start.storages;
    executor.guard = entry.guard;
    return true;
  }

  bool isInLoop(uint32_t block) const {
    uint32_t label = call.function.blocks[block].label;
    return label >= range.begin && label < range.end;
  }

  LoopSummary begin() {
    restart();
    return {entry.guard, point(), headerOf(entry)};
  }

  bool probe() {
    LoopSummary summary = begin();
    summary.any = unknownLike(summary.initial);
    state.isProbing = true;
    bool isComplete = step(summary);
    restart();
    return isComplete;
  }

  /// A loop keeps its place among the effects if it has any.
  void addEffectOf(const LoopSummary &earlier, size_t number) {
    if (!earlier.body.effects.empty())
      executor.addEffect({"loop " + std::to_string(number), entry.guard});
  }

  std::optional<Header> summarize() {
    auto summary = std::make_shared<LoopSummary>(begin());
    summary->any = unknownLike(summary->initial);
    if (!step(*summary))
      return std::nullopt;
    summary->last = unknownLike(summary->initial, summary->point);
    addEffectOf(*summary, state.trace.loops.size());
    state.trace.loops.push_back(summary);
    return summary->last;
  }

  /// Gives each of the own values the number of an earlier one that is the
  /// same, or `noIndex`.
  template <typename Value>
  SmallVector<uint32_t> pair(ArrayRef<Value> own, ArrayRef<Value> earlier,
                             function_ref<Reg(Value, Value)> isSame) {
    SmallVector<uint32_t> partners(own.size(), noIndex);
    for (bool asksSolver : {false, true})
      for (auto [value, partner] : llvm::zip(own, partners))
        for (auto [number, other] : llvm::enumerate(earlier))
          if (partner == noIndex && !llvm::is_contained(partners, number) &&
              (asksSolver ? executor.context.solver.prove(
                                entry.guard, isSame(other, value)) ==
                                Solver::Answer::Proved
                          : other == value))
            partner = number;
    return partners;
  }

  /// With `mayDefineMore`, a value may be anything where the earlier one is
  /// undefined. That is tried second, since the loops then share no terms.
  std::optional<Header> matchWith(const LoopSummary &earlier, size_t number,
                                  bool mayDefineMore) {
    LoopSummary own = begin();
    std::string name = executor.nameOfOp();
    if (own.point != earlier.point)
      throw NotProved{"the version before has no loop like that of " + name};
    executor.prove({entry.guard, earlier.guard,
                    "the version before has a loop like that of " + name});
    auto areSame = [&](Reg old, Reg now) {
      return areEqual(terms.emit, old, now);
    };
    auto areAlike = [&](ContentsId old, ContentsId now) {
      return contents.areSame(old, now, mayDefineMore);
    };
    SmallVector<uint32_t> scalars =
        pair<Reg>(own.initial.scalars, earlier.initial.scalars, areSame);
    SmallVector<uint32_t> ids = pair<ContentsId>(
        own.initial.contents, earlier.initial.contents, areAlike);
    auto isFree = [&](const Header &theirs, size_t scalar) {
      auto tag = earlier.initial.tags.find(scalar);
      return mayDefineMore && tag != earlier.initial.tags.end()
                 ? equal(theirs.scalars[tag->second], TermCell::poisonTag)
                 : terms.emit.truth(false);
    };
    auto adopt = [&](const Header &theirs, RegSpan point) {
      Header header = unknownLike(own.initial, point);
      for (auto [scalar, partner] : llvm::zip(header.scalars, scalars))
        if (partner != noIndex)
          scalar =
              select(isFree(theirs, partner), scalar, theirs.scalars[partner]);
      for (auto [id, partner] : llvm::zip(header.contents, ids))
        if (partner != noIndex)
          id = mayDefineMore ? contents.completed(theirs.contents[partner], id)
                             : theirs.contents[partner];
      return header;
    };
    own.any = adopt(earlier.any, {});
    if (!step(own, &earlier.body))
      return std::nullopt;

    std::string subject =
        "each iteration of " + name + " does the same in both versions";
    executor.guard = own.repeats;
    for (auto [scalar, partner] : llvm::zip(own.next.scalars, scalars))
      if (partner != noIndex)
        executor.require(isFree(earlier.next, partner) |
                             areSame(earlier.next.scalars[partner], scalar),
                         subject);
    for (auto [id, partner] : llvm::zip(own.next.contents, ids))
      if (partner != noIndex)
        executor.require(areAlike(earlier.next.contents[partner], id), subject);
    executor.guard = entry.guard;
    executor.require(
        equal(earlier.repeats, own.repeats),
        name + " has as many iterations as a loop of the version before");
    addEffectOf(earlier, number);
    executor.proveGoalsFrom(start.goals.size());
    state.nextLoop = number + 1;
    return adopt(earlier.last, own.point);
  }

  /// Tries the next loop of the version before, and then its neighbours, since
  /// a pass may have removed, moved or repeated one.
  std::optional<Header> match() {
    std::optional<NotProved> firstFailure;
    for (int distance : {0, 1, -1, 2, 3}) {
      size_t number = start.nextLoop + distance;
      if (number >= start.reference->loops.size())
        continue;
      const LoopSummary &earlier = *start.reference->loops[number];
      for (bool mayDefineMore : {false, true})
        try {
          if (!mayDefineMore || !earlier.initial.tags.empty() ||
              !earlier.initial.contents.empty())
            return matchWith(earlier, number, mayDefineMore);
        } catch (NotProved &failure) {
          if (!firstFailure)
            firstFailure = std::move(failure);
        }
    }
    executor.op = op;
    throw firstFailure.value_or(NotProved{
        "the version before has no loop like that of " + executor.nameOfOp()});
  }

  /// Runs the last iteration, as far as it can go and still leave the loop.
  Edges leave(const Header &last) {
    uint32_t end = range.begin;
    for (uint32_t index = range.begin; index < range.end; ++index) {
      const Instruction &instruction = call.function.instructions[index];
      if (instruction.opcode == Opcode::Return
              ? !instruction.operands.empty()
              : instruction.opcode > Opcode::Label &&
                    !llvm::all_of(instruction.details, [&](uint32_t block) {
                      return isInLoop(block);
                    }))
        end = index;
    }
    Edges exits =
        executor.iterate(call, loop, enter(last, /*isLast=*/true), end);
    std::erase_if(exits, [&](const auto &some) {
      return some.first != returning && isInLoop(some.first);
    });
    Reg leaves = terms.emit.truth(false);
    for (const auto &[block, edges] : exits)
      for (const Edge &edge : edges)
        leaves = leaves | edge.guard;
    // An input on which the version before never ends does not count.
    if (!executor.before)
      state.facts.push_back({entry.guard, leaves});
    if (exits.size() == 1 && exits.begin()->second.size() == 1)
      exits.begin()->second[0].guard = entry.guard;
    return exits;
  }

  Executor &executor;
  State &state;
  Terms &terms;
  Contents &contents;
  Call &call;
  uint32_t loop;
  const CoreLoop &range;
  uint32_t headerBlock;
  const Edge &entry;
  Varying &varying;
  State start;
  Operation *op;
};

Executor::Edges Executor::summarize(Call &call, uint32_t loop,
                                    const Edge &entry) {
  auto [known, isNew] =
      varyings.try_emplace({&call.function.loops[loop], state.storages.size()});
  return Induction(*this, call, loop, entry, known->second).run(!isNew);
}

} // namespace slicewise::execution
