#pragma once

#include "execution/smt/Terms.h"

namespace slicewise::execution {

/// One lane of a register, while a function is executed on terms.
///
/// An address is a sum of multiples of its storage's strides. A solver cannot
/// take such a sum apart if the strides are unknown, so a word that is computed
/// from strides keeps the multiples beside its value. For example, in storage
/// of `m` by `n` cells, the address `i * n + j` has the multiples `i` and `j`.
struct Word {
  struct Multiples {
    bool operator==(const Multiples &) const = default;

    unsigned storage;
    /// These are of the storage's offset, and then of each stride. The last
    /// stride is 1, so its multiple takes all that is no multiple of another.
    Regs counts;
  };

  bool operator==(const Word &) const = default;

  Reg term;
  std::optional<Multiples> multiples;
};

using Words = llvm::SmallVector<Word, 1>;

/// Applies a primitive of the core language. `type` is that of one lane.
Word compute(Opcode opcode, llvm::ArrayRef<Word> operands, RegType type);
inline Word operator+(const Word &a, const Word &b) {
  return compute(Opcode::Add, {a, b}, RegType::index());
}
inline Word operator*(const Word &a, Reg factor) {
  return compute(Opcode::Mul, {a, {factor}}, RegType::index());
}

/// Gives the word's multiples for a storage with so many of them.
Regs countsOf(const Word &word, unsigned storage, size_t count);
Regs termsOf(llvm::ArrayRef<Word> words);

} // namespace slicewise::execution
