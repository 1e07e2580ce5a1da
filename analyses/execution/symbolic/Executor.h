#pragma once

// Executes a function of the core language on terms, so that one execution
// stands for all inputs. It takes every branch: each block has a *guard*, the
// condition under which it runs, and a write changes memory only where its
// guard is true.
//
// The version before is executed first, and each of its checks becomes a
// *fact*, since only inputs on which it has no fault count. Each check of the
// version after becomes a *goal* for the solver.
//
// What cannot be followed, such as a long loop or an external call, gets
// unknown results in the version before. The version after gets the same
// results, once it is proved to do the same thing at that place.

#include "execution/smt/Solver.h"
#include "execution/symbolic/SymbolicStorage.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"

#include <set>

namespace slicewise::execution {

/// What the executions of both versions share.
struct ProofContext {
  Terms &terms;
  Contents &contents;
  Solver &solver;
  /// It only serves to call pure runtime functions on constants.
  Frame &frame;
  /// Whether a version ignores the rows of a buffer. Buffers of static sizes
  /// are then kept flat, which the solver finds harder.
  bool hasFlatBuffers = false;
  /// A loop is unrolled if the innermost body then runs at most this often.
  std::uint64_t maxUnrolling = 1;
  /// Whether a greater limit could have unrolled another loop.
  bool hasShortLoops = false;
};

/// Something that is true wherever the guard is.
struct Claim {
  Reg guard;
  Reg holds;
  /// It completes "could not show that".
  std::string subject;
  /// A goal of the version before may use only the facts that came before it.
  size_t factCount = 0;
};

class Executor {
public:
  /// `before` is null for the version before, and otherwise its finished
  /// execution.
  Executor(ProofContext &context, const Executor *before);

  /// Takes and gives the words of each register. Throws NotProved.
  std::vector<Words> call(const Function &function,
                          std::vector<Words> arguments);

  /// Gives the word of new storage, without its contents; see SymbolicStorage.
  SymbolicStorage &allocate(Storage::Kind kind, RegSpan sizes,
                            RegSpan layout = {});
  SymbolicStorage &storageOf(const Word &word) {
    return state.storages[*word.term.constant()];
  }
  Word wordOf(const SymbolicStorage &storage) {
    return {emit.constant(RegType::storage(), storage.number)};
  }
  /// A proof assumes that the elements of a strided buffer do not overlap. This
  /// refuses a layout that may make them.
  void checkOverlap(const SymbolicStorage &storage);
  /// Reads a cell where `enabled` is true, and checks the access.
  TermCell load(const SymbolicStorage &storage, const Word &address,
                Reg enabled);
  /// Lists the buffers that outside code knows, in the order of their making.
  llvm::SmallVector<SymbolicStorage *> sharedBuffers();

  /// Adds a goal where the current guard is true.
  void require(Reg holds, const llvm::Twine &subject);
  /// For the version before, this hands its facts to the solver. Both versions
  /// prove their goals, or throw NotProved.
  void finish();

  /// The storage of each variable global.
  std::map<std::string, unsigned> globals;
  /// Whether it has written or freed a buffer, and whether it has called what
  /// it cannot see.
  bool hasWritten = false;
  bool hasUnknownCalls = false;
  /// Whether such a call has given it a buffer.
  bool hasGivenBuffers = false;

private:
  // Blocks and instructions.

  struct Edge {
    Reg guard;
    std::vector<Words> arguments;
  };
  /// The edges that lead to each block. Those that return are under
  /// `returning`.
  using Edges = std::map<std::uint32_t, std::vector<Edge>>;
  static constexpr std::uint32_t returning = noIndex;

  struct Call {
    const Function &function;
    std::vector<Words> registers;
    Edges edges;
    /// The last instruction that uses each register. It is filled on demand.
    std::vector<std::uint32_t> lastUses;
  };

  /// Runs the blocks that start from `begin` to `end`. `loop` is the one that
  /// they are directly in.
  void runBlocks(Call &call, std::uint32_t begin, std::uint32_t end,
                 std::uint32_t loop);
  void runInstruction(Call &call, const Instruction &instruction);
  const Words &wordsOf(Call &call, RegId reg);
  RegType laneTypeOf(RegType type) const;
  Edge merge(llvm::ArrayRef<Edge> edges);
  Word merge(Reg condition, const Word &a, const Word &b);
  /// It is a fact before, and a goal after.
  void check(Reg holds);
  void prove(const Claim &goal);
  void proveGoalsFrom(size_t first);
  std::string nameOfOp() const;
  [[noreturn]] void refuse(const llvm::Twine &what = "") const;

  // Memory, in ExecutorMemory.cpp.

  void access(Call &call, const Instruction &instruction);
  void checkAccess(const SymbolicStorage &storage, RegSpan index, Reg enabled,
                   bool isWrite);
  void write(SymbolicStorage &storage, Reg enabled, const Box &box,
             const TermCell &cell);
  void fill(llvm::ArrayRef<Word> operands);
  void free(SymbolicStorage &storage);
  Words runMemoryModel(const RuntimeModel &model,
                       llvm::ArrayRef<Word> operands);

  // Runtime functions, in ExecutorCalls.cpp.

  /// An `Output` or an `EffectfulCall`, or a loop that has one.
  struct Effect {
    std::string name;
    Reg guard;
    Regs operands;
    /// The contents of the operands that are storage, and then of the shared
    /// buffers.
    llvm::SmallVector<ContentsId> contents;
    /// The numbers of the parallel iterations that it is in.
    Regs iterations;
    Regs results;
  };

  void callRuntime(Call &call, const Instruction &instruction);
  Regs applyLaneFunction(const RuntimeFunction &callee, RegSpan operands,
                         llvm::ArrayRef<RegType> results, unsigned lanes);
  void noteFastMath(Reg value, std::int64_t flags);
  Regs callPure(const std::string &name, llvm::ArrayRef<Word> operands,
                llvm::ArrayRef<RegType> results);
  Regs callWithEffect(const std::string &name, bool touchesBuffers,
                      llvm::ArrayRef<Word> operands,
                      llvm::ArrayRef<RegType> results);
  /// Records an effect before, and matches it with the next one after.
  Regs addEffect(Effect effect);
  const Effect &matchEffect(const Effect &effect);
  void requireAllEffects();

  // Loops, in ExecutorLoops.cpp and ExecutorInduction.cpp.

  /// The parts of the state that change from one iteration to the next.
  struct Varying {
    bool operator==(const Varying &) const = default;

    /// These are a parameter of the header and one of its lanes.
    std::set<std::pair<size_t, size_t>> words;
    std::set<unsigned> storages;
    /// The buffers that the loop makes known to outside code.
    std::set<unsigned> shared;
  };
  /// The values of those parts at the start of an iteration.
  struct Header {
    Regs scalars;
    /// Maps the bits and the tag of a value, among those, to its tag.
    std::map<size_t, size_t> tags;
    llvm::SmallVector<ContentsId> contents;
  };
  struct LoopSummary;
  /// What a function, or one iteration of a loop, does that has unknown
  /// results.
  struct Trace {
    std::vector<Effect> effects;
    std::vector<std::shared_ptr<const LoopSummary>> loops;
  };
  struct LoopSummary {
    Reg guard;
    /// The point of the map that it is in.
    Regs point;
    Header initial;
    /// From any header, an iteration `repeats` and leads to the next.
    Header any;
    Header next;
    Reg repeats;
    /// The header of the iteration that leaves the loop.
    Header last;
    Trace body;
  };
  class Induction;

  void runLoop(Call &call, std::uint32_t loop);
  /// Runs the loop's blocks before `end` once, and gives the edges that are
  /// left.
  Edges iterate(Call &call, std::uint32_t loop, Edge entry, std::uint32_t end);
  std::optional<Edges> unroll(Call &call, std::uint32_t loop, Edge entry,
                              std::uint64_t limit);
  Edges summarize(Call &call, std::uint32_t loop, const Edge &entry);

  // Parallel loops, in ExecutorRaces.cpp.

  struct ParallelLoop {
    struct Access {
      unsigned storage;
      Reg guard;
      Regs index;
      bool isWrite;
      Regs iteration;
    };

    /// Only the storage from before the loop is shared by its iterations.
    std::vector<ContentsId> contents;
    size_t unknownCount = 0;
    /// With either of these, a conflict of two accesses need not be a fault.
    bool allowsEqualWrites = false;
    bool hasAtomics = false;
    Regs iteration;
    std::vector<Access> accesses;
  };

  void beginParallel(bool allowsEqualWrites);
  void endParallel();

  struct Map {
    Reg outerGuard;
    Regs sizes;
    Regs point;
  };

  /// All that is undone if an attempt at a loop fails.
  struct State {
    std::vector<SymbolicStorage> storages;
    std::vector<Claim> facts;
    std::vector<Claim> goals;
    /// The conditions under which it reads the bits of a computed NaN.
    Regs readsOfNaN;
    /// The version before adds to its trace. The version after goes through
    /// that of the version before, and counts how far it has come.
    Trace trace;
    const Trace *reference = nullptr;
    llvm::BitVector matchedEffects;
    size_t nextLoop = 0;
    std::optional<Map> map;
    std::vector<ParallelLoop> parallelLoops;
    /// The unknown results so far, which may differ between iterations.
    Regs unknowns;
    /// The version after is run like the one before, only to see what varies.
    bool isProbing = false;
  };

  /// Whether it has to follow the trace of the version before.
  bool isMatching() const { return before && !state.isProbing; }
  State copyOfState();

  ProofContext &context;
  Terms &terms;
  Contents &contents;
  Emitter &emit;
  const Executor *before;
  State state;
  Reg guard;
  mlir::Operation *op = nullptr;
  unsigned callDepth = 0;
  /// How many copies the unrolled loops around the current block make of it.
  std::uint64_t copies = 1;
  /// What is known to vary in a loop that starts with so many storages.
  std::map<std::pair<const CoreLoop *, size_t>, Varying> varyings;
  /// The `fastmath` flags that each term was computed with.
  llvm::DenseMap<RegId, std::int64_t> fastMath;
  /// The contents that pure calls have got.
  llvm::SetVector<ContentsId> pureOperands;
};

} // namespace slicewise::execution
