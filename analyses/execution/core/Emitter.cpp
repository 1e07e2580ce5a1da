#include "execution/core/Emitter.h"

#include "execution/core/Simplifier.h"
#include "support/Invariant.h"

namespace slicewise::execution {

using llvm::ArrayRef;

llvm::SmallVector<RegType, 4> typesOf(RegSpan regs) {
  return llvm::map_to_vector<4>(regs, std::mem_fn(&Reg::type));
}

static unsigned widestOf(RegSpan regs) {
  unsigned lanes = 1;
  for (Reg reg : regs)
    lanes = std::max(lanes, reg.lanes());
  return lanes;
}

static llvm::hash_code hashOfType(RegType type) {
  return llvm::hash_combine(type.kind, type.lanes, type.width);
}

Reg Emitter::addRegister(RegType type) {
  function.registers.push_back({type});
  facts.push_back(
      {llvm::ConstantRange::getFull(type.isNative() ? type.width : 64)});
  return {*this, static_cast<RegId>(facts.size() - 1)};
}

Reg Emitter::constant(RegType type, ArrayRef<uint64_t> lanes) {
  type = type.withLanes(lanes.size());
  auto [entry, isNew] =
      constants.try_emplace(llvm::hash_combine(hashOfType(type), lanes));
  if (Reg known(*this, entry->second);
      !isNew && known.type() == type && constantLanes(known) == lanes)
    return known;
  // The lanes may be a part of the array that is about to grow.
  llvm::SmallVector<uint64_t> words(lanes);
  Reg reg = addRegister(type);
  entry->second = reg.id();
  function.registers.back().constant = function.constants.size();
  llvm::append_range(function.constants, words);
  if (type.isNative()) {
    llvm::ConstantRange &range = facts.back().range;
    range = llvm::APInt(type.width, words[0]);
    for (uint64_t word : llvm::drop_begin(words))
      range = range.unionWith(llvm::APInt(type.width, word));
  }
  return reg;
}

Reg Emitter::real(RegType type, double value) {
  return constant(type, type.width == 64 ? std::bit_cast<uint64_t>(value)
                                         : std::bit_cast<uint32_t>(
                                               static_cast<float>(value)));
}

Regs Emitter::indices(IndexSpan values) {
  return llvm::map_to_vector<4>(values,
                                [&](int64_t value) { return index(value); });
}

ArrayRef<uint64_t> Emitter::constantLanes(Reg reg) const {
  const Function::Register &entry = function.registers[reg.id()];
  if (!entry.isConstant())
    return {};
  return ArrayRef(function.constants).slice(entry.constant, entry.type.lanes);
}

const Instruction *Emitter::definitionOf(Reg reg) const {
  uint32_t index = facts[reg.id()].definition;
  return index == noIndex ? nullptr : &function.instructions[index];
}

void Emitter::assumeBetween(Reg reg, int64_t least, int64_t greatest) {
  llvm::ConstantRange &range = facts[reg.id()].range;
  llvm::ConstantRange narrowed = range.intersectWith(
      llvm::ConstantRange::getNonEmpty(llvm::APInt(64, least),
                                       llvm::APInt(64, greatest) + 1),
      llvm::ConstantRange::Signed);
  if (least <= greatest && !narrowed.isEmptySet())
    range = narrowed;
}

Regs Emitter::append(Opcode opcode, RegSpan operands, ArrayRef<RegType> results,
                     ArrayRef<uint32_t> details) {
  Instruction instruction{.opcode = opcode,
                          .details = llvm::SmallVector<uint32_t, 2>(details),
                          .iteration = currentIteration,
                          .op = op};
  for (Reg operand : operands)
    instruction.operands.push_back(operand.id());
  Regs regs;
  for (RegType type : results) {
    instruction.results.push_back(regs.emplace_back(addRegister(type)).id());
    facts.back().definition = function.instructions.size();
  }
  function.instructions.push_back(std::move(instruction));
  return regs;
}

Reg Emitter::appendPure(Opcode opcode, RegSpan operands, RegType type,
                        ArrayRef<uint32_t> details) {
  auto ids = llvm::map_to_vector<3>(operands, std::mem_fn(&Reg::id));
  llvm::hash_code key =
      llvm::hash_combine(opcode, hashOfType(type), ArrayRef(ids), details);
  auto entry = reusable.find(key);
  if (entry != reusable.end()) {
    Reg known(*this, entry->second);
    const Instruction &earlier = *definitionOf(known);
    if (earlier.opcode == opcode && earlier.operands == ids &&
        ArrayRef(earlier.details) == details && known.type() == type)
      return known;
  }
  Reg result = append(opcode, operands, type, details)[0];
  if (reusable.try_emplace(key, result.id()).second)
    reusableKeys.push_back(key);
  return result;
}

Emitter::Conditional::~Conditional() {
  for (; emit.reusableKeys.size() > size; emit.reusableKeys.pop_back())
    emit.reusable.erase(emit.reusableKeys.back());
}

Reg Emitter::primitive(Opcode opcode, RegSpan operands, RegType type) {
  return Simplifier(*this).emit(opcode, operands, type);
}

Reg Emitter::splat(Reg value, unsigned lanes) {
  if (value.lanes() == lanes)
    return value;
  SLICEWISE_INVARIANT(value.lanes() == 1, "operands have equally many lanes");
  if (ArrayRef<uint64_t> known = constantLanes(value); !known.empty())
    return constant(value.type(), llvm::SmallVector<uint64_t>(lanes, known[0]));
  Reg result = appendPure(Opcode::Splat, value, value.type().withLanes(lanes));
  facts[result.id()].range = rangeOf(value);
  return result;
}

Reg Emitter::unsplat(Reg reg) {
  if (reg.lanes() == 1)
    return reg;
  if (ArrayRef<uint64_t> known = constantLanes(reg); !known.empty())
    return llvm::all_equal(known) ? constant(reg.type(), known.take_front())
                                  : reg;
  const Instruction *source = definitionOf(reg);
  return source && source->opcode == Opcode::Splat
             ? Reg(*this, source->operands[0])
             : reg;
}

Reg Emitter::ramp(Reg first, Reg stride, unsigned lanes) {
  if (lanes == 1 || stride.is(0))
    return first;
  if (first.constant() && stride.constant()) {
    llvm::SmallVector<uint64_t> words;
    for (uint64_t lane = 0; lane < lanes; ++lane)
      words.push_back(*first.constant() + lane * *stride.constant());
    return constant(RegType::index(), words);
  }
  Reg result = appendPure(Opcode::Ramp, {first, stride},
                          RegType::index().withLanes(lanes));
  facts[result.id()].range = rangeOf(first).add(
      rangeOf(stride).multiply({llvm::APInt(64, 0), llvm::APInt(64, lanes)}));
  return result;
}

std::optional<Emitter::Ramp> Emitter::rampOf(Reg reg) {
  if (reg.lanes() == 1 || reg.type().withLanes(1) != RegType::index())
    return std::nullopt;
  if (ArrayRef<uint64_t> known = constantLanes(reg); !known.empty()) {
    uint64_t first = known[0];
    uint64_t stride = known[1] - first;
    for (auto [lane, word] : llvm::enumerate(known))
      if (word != first + lane * stride)
        return std::nullopt;
    return Ramp{constant(RegType::index(), first),
                constant(RegType::index(), stride)};
  }
  const Instruction *source = definitionOf(reg);
  if (!source || source->opcode != Opcode::Ramp)
    return std::nullopt;
  return Ramp{{*this, source->operands[0]}, {*this, source->operands[1]}};
}

Reg Emitter::pack(ArrayRef<Lane> lanes) {
  return Simplifier(*this).pack(lanes);
}

Regs Emitter::accessOperands(const Access &access, Reg storage, Reg index,
                             Reg mask, unsigned lanes) {
  Ramp spacing = rampOf(index).value_or(Ramp{unsplat(index), this->index(0)});
  return {storage, spacing.first,
          lanes == 1
              ? this->index(access.countsBytes ? access.elementBytes() : 1)
              : spacing.stride,
          splat(mask, lanes)};
}

Regs Emitter::load(const Access &access, Reg storage, Reg index, Reg mask,
                   RegType type) {
  unsigned lanes = widestOf({index, mask});
  function.accesses.push_back(access);
  return append(Opcode::Load,
                accessOperands(access, storage, index, mask, lanes),
                {type.withLanes(lanes), RegType::tag().withLanes(lanes),
                 RegType::integer(32).withLanes(lanes)},
                function.accesses.size() - 1);
}

void Emitter::store(const Access &access, Reg storage, Reg index, Reg mask,
                    RegSpan parts) {
  if (mask.is(false))
    return;
  unsigned lanes = std::max(widestOf({index, mask}), widestOf(parts));
  Regs operands = accessOperands(access, storage, index, mask, lanes);
  for (Reg part : parts)
    operands.push_back(splat(part, lanes));
  function.accesses.push_back(access);
  append(Opcode::Store, operands, {}, function.accesses.size() - 1);
}

void Emitter::addCheck(Reg holds, RegSpan values, Failure fail) {
  Regs operands{holds};
  llvm::append_range(operands, values);
  function.failures.push_back(std::move(fail));
  append(Opcode::Check, operands, {}, function.failures.size() - 1);
}

void Emitter::note(RunNote kind, Reg condition) {
  if (!condition.is(false))
    append(Opcode::Note, condition, {}, uint32_t{llvm::to_underlying(kind)});
}

Regs Emitter::callRuntime(RuntimeFunction callee, RegSpan operands,
                          ArrayRef<RegType> results) {
  function.runtimeFunctions.push_back(std::move(callee));
  return append(Opcode::Runtime, operands, results,
                function.runtimeFunctions.size() - 1);
}

void Emitter::callForBookkeeping(decltype(RuntimeFunction::body) body,
                                 RegSpan operands) {
  if (!function.isForProof)
    callRuntime({std::move(body)}, operands);
}

Regs Emitter::call(const Function &callee, RegSpan operands,
                   ArrayRef<RegType> results) {
  function.callees.push_back(&callee);
  return append(Opcode::Call, operands, results, function.callees.size() - 1);
}

Emitter::Label Emitter::makeLabel(ArrayRef<RegType> parameters) {
  function.blocks.emplace_back();
  return {static_cast<uint32_t>(function.blocks.size() - 1),
          llvm::map_to_vector<4>(
              parameters, [&](RegType type) { return addRegister(type); })};
}

void Emitter::begin(const Label &label, bool checksBudget) {
  function.blocks[label.block].label = function.instructions.size();
  function.blocks[label.block].checksBudget = checksBudget;
  append(Opcode::Label, {}, {}, label.block);
  for (Reg parameter : label.parameters)
    function.instructions.back().results.push_back(parameter.id());
}

void Emitter::jump(const Label &target, RegSpan arguments) {
  Regs operands;
  for (auto [argument, parameter] :
       llvm::zip_equal(arguments, target.parameters)) {
    operands.push_back(splat(argument, parameter.lanes()));
    SLICEWISE_INVARIANT(operands.back().type() == parameter.type(),
                        "a jump has the types of its target");
  }
  append(Opcode::Jump, operands, {}, target.block);
}

void Emitter::branch(Reg condition, const Label &ifTrue, const Label &ifFalse) {
  if (condition.constant())
    return jump(condition.is(true) ? ifTrue : ifFalse);
  append(Opcode::Branch, condition, {}, {ifTrue.block, ifFalse.block});
}

void Emitter::leaveFunction(RegSpan results) {
  append(Opcode::Return, results, {});
}

void Emitter::beginLoop(const Label &header) {
  function.blocks[header.block].loop = function.loops.size();
  function.loops.push_back(
      {.begin = static_cast<uint32_t>(function.instructions.size()),
       .parent = std::exchange(currentLoop, function.loops.size())});
  begin(header, /*checksBudget=*/true);
}

void Emitter::endLoop() {
  CoreLoop &loop = function.loops[currentLoop];
  loop.end = function.instructions.size();
  currentLoop = loop.parent;
}

Emitter::Iteration::Iteration(Emitter &emit, RegSpan values,
                              decltype(IterationNote::describe) describe)
    : emit(emit) {
  std::vector<IterationNote> &iterations = emit.function.iterations;
  iterations.push_back({std::exchange(emit.currentIteration, iterations.size()),
                        llvm::map_to_vector<2>(values, std::mem_fn(&Reg::id)),
                        std::move(describe)});
}

Emitter::Iteration::~Iteration() {
  emit.currentIteration =
      emit.function.iterations[emit.currentIteration].parent;
}

Regs Emitter::ifElse(Reg condition, ArrayRef<RegType> types, Code ifTrue,
                     Code ifFalse) {
  if (condition.constant())
    return condition.is(true) ? ifTrue() : ifFalse();
  std::array sides{makeLabel(), makeLabel()};
  Label end = makeLabel(types);
  branch(condition, sides[0], sides[1]);
  for (auto [side, code] : llvm::zip(sides, std::array{ifTrue, ifFalse})) {
    Conditional conditional(*this);
    begin(side);
    jump(end, code());
  }
  begin(end);
  return end.parameters;
}

void Emitter::ifThen(Reg condition, llvm::function_ref<void()> code) {
  ifElse(
      condition, {},
      [&] {
        code();
        return Regs();
      },
      [] { return Regs(); });
}

Regs Emitter::loop(Reg count, RegSpan initial, LoopBody body, Reg points) {
  uint64_t most = rangeOf(count).getUnsignedMax().getZExtValue();
  // Each thread gets another bound, so that must be a register of its own.
  if (!points.isNull())
    count = append(Opcode::Copy, count, RegType::index())[0];
  Regs values{index(0)};
  llvm::append_range(values, initial);
  Label header = makeLabel(typesOf(values));
  Label inside = makeLabel();
  Label end = makeLabel();
  jump(header, values);
  beginLoop(header);
  function.loops.back().tripCount = count.id();
  if (!points.isNull()) {
    function.loops.back().count = count.id();
    function.loops.back().points = points.id();
  }
  Reg number = header.parameters[0];
  RegSpan carried = RegSpan(header.parameters).drop_front();
  {
    Conditional conditional(*this);
    branch(append(Opcode::LessU, {number, count}, RegType::boolean())[0],
           inside, end);
    begin(inside);
    if (most <= INT64_MAX)
      assumeBetween(number, 0, static_cast<int64_t>(most) - 1);
    values = body(number, carried);
    values.insert(values.begin(), number + 1);
    jump(header, values);
  }
  endLoop();
  begin(end);
  return Regs(carried);
}

} // namespace slicewise::execution
