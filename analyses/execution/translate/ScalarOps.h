#pragma once

// The ops that compute one element from others. A dialect says only how the
// bits are computed and when the result is poison. Tags, `fastmath` flags, wide
// runs and shaped operands are handled here for all of them.

#include "execution/translate/ScalarFlags.h"
#include "execution/translate/Translator.h"

namespace slicewise::execution {

struct ScalarRule;

/// One result of a scalar op, or what a reduction does at each step.
struct ScalarOp {
  template <typename... Ops>
  bool is() const;
  bool hasFlag(mlir::arith::FastMathFlags any) const {
    return bitEnumContainsAny(flags.fastMath, any);
  }
  Element operand() const { return operands.front(); }

  const ScalarRule *rule;
  llvm::SmallVector<Element, 3> operands;
  Element result;
  /// It is null in a reduction.
  mlir::Operation *op = nullptr;
  unsigned resultNumber = 0;
  ScalarFlags flags;
};

/// What a rule works with.
struct ScalarCode {
  /// Gives the bits of an operand.
  Reg operator[](size_t number) const { return operands[number]; }
  /// Says that the op breaks a promise.
  void poisonIf(Reg condition) { isPoison = isPoison | condition; }
  /// Emits a check that applies only where the operands are defined.
  template <typename Fail>
  void require(Reg holds, Fail fail) const {
    emit.check(holds | !isDefined, {},
               [fail](Machine &, IndexSpan) { fail(); });
  }

  Emitter &emit;
  const ScalarOp &op;
  Regs operands;
  Reg isDefined;
  Reg isPoison;
};

struct ScalarRule {
  enum class Kind : std::uint8_t {
    Plain,
    /// It ends the run if its last operand is 0 or -1.
    Division,
    /// It may end the run in some other way.
    MayFault,
    /// It changes the type, and a wide run keeps it as it is.
    Conversion,
  };

  /// Whether it is the rule of an op of the math dialect.
  bool isOfMath() const { return name.starts_with("math."); }

  /// Gives the bits of the result, or a null register if the types are not
  /// supported. `arith.select` has none.
  Reg (*compute)(ScalarCode &);
  Kind kind = Kind::Plain;
  /// For a bitwise op, this takes the masks of the operands' bits that are
  /// written, and gives that of the result. Code that packs narrow integers
  /// clears some bits of unwritten memory with `and`, and sets them with `or`.
  Reg (*knownBits)(const ScalarCode &, RegSpan known) = nullptr;
  /// The registry sets this.
  llvm::StringRef name;
};

template <typename... Ops>
bool ScalarOp::is() const {
  return ((rule->name == Ops::getOperationName()) || ...);
}

/// Emits the op. If its types are not supported, it says so to the translator.
Scalar apply(Translator &in, const ScalarOp &op,
             llvm::ArrayRef<Scalar> operands);
Scalar selectByCondition(Translator &in, Element type, const Scalar &condition,
                         const Scalar &a, const Scalar &b);
/// Gives poison where the condition holds and the value is defined.
Scalar breakPromiseIf(Translator &in, Reg condition, const Scalar &value,
                      std::string_view why);

Scalar applyNamed(Translator &in, llvm::StringRef name, Element operand,
                  Element result, llvm::ArrayRef<Scalar> operands);
/// Emits an op that has the rule of `Op` and no flags, on operands of one type.
template <typename Op>
Scalar applyLike(Translator &in, Element operand, Element result,
                 llvm::ArrayRef<Scalar> operands) {
  return applyNamed(in, Op::getOperationName(), operand, result, operands);
}

/// Translates any op that has a scalar rule.
void translateElementwise(mlir::Operation *op, Translator &in);
/// Whether the ops of a block can run on many lanes at once: they work on
/// scalars, and cannot end the run.
bool canRunOnLanes(mlir::Block &block);

/// What a reduction does at each step.
class Combiner {
public:
  /// It heeds the `fastmath` flags of `reduction`, if there is one.
  Combiner(mlir::arith::AtomicRMWKind kind, Element element,
           mlir::Operation *reduction = nullptr);

  /// Whether the kind suits the type.
  bool isValid() const { return isAssignment || op.rule; }
  Scalar operator()(Translator &in, const Scalar &sum,
                    const Scalar &term) const {
    return isAssignment ? term : apply(in, op, {sum, term});
  }
  /// Gives what the reduction of no elements is, if anything.
  std::optional<Cell> neutral() const;

private:
  mlir::arith::AtomicRMWKind kind;
  bool isAssignment;
  ScalarOp op;
};

} // namespace slicewise::execution
