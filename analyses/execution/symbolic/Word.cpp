#include "execution/symbolic/Word.h"

namespace slicewise::execution {

Regs termsOf(llvm::ArrayRef<Word> words) {
  return llvm::map_to_vector<4>(words, std::mem_fn(&Word::term));
}

Regs countsOf(const Word &word, unsigned storage, size_t count) {
  if (word.multiples && word.multiples->storage == storage &&
      word.multiples->counts.size() == count)
    return word.multiples->counts;
  Regs counts(count, word.term.like(0));
  counts.back() = word.term;
  return counts;
}

Word compute(Opcode opcode, llvm::ArrayRef<Word> operands, RegType type) {
  Emitter &emit = operands[0].term.emitter();
  // `a - b` and `a + -b` are then one sum, which the solver could not show.
  if (opcode == Opcode::FloatSub) {
    Reg bits = convert(Opcode::Bitcast, operands[1].term,
                       RegType::integer(type.width));
    return {binary(Opcode::FloatAdd, operands[0].term,
                   convert(Opcode::Bitcast,
                           bits ^ (bits.like(1) << (type.width - 1)), type))};
  }
  Word result{emit.primitive(opcode, termsOf(operands), type)};
  const Word *strided = llvm::find_if(
      operands, [](const Word &word) { return word.multiples.has_value(); });
  using enum Opcode;
  if (strided == operands.end() ||
      !llvm::is_contained({Add, Sub, Mul, Select}, opcode))
    return result;
  Word::Multiples multiples = *strided->multiples;
  for (size_t number = 0; number < multiples.counts.size(); ++number) {
    Regs parts;
    for (const Word &operand : operands) {
      bool isFactor = opcode == Mul ? &operand != strided
                                    : opcode == Select && parts.empty();
      parts.push_back(isFactor ? operand.term
                               : countsOf(operand, multiples.storage,
                                          multiples.counts.size())[number]);
    }
    multiples.counts[number] = emit.primitive(opcode, parts, type);
  }
  result.multiples = std::move(multiples);
  return result;
}

} // namespace slicewise::execution
