// The runtime functions that compute, or that stand for code outside the
// function.

#include "execution/symbolic/Executor.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace slicewise::execution {

using ModelKind = RuntimeModel::Kind;

/// The operands and the results have all lanes of one register after another.
Regs Executor::applyLaneFunction(const RuntimeFunction &callee,
                                 RegSpan operands, ArrayRef<RegType> results,
                                 unsigned lanes) {
  Regs values;
  if (callee.body && llvm::none_of(operands, [&](Reg operand) {
        return terms.definitionOf(operand);
      })) {
    auto bits = llvm::map_to_vector(
        operands, [&](Reg operand) { return emit.constantLanes(operand)[0]; });
    SmallVector<uint64_t> computed(results.size());
    callee.body(context.frame, bits.data(), computed.data());
    for (auto [type, word] : llvm::zip(results, computed))
      values.push_back(emit.constant(type, word));
    return values;
  }
  const RuntimeModel &model = callee.model;
  for (auto [number, type] : llvm::enumerate(results)) {
    Regs own;
    for (size_t index = number % lanes; index < operands.size(); index += lanes)
      own.push_back(operands[index]);
    Terms::SymbolId symbol =
        model.kind == ModelKind::RoundToWhole
            ? terms.named("round " + std::to_string(model.number),
                          {TermSymbol::Kind::RoundToWhole,
                           static_cast<uint32_t>(model.number)})
            : terms.named(
                  llvm::formatv("{0} {1}", number / lanes, model.name).str());
    values.push_back(emit.apply(symbol, own, type));
  }
  return values;
}

/// The core computes the same with any flags. But a later pass may use a new
/// flag to change the result, so adding one is no refinement.
void Executor::noteFastMath(Reg value, int64_t flags) {
  // One term may stand for several ops, so it has only the flags of all of
  // them.
  if (!before)
    fastMath.try_emplace(value.id(), flags).first->second &= flags;
  else if (isMatching() && (flags & ~before->fastMath.lookup(value.id())) != 0)
    throw NotProved{"the fastmath flags of " + nameOfOp() +
                    " may allow results that the version before does not"};
}

Regs Executor::callPure(const std::string &name, ArrayRef<Word> operands,
                        ArrayRef<RegType> results) {
  Regs arguments;
  for (const Word &operand : operands) {
    if (operand.term.type() != RegType::storage()) {
      arguments.push_back(operand.term);
      continue;
    }
    ContentsId own = storageOf(operand).contents;
    pureOperands.insert(own);
    // The number of the contents stands for them, so equal ones need one
    // number.
    if (isMatching() && !before->pureOperands.contains(own))
      if (const auto *same =
              llvm::find_if(before->pureOperands,
                            [&](ContentsId other) {
                              return context.solver.prove(
                                         guard, contents.areSame(other, own)) ==
                                     Solver::Answer::Proved;
                            });
          same != before->pureOperands.end())
        own = *same;
    arguments.push_back(emit.index(own));
  }
  check(emit.apply(terms.named("runs " + name), arguments, RegType::boolean()));
  Regs values;
  for (auto [number, type] : llvm::enumerate(results))
    values.push_back(
        emit.apply(terms.named(llvm::formatv("{0} {1}", number, name).str()),
                   arguments, type));
  state.unknowns.append(values);
  return values;
}

/// It may pass over effects that are on other paths, since a pass may lay out
/// the branches in another order.
const Executor::Effect &Executor::matchEffect(const Effect &effect) {
  ArrayRef<Effect> effects = state.reference->effects;
  llvm::BitVector &matched = state.matchedEffects;
  matched.resize(effects.size());
  int chosen = -1;
  for (int number = matched.find_first_unset(); number >= 0;
       number = matched.find_next_unset(number)) {
    terms.spend(1);
    const Effect &earlier = effects[number];
    if (earlier.name == effect.name &&
        earlier.contents.size() == effect.contents.size() &&
        (effect.iterations.empty() ||
         effect.iterations == earlier.iterations) &&
        (chosen < 0 || earlier.guard == effect.guard))
      chosen = number;
    if (chosen == number && earlier.guard == effect.guard)
      break;
  }
  if (chosen < 0)
    throw NotProved{
        "the version before has no call or foreign op like that of " +
        nameOfOp()};
  matched.set(chosen);
  for (int number = matched.find_first_unset(); number >= 0 && number < chosen;
       number = matched.find_next_unset(number))
    require(!effects[number].guard,
            nameOfOp() + " keeps its order among calls and foreign ops");
  return effects[chosen];
}

void Executor::requireAllEffects() {
  state.matchedEffects.resize(state.reference->effects.size());
  if (!state.matchedEffects.all())
    throw NotProved{"a call or a foreign op is only in the version before"};
}

Regs Executor::addEffect(Effect effect) {
  for (const ParallelLoop &loop : state.parallelLoops)
    effect.iterations.append(loop.iteration);
  if (!isMatching())
    return state.trace.effects.emplace_back(std::move(effect)).results;
  const Effect &earlier = matchEffect(effect);
  std::string subject = nameOfOp() + " gets the same in both versions";
  require(areEqual(emit, earlier.operands, effect.operands), subject);
  for (auto [old, now] : llvm::zip(earlier.contents, effect.contents))
    require(contents.areSame(old, now), subject);
  Reg own = std::exchange(guard, emit.truth(true));
  require(equal(earlier.guard, effect.guard),
          "both versions reach " + nameOfOp() + " or neither");
  guard = own;
  return earlier.results;
}

Regs Executor::callWithEffect(const std::string &name, bool touchesBuffers,
                              ArrayRef<Word> operands,
                              ArrayRef<RegType> results) {
  if (state.map)
    refuse("for each element");
  Effect effect{name, guard};
  for (const Word &operand : operands)
    if (operand.term.type() == RegType::storage() && touchesBuffers)
      storageOf(operand).isShared |=
          storageOf(operand).isBuffer() &&
          storageOf(operand).kind != Storage::Kind::Constant;
  // Outside code may have kept any buffer that it was ever given.
  SmallVector<SymbolicStorage *> shared;
  if (touchesBuffers)
    shared = sharedBuffers();
  for (const Word &operand : operands) {
    if (operand.term.type() != RegType::storage()) {
      effect.operands.push_back(operand.term);
      continue;
    }
    SymbolicStorage &storage = storageOf(operand);
    check(!storage.isFreed);
    effect.contents.push_back(storage.contents);
    effect.operands.push_back(
        emit.index(llvm::find(shared, &storage) - shared.begin()));
  }
  for (const SymbolicStorage *storage : shared) {
    effect.contents.push_back(storage->contents);
    effect.operands.push_back(storage->isFreed);
  }
  for (RegType type : results)
    effect.results.push_back(terms.variable(type));
  for (size_t count = 0; count < shared.size(); ++count)
    effect.results.push_back(terms.variable(RegType::index()));

  Regs values = addEffect(std::move(effect));
  state.unknowns.append(values);
  for (auto [storage, key] :
       llvm::zip(shared, RegSpan(values).drop_front(results.size()))) {
    if (storage->isSealed)
      refuse("that may write memory which a tensor shares");
    // It may write any element or none, so an unwritten one may stay so.
    ContentsId old = storage->contents;
    bool isAllDefined = contents.read(old, contents.anyIndexOf(old)).tag.is(0);
    storage->contents =
        contents.choose(guard == storage->guard ? emit.truth(true) : guard,
                        contents.unknown(contents.typeOf(old), storage->shape,
                                         key, !isAllDefined),
                        old);
  }
  values.truncate(results.size());
  return values;
}

void Executor::callRuntime(Call &call, const Instruction &instruction) {
  const RuntimeFunction &callee =
      call.function.runtimeFunctions[instruction.details[0]];
  const RuntimeModel &model = callee.model;
  Words operands;
  for (RegId reg : instruction.operands)
    operands.append(wordsOf(call, reg));
  SmallVector<RegType> types;
  for (RegId reg : instruction.results) {
    RegType type = call.function.registers[reg].type;
    types.append(type.lanes, laneTypeOf(type));
  }
  Words results;
  Regs values;
  switch (model.kind) {
  case ModelKind::Unknown:
    if (!types.empty() || guard.is(true))
      refuse();
    require(emit.truth(false),
            nameOfOp() + " never does what a proof cannot follow");
    break;
  case ModelKind::LaneFunction:
  case ModelKind::RoundToWhole:
    values = applyLaneFunction(callee, termsOf(operands), types,
                               types.size() / instruction.results.size());
    break;
  case ModelKind::FastMath:
    for (const Word &lane : operands)
      noteFastMath(lane.term, model.number);
    break;
  case ModelKind::PureCall:
    hasUnknownCalls = true;
    values = callPure(model.name, operands, types);
    break;
  case ModelKind::Output:
  case ModelKind::EffectfulCall:
    hasUnknownCalls |= model.kind == ModelKind::EffectfulCall;
    values = callWithEffect(model.name, model.kind == ModelKind::EffectfulCall,
                            operands, types);
    break;
  case ModelKind::BeginParallel:
    beginParallel(/*allowsEqualWrites=*/model.number != 0);
    break;
  case ModelKind::NextIteration:
    state.parallelLoops.back().iteration = termsOf(operands);
    break;
  case ModelKind::EndParallel:
    endParallel();
    break;
  default:
    results = runMemoryModel(model, operands);
  }
  for (Reg value : values)
    results.push_back({value});
  ArrayRef<Word> rest = results;
  for (RegId reg : instruction.results) {
    size_t lanes = call.function.registers[reg].type.lanes;
    if (rest.size() < lanes)
      refuse("on a view of another rank than its storage");
    call.registers[reg] = Words(rest.take_front(lanes));
    rest = rest.drop_front(lanes);
  }
  if (!rest.empty())
    refuse("on a view of another rank than its storage");
}

} // namespace slicewise::execution
