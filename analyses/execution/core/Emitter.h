#pragma once

#include "execution/core/Reg.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/ConstantRange.h"

namespace slicewise::execution {

/// Writes a core function, one instruction after another. It folds constants,
/// reuses equal results and keeps a range for each integer. A translation can
/// therefore emit every check in its general form, and those that the static
/// shapes settle cost nothing.
class Emitter {
public:
  explicit Emitter(Function &function) : function(function) {}
  Emitter(const Emitter &) = delete;
  Emitter &operator=(const Emitter &) = delete;

  // Values; Reg.h has the rest.

  Reg constant(RegType type, llvm::ArrayRef<std::uint64_t> lanes);
  Reg index(std::int64_t value) { return constant(RegType::index(), value); }
  Reg truth(bool value) { return constant(RegType::boolean(), value); }
  Reg tag(std::uint32_t value) { return constant(RegType::tag(), value); }
  /// `type` is a float type that can hold the value.
  Reg real(RegType type, double value);
  Regs indices(IndexSpan values);
  /// It is empty unless the register is a constant.
  llvm::ArrayRef<std::uint64_t> constantLanes(Reg reg) const;

  /// The result has the lanes of the operands, whatever those of `type`.
  Reg primitive(Opcode opcode, RegSpan operands, RegType type);
  /// Gives a vector of this many lanes, even for a scalar.
  Reg splat(Reg value, unsigned lanes);

  struct Ramp {
    Reg first;
    Reg stride;
  };
  /// Gives evenly spaced indices. Sums and multiples of them are ramps again,
  /// which is how an access learns that its lanes are contiguous.
  Reg ramp(Reg first, Reg stride, unsigned lanes);
  std::optional<Ramp> rampOf(Reg reg);

  struct Lane {
    RegId reg;
    unsigned lane;

    bool operator==(const Lane &) const = default;
  };
  Reg pack(llvm::ArrayRef<Lane> lanes);

  /// Applies a function that is known only by its number. Only the terms of a
  /// proof have this; see symbolic/Terms.h.
  Reg apply(std::uint32_t symbol, RegSpan operands, RegType type) {
    return appendPure(Opcode::Runtime, operands, type, symbol);
  }

  /// Returns the instruction that gives the register, or null.
  const Instruction *definitionOf(Reg reg) const;
  /// Records that an index lies between these, both included, wherever it is
  /// used.
  void assumeBetween(Reg reg, std::int64_t least, std::int64_t greatest);
  const llvm::ConstantRange &rangeOf(Reg reg) const {
    return facts[reg.id()].range;
  }

  // Effects.

  /// Gives the bits, the tags and the extra words. `type` is that of the bits.
  Regs load(const Access &access, Reg storage, Reg index, Reg mask,
            RegType type);
  void store(const Access &access, Reg storage, Reg index, Reg mask,
             RegSpan parts);
  template <typename Fail>
  void check(Reg holds, RegSpan values, Fail fail) {
    if (!holds.is(true))
      addCheck(holds, values, std::move(fail));
  }
  void note(RunNote kind, Reg condition);
  Regs callRuntime(RuntimeFunction callee, RegSpan operands,
                   llvm::ArrayRef<RegType> results = {});
  /// Calls code that only manages memory or the budget, and so is left out of a
  /// proof.
  void callForBookkeeping(decltype(RuntimeFunction::body) body,
                          RegSpan operands);
  Regs call(const Function &callee, RegSpan operands,
            llvm::ArrayRef<RegType> results);
  void probe(std::uint32_t number, std::uint32_t level, RegSpan visible) {
    append(Opcode::Probe, visible, {}, {number, level});
  }
  unsigned addHolder() { return function.holderCount++; }

  // Blocks. Their code must come after that of the blocks which dominate them.

  struct Label {
    std::uint32_t block;
    Regs parameters;
  };
  Label makeLabel(llvm::ArrayRef<RegType> parameters = {});
  void begin(const Label &label, bool checksBudget = false);
  void jump(const Label &target, RegSpan arguments = {});
  void branch(Reg condition, const Label &ifTrue, const Label &ifFalse);
  void leaveFunction(RegSpan results);

  /// Begins the header of a loop, whose blocks must all follow before
  /// `endLoop`.
  void beginLoop(const Label &header);
  void endLoop();

  /// Code that is emitted while this lives may be skipped at run time, so later
  /// code does not reuse its results.
  class Conditional {
  public:
    explicit Conditional(Emitter &emit)
        : emit(emit), size(emit.reusableKeys.size()) {}
    Conditional(const Conditional &) = delete;
    Conditional &operator=(const Conditional &) = delete;
    ~Conditional();

  private:
    Emitter &emit;
    size_t size;
  };

  /// A fault in code that is emitted while this lives gets a note.
  class Iteration {
  public:
    Iteration(Emitter &emit, RegSpan values,
              decltype(IterationNote::describe) describe);
    Iteration(const Iteration &) = delete;
    Iteration &operator=(const Iteration &) = delete;
    ~Iteration();

  private:
    Emitter &emit;
  };

  // Structured control flow.

  using Code = llvm::function_ref<Regs()>;
  /// A constant condition emits only one side.
  Regs ifElse(Reg condition, llvm::ArrayRef<RegType> types, Code ifTrue,
              Code ifFalse);
  void ifThen(Reg condition, llvm::function_ref<void()> code);
  /// Gets the number of the iteration and the carried values, and gives the
  /// next ones.
  using LoopBody = llvm::function_ref<Regs(Reg, RegSpan)>;
  /// `count` is unsigned. Giving `points` says that the iterations are
  /// independent; see CoreLoop.
  Regs loop(Reg count, RegSpan initial, LoopBody body, Reg points = {});

  Function &function;
  /// The op that the instructions are a part of.
  mlir::Operation *op = nullptr;
  /// The model of the next function of LaneFunctions.h. Each one that is
  /// emitted makes the name longer, so that the next is another function.
  RuntimeModel laneModel;

private:
  friend class Simplifier;

  struct Facts {
    llvm::ConstantRange range;
    std::uint32_t definition = noIndex;
  };

  Reg addRegister(RegType type);
  Regs append(Opcode opcode, RegSpan operands, llvm::ArrayRef<RegType> results,
              llvm::ArrayRef<std::uint32_t> details = {});
  /// Appends an instruction without an effect, unless an equal one dominates.
  Reg appendPure(Opcode opcode, RegSpan operands, RegType type,
                 llvm::ArrayRef<std::uint32_t> details = {});
  /// Gives the scalar that a vector has in each lane, or else the vector.
  Reg unsplat(Reg reg);
  Regs accessOperands(const Access &access, Reg storage, Reg index, Reg mask,
                      unsigned lanes);
  void addCheck(Reg holds, RegSpan values, Failure fail);

  std::vector<Facts> facts;
  /// These map hashes to registers. An entry is compared before it is used.
  llvm::DenseMap<llvm::hash_code, RegId> constants;
  llvm::DenseMap<llvm::hash_code, RegId> reusable;
  std::vector<llvm::hash_code> reusableKeys;
  std::uint32_t currentLoop = noIndex;
  std::uint32_t currentIteration = noIndex;
};

llvm::SmallVector<RegType, 4> typesOf(RegSpan regs);

} // namespace slicewise::execution
