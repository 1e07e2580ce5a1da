#include "execution/smt/Terms.h"

#include "llvm/ADT/DenseSet.h"

namespace slicewise::execution {

void Terms::spend(int64_t steps) {
  stepsLeft -= steps;
  if (stepsLeft < std::ssize(function.registers))
    throw NotProved{"it is too large for a proof"};
}

Terms::SymbolId Terms::add(TermSymbol symbol) {
  symbols.push_back(symbol);
  return symbols.size() - 1;
}

Terms::SymbolId Terms::named(llvm::StringRef name, TermSymbol symbol) {
  auto [entry, isNew] = names.try_emplace(name);
  if (isNew)
    entry->second = add(symbol);
  return entry->second;
}

Reg Terms::point(size_t dim) {
  return emit.apply(
      named("point " + std::to_string(dim), {TermSymbol::Kind::Point}), {},
      RegType::index());
}

const TermSymbol *Terms::symbolOf(Reg term) const {
  const Instruction *definition = definitionOf(term);
  return definition && definition->opcode == Opcode::Runtime
             ? &symbols[definition->details[0]]
             : nullptr;
}

Regs Terms::operandsOf(Reg term) {
  Regs operands;
  if (const Instruction *definition = definitionOf(term))
    for (RegId operand : definition->operands)
      operands.emplace_back(emit, operand);
  return operands;
}

Reg Terms::withOperands(Reg term, RegSpan operands) {
  if (operands == RegSpan(operandsOf(term)))
    return term;
  const Instruction &definition = *definitionOf(term);
  return definition.opcode == Opcode::Runtime
             ? emit.apply(definition.details[0], operands, term.type())
             : emit.primitive(definition.opcode, operands, term.type());
}

std::vector<Reg> Terms::partsOf(RegSpan roots,
                                llvm::function_ref<bool(Reg)> isDone) {
  std::vector<Reg> parts;
  llvm::DenseSet<RegId> seen;
  for (Regs pending(roots); !pending.empty();) {
    Reg term = pending.pop_back_val();
    if ((isDone && isDone(term)) || !seen.insert(term.id()).second)
      continue;
    parts.push_back(term);
    pending.append(operandsOf(term));
  }
  spend(std::ssize(parts) / 4);
  // An operand is older than its user.
  std::ranges::sort(parts, {}, &Reg::id);
  return parts;
}

Reg Terms::rewrite(Reg term, Replacements &known,
                   llvm::function_ref<Reg(Reg)> finish) {
  for (Reg part :
       partsOf(term, [&](Reg any) { return known.contains(any.id()); })) {
    Regs operands = operandsOf(part);
    for (Reg &operand : operands)
      operand = known.at(operand.id());
    Reg rebuilt = withOperands(part, operands);
    if (finish)
      rebuilt = finish(rebuilt);
    known[part.id()] = rebuilt;
  }
  return known.at(term.id());
}

Reg Terms::either(Reg a, Reg b) {
  if (a == !b)
    return emit.truth(true);
  auto factorsOf = [&](Reg term) {
    const Instruction *definition = definitionOf(term);
    return definition && definition->opcode == Opcode::And ? operandsOf(term)
                                                           : Regs();
  };
  Regs left = factorsOf(a);
  Regs right = factorsOf(b);
  for (size_t first = 0; first < left.size(); ++first)
    for (size_t second = 0; second < right.size(); ++second)
      if (left[first] == right[second] && left[1 - first] == !right[1 - second])
        return left[first];
  return a | b;
}

Regs Terms::conjunctsOf(Reg condition) {
  Regs conjuncts;
  llvm::DenseSet<RegId> seen;
  for (Regs pending{condition}; !pending.empty();) {
    Reg term = pending.pop_back_val();
    if (term.is(true) || !seen.insert(term.id()).second)
      continue;
    const Instruction *definition = definitionOf(term);
    if (definition && definition->opcode == Opcode::And)
      pending.append(operandsOf(term));
    else
      conjuncts.push_back(term);
  }
  return conjuncts;
}

Reg isInside(Emitter &emit, RegSpan indices, RegSpan sizes) {
  Reg holds = emit.truth(true);
  for (auto [index, size] : llvm::zip_equal(indices, sizes))
    holds = holds & lessUnsigned(index, size);
  return holds;
}

Reg haveSameBits(Reg a, Reg b) {
  RegType bits = RegType::integer(a.type().width);
  return equal(convert(Opcode::Bitcast, a, bits),
               convert(Opcode::Bitcast, b, bits));
}

Reg areEqual(Emitter &emit, RegSpan a, RegSpan b) {
  Reg holds = emit.truth(a.size() == b.size());
  for (auto [left, right] : llvm::zip(a, b))
    holds = holds & (left.type() == right.type() ? haveSameBits(left, right)
                                                 : emit.truth(false));
  return holds;
}

} // namespace slicewise::execution
