#pragma once

#include "execution/core/Emitter.h"

#include "llvm/ADT/StringMap.h"

namespace slicewise::execution {

/// Thrown to give up a proof. The reason is a clause, such as "it has a loop
/// that the version before does not have".
struct NotProved {
  std::string reason;
};

/// A function that terms apply, and that is no primitive of the core language.
struct TermSymbol {
  enum class Kind : std::uint8_t {
    Variable,
    /// See `point`.
    Point,
    /// It is the same function wherever its name appears.
    Function,
    /// `number` is the RoundingMode.
    RoundToWhole,
    /// It reads a part of a cell of the contents `number`; see Contents.h.
    Read,
  };

  Kind kind = Kind::Variable;
  std::uint32_t number = 0;
  std::uint8_t part = 0;
};

/// The formulas of one proof. A term is a scalar register of one core function
/// without branches, so the operators of Reg.h build terms, constants are
/// folded as the stepper computes them, and equal terms are the same register.
///
/// Beside the core's primitives, a term may apply a symbol. A variable is a
/// symbol without operands.
class Terms {
public:
  using SymbolId = std::uint32_t;
  using Replacements = llvm::DenseMap<RegId, Reg>;

  /// A proof gives up once it has taken `steps`.
  explicit Terms(std::int64_t steps) : stepsLeft(steps) {
    function.isForProof = true;
  }

  /// Counts work. Each new term is a step too.
  void spend(std::int64_t steps);

  SymbolId add(TermSymbol symbol);
  /// Gives the same symbol for the same name.
  SymbolId named(llvm::StringRef name,
                 TermSymbol symbol = {TermSymbol::Kind::Function});
  Reg variable(RegType type) { return emit.apply(add({}), {}, type); }
  /// The index of a map in one of its dimensions. All maps share these, so that
  /// what holds at each point of one map can be used for another.
  Reg point(size_t dim);

  /// It is null for a constant.
  const Instruction *definitionOf(Reg term) const {
    return emit.definitionOf(term);
  }
  /// It is null unless the term applies a symbol.
  const TermSymbol *symbolOf(Reg term) const;
  Regs operandsOf(Reg term);
  /// Applies the term's primitive or symbol to other operands.
  Reg withOperands(Reg term, RegSpan operands);

  /// Lists the terms that the roots are made of, operands first. It leaves out
  /// those that are `isDone`, with all that only they use.
  std::vector<Reg> partsOf(RegSpan roots,
                           llvm::function_ref<bool(Reg)> isDone = {});
  /// Rebuilds a term from its leaves up. `finish` may replace each rebuilt
  /// part. `known` has the parts that are replaced as a whole, and remembers
  /// the rest.
  Reg rewrite(Reg term, Replacements &known,
              llvm::function_ref<Reg(Reg)> finish = {});

  /// Gives `a | b`. It knows that the two ways of a branch together are the way
  /// to the branch.
  Reg either(Reg a, Reg b);
  /// Lists the conditions that a conjunction is made of.
  Regs conjunctsOf(Reg condition);

private:
  Function function;

public:
  Emitter emit{function};

private:
  std::vector<TermSymbol> symbols;
  llvm::StringMap<SymbolId> names;
  std::int64_t stepsLeft;
};

inline Reg implies(Reg condition, Reg consequence) {
  return consequence | !condition;
}
/// Whether each index is below its size.
Reg isInside(Emitter &emit, RegSpan indices, RegSpan sizes);
Reg areEqual(Emitter &emit, RegSpan a, RegSpan b);
/// Whether two terms of any type have the same bits.
Reg haveSameBits(Reg a, Reg b);

} // namespace slicewise::execution
