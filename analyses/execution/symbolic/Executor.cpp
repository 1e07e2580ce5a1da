#include "execution/symbolic/Executor.h"

#include "execution/smt/Limits.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise::execution {

Executor::Executor(ProofContext &context, const Executor *before)
    : context(context), terms(context.terms), contents(context.contents),
      emit(terms.emit), before(before), guard(emit.truth(true)) {
  if (before)
    state.reference = &before->state.trace;
}

std::string Executor::nameOfOp() const {
  return op ? op->getName().getStringRef().str() : "the function";
}

void Executor::refuse(const Twine &what) const {
  throw NotProved{("a proof cannot follow " + nameOfOp() +
                   (what.isTriviallyEmpty() ? "" : " ") + what)
                      .str()};
}

Executor::State Executor::copyOfState() {
  terms.spend(static_cast<int64_t>(
                  state.storages.size() + state.facts.size() / 4 +
                  state.goals.size() / 4 + state.trace.effects.size()) /
              4);
  return state;
}

void Executor::require(Reg holds, const Twine &subject) {
  if (state.isProbing || implies(guard, holds).is(true) ||
      (before && context.solver.isObvious(guard, holds)))
    return;
  state.goals.push_back({guard, holds, subject.str(), state.facts.size()});
}

void Executor::check(Reg holds) {
  if (before)
    require(holds, nameOfOp() + " has no fault in the version after");
  else if (!holds.is(true))
    state.facts.push_back({guard, holds});
}

void Executor::prove(const Claim &goal) {
  Solver::Answer answer = context.solver.prove(goal.guard, goal.holds);
  if (answer != Solver::Answer::Proved)
    throw NotProved{(answer == Solver::Answer::OutOfSteps
                         ? "the solver ran out of steps to show that "
                         : "the solver could not show that ") +
                    goal.subject};
}

void Executor::proveGoalsFrom(size_t first) {
  // The last goals are about results, and are the likeliest to be false.
  for (; state.goals.size() > first; state.goals.pop_back())
    prove(state.goals.back());
}

void Executor::finish() {
  if (before) {
    requireAllEffects();
    return proveGoalsFrom(0);
  }
  size_t assumed = 0;
  auto assumeUpTo = [&](size_t count) {
    for (; assumed < count; ++assumed)
      context.solver.assume(state.facts[assumed].guard,
                            state.facts[assumed].holds);
  };
  for (const Claim &goal : state.goals) {
    assumeUpTo(goal.factCount);
    prove(goal);
  }
  assumeUpTo(state.facts.size());
}

RegType Executor::laneTypeOf(RegType type) const {
  if (type.width == 0)
    refuse("on integers of no bits");
  return type.kind == RegType::Kind::Tag ? TermCell::tagType()
                                         : type.withLanes(1);
}

const Words &Executor::wordsOf(Call &call, RegId reg) {
  Words &words = call.registers[reg];
  const Function::Register &entry = call.function.registers[reg];
  if (!words.empty() || !entry.isConstant())
    return words;
  for (uint64_t bits : ArrayRef(call.function.constants)
                           .slice(entry.constant, entry.type.lanes))
    words.push_back({emit.constant(
        laneTypeOf(entry.type),
        entry.type.kind == RegType::Kind::Tag ? bits >> 30 : bits)});
  return words;
}

Word Executor::merge(Reg condition, const Word &a, const Word &b) {
  if (a == b || condition.constant())
    return condition.is(true) ? a : b;
  // A masked load is followed by a choice on the same mask.
  if (const Instruction *inner = terms.definitionOf(a.term);
      inner && inner->opcode == Opcode::Select &&
      inner->operands[0] == condition.id() && !a.multiples)
    return merge(condition, {terms.operandsOf(a.term)[1]}, b);
  if (a.term.type() != RegType::storage())
    return compute(Opcode::Select, {{condition}, a, b}, a.term.type());
  SymbolicStorage first = storageOf(a);
  SymbolicStorage second = storageOf(b);
  if (first.isBuffer() || second.isBuffer() || first.rank() != second.rank() ||
      state.map)
    refuse("that chooses between buffers");
  // Nothing writes a tensor once it has been passed on.
  ContentsId chosen =
      contents.choose(condition, first.contents, second.contents);
  SymbolicStorage &merged =
      allocate(Storage::Kind::Value,
               RegSpan(contents.shapeOf(chosen)).take_front(first.rank()));
  merged.contents = chosen;
  merged.isSealed = true;
  return wordOf(merged);
}

Executor::Edge Executor::merge(ArrayRef<Edge> edges) {
  Edge merged = edges.back();
  for (const Edge &edge : llvm::reverse(edges.drop_back())) {
    merged.guard = terms.either(edge.guard, merged.guard);
    for (auto [own, other] : llvm::zip_equal(edge.arguments, merged.arguments))
      for (auto [a, b] : llvm::zip_equal(own, other))
        b = merge(edge.guard, a, b);
  }
  return merged;
}

/// `Scalar::writtenAt` changes only the site of a tag, which a term leaves out.
static bool onlySetsSite(Terms &terms, ArrayRef<Word> select) {
  Reg tag = select[2].term;
  return tag.type() == TermCell::tagType() && select[1].term.is(0) &&
         terms.definitionOf(tag) && select[0].term == lessUnsigned(tag, 1);
}

void Executor::runInstruction(Call &call, const Instruction &instruction) {
  auto operand = [&](size_t number) -> const Words & {
    return wordsOf(call, instruction.operands[number]);
  };
  auto operands = [&] {
    std::vector<Words> all;
    for (RegId reg : instruction.operands)
      all.push_back(wordsOf(call, reg));
    return all;
  };
  auto addEdge = [&](uint32_t block, Reg condition,
                     std::vector<Words> arguments) {
    if (Reg taken = guard & condition; !taken.is(false))
      call.edges[block].push_back({taken, std::move(arguments)});
  };
  switch (instruction.opcode) {
  case Opcode::Load:
  case Opcode::Store:
    return access(call, instruction);
  case Opcode::Check:
    for (const Word &lane : operand(0))
      check(lane.term);
    return;
  case Opcode::Note:
    if (instruction.details[0] != llvm::to_underlying(RunNote::ReadBitsOfNaN))
      return;
    for (const Word &lane : operand(0)) {
      state.readsOfNaN.push_back(guard & lane.term);
      if (!before ||
          llvm::is_contained(before->state.readsOfNaN, state.readsOfNaN.back()))
        continue;
      Reg isAllowed = !lane.term;
      for (Reg earlier : before->state.readsOfNaN)
        isAllowed = isAllowed | earlier;
      require(isAllowed,
              nameOfOp() + " does not read the bits of a computed NaN");
    }
    return;
  case Opcode::Runtime:
    return callRuntime(call, instruction);
  case Opcode::Call: {
    std::vector<Words> results =
        this->call(*call.function.callees[instruction.details[0]], operands());
    for (auto [reg, words] : llvm::zip_equal(instruction.results, results))
      call.registers[reg] = std::move(words);
    return;
  }
  case Opcode::Jump:
    return addEdge(instruction.details[0], emit.truth(true), operands());
  case Opcode::Branch:
    addEdge(instruction.details[0], operand(0)[0].term, {});
    return addEdge(instruction.details[1], !operand(0)[0].term, {});
  case Opcode::Return:
    // A return without even a site follows a check that always fails.
    if (!instruction.operands.empty())
      addEdge(returning, emit.truth(true), operands());
    return;
  default:
    break;
  }
  RegType type = call.function.registers[instruction.results[0]].type;
  Words result;
  for (size_t lane = 0; lane < type.lanes; ++lane) {
    SmallVector<Word, 3> own;
    for (size_t number = 0; instruction.opcode != Opcode::Pack &&
                            number < instruction.operands.size();
         ++number)
      own.push_back(operand(number)[lane % operand(number).size()]);
    switch (instruction.opcode) {
    case Opcode::Splat:
      result.push_back(own[0]);
      break;
    case Opcode::Copy:
      result.push_back({own[0].term});
      break;
    case Opcode::Ramp:
      result.push_back(own[0] + own[1] * emit.index(lane));
      break;
    case Opcode::Pack:
      result.push_back(operand(lane)[instruction.details[lane]]);
      break;
    case Opcode::Select:
      result.push_back(onlySetsSite(terms, own)
                           ? own[2]
                           : merge(own[0].term, own[1], own[2]));
      break;
    default:
      result.push_back(compute(instruction.opcode, own, laneTypeOf(type)));
    }
  }
  call.registers[instruction.results[0]] = std::move(result);
}

void Executor::runBlocks(Call &call, uint32_t begin, uint32_t end,
                         uint32_t loop) {
  const Function &function = call.function;
  for (uint32_t index = begin; index < end;) {
    const Instruction &label = function.instructions[index];
    uint32_t block = label.details[0];
    if (uint32_t inner = function.blocks[block].loop;
        inner != noIndex && inner != loop) {
      op = label.op;
      if (call.edges.contains(block))
        runLoop(call, inner);
      index = function.loops[inner].end;
      continue;
    }
    auto edges = call.edges.extract(block);
    if (edges) {
      op = label.op;
      Edge entry = merge(edges.mapped());
      guard = entry.guard;
      for (auto [reg, words] : llvm::zip_equal(label.results, entry.arguments))
        call.registers[reg] = std::move(words);
    }
    for (++index; index < function.instructions.size() &&
                  function.instructions[index].opcode != Opcode::Label;
         ++index) {
      if (!edges)
        continue;
      terms.spend(1);
      op = function.instructions[index].op;
      runInstruction(call, function.instructions[index]);
    }
  }
}

std::vector<Words> Executor::call(const Function &function,
                                  std::vector<Words> arguments) {
  if (callDepth == limits::maxProofCallDepth)
    refuse("that is recursive");
  llvm::SaveAndRestore deeper(callDepth, callDepth + 1);
  llvm::SaveAndRestore outerGuard(guard);
  llvm::SaveAndRestore outerOp(op);
  terms.spend(std::ssize(function.registers) / 16);
  Call call{function, std::vector<Words>(function.registers.size())};
  call.edges[function.instructions[0].details[0]] = {
      {guard, std::move(arguments)}};
  runBlocks(call, 0, function.instructions.size(), noIndex);
  auto returns = call.edges.extract(returning);
  if (!call.edges.empty())
    throw NotProved{"a proof cannot follow a cycle with several entries"};
  if (!returns || state.map)
    throw NotProved{"a part of it always has a fault, or never ends"};
  return merge(returns.mapped()).arguments;
}

} // namespace slicewise::execution
