#pragma once

#include "execution/core/Core.h"
#include "execution/runtime/WideFloat.h"
#include "execution/translate/Probes.h"
#include "execution/translate/Symbols.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/SmallBitVector.h"

#include <set>
#include <variant>

namespace slicewise::execution {

/// What the text knows of the IR.
struct Spelling {
  /// "%x", or nothing.
  std::function<std::string(mlir::Value)> ofValue;
  /// The statement of a stand-in, without the names of its values.
  std::function<std::string(mlir::Operation *)> ofStandIn;
  /// A hash of the text of all symbols that an op names, directly or not.
  std::function<std::uint64_t(mlir::Operation *)> hashOfSymbols;
  /// Whether an op has a statement of its own, unlike an implicit terminator.
  std::function<bool(mlir::Operation *)> isWritten;
};

/// The types that functions had before they were lowered.
struct Typing {
  struct External {
    mlir::FunctionType type;
    /// Marks the parameters that it does not write.
    llvm::SmallBitVector readOnly;

    bool operator==(const External &) const = default;
  };

  /// The entry is run through a caller of this type, unless it is null.
  mlir::FunctionType entry;
  std::map<std::string, External, std::less<>> externals;

  bool operator==(const Typing &) const = default;
};

struct ForProof {};
struct ForObserver {};
/// How a program is translated: for plain runs, for wide runs (see
/// WideFloat.h), for a proof (see ForProof.h), or for an observer (see
/// Probes.h).
using Variant = std::variant<std::monostate, WideRules, ForProof, ForObserver>;

/// What the translation of some functions has found.
struct TranslationNotes {
  /// Why they cannot run: one note for each op.
  std::vector<FaultNote> lacks;
  std::vector<const OpaqueOp *> opaqueOps;
  /// What a report has to say of how they are run.
  std::set<std::string> remarks;
  /// Why a difference from another program would show nothing, or nothing.
  std::string doubt;
  /// Their TOSA ops, which run as MLIR lowers them.
  size_t tosaCount = 0;
  /// Whether they have a `memref.view`, or make a memref of a pointer.
  bool viewsBytes = false;
  /// Whether they convert `index` to an integer of fewer bits, or back.
  bool narrowsIndex = false;
  /// The lanes of a subgroup in their launches, or 0 without a launch.
  unsigned subgroupSize = 0;
  bool usesSubgroups = false;
  /// Whether they have an `and` and an `or` of integers. Both are needed to
  /// write a part of an element.
  bool clearsBits = false;
  bool setsBits = false;
};

/// A function, and all that it calls, translated once for many runs. The IR
/// must verify, and outlive the program. It is not changed.
class Program : public TranslationNotes, public Symbols {
public:
  Program(mlir::FunctionOpInterface entry, Spelling spelling, Backend backend,
          Calls calls = Calls::Followed, Typing typing = {},
          Variant variant = {});
  /// Translates the entry of another program once more.
  Program(const Program &plain, Variant variant)
      : Program(plain.sourceOp(), plain.spelling, plain.backend, plain.calls,
                plain.typing, variant) {}
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;

  /// Makes it the program of another function of the same text. What is
  /// translated already is used again. `type` is as in `Typing::entry`.
  void setEntry(mlir::FunctionOpInterface entry, mlir::FunctionType type = {});
  /// The function that a run calls. It is the source, or else a caller that has
  /// MLIR's own types; see Signatures.h.
  mlir::func::FuncOp entryOp() const {
    return llvm::cast<mlir::func::FuncOp>(entryPart->source);
  }
  mlir::FunctionOpInterface sourceOp() const {
    return llvm::cast<mlir::FunctionOpInterface>(originalOf(entryOp()));
  }
  const Function &entry() const { return entryPart->code; }

  /// For the function that is being translated: the code of one that it calls,
  /// which is translated before the program runs. The body of a `gpu.launch`
  /// and the initializer of a global count as functions too.
  const Function &functionOf(mlir::Operation *function, bool isInKernel);
  /// The same: notes one of its opaque ops.
  const OpaqueOp &add(OpaqueOp opaque);

  /// Says what `lacks` holds.
  std::string describeLacks() const;
  /// The names of the opaque ops, as a list.
  std::string describeOpaqueOps() const;
  /// Gives "%x", or `otherwise` if the value is null or has no name.
  std::string nameOf(mlir::Value value, const char *otherwise = "") const;

  Spelling spelling;
  Backend backend;
  Typing typing;
  std::optional<WideRules> wideRules;
  const bool isForProof;
  /// Only a program for an observer has these.
  std::optional<ProbeTable> probes;
  /// For a proof, the globals that it uses and that are not constants.
  std::map<std::string, mlir::Operation *> variableGlobals;
  /// These two cost time in every access, and so are set only where needed.
  /// With the first, any memref may be a view of bytes. With the second, values
  /// keep their extra words; see Cell.
  bool allowsByteViews = false;
  bool keepsExtras = false;
  Sites sites;
  /// Marks the buffer parameters of the entry that nothing writes.
  llvm::SmallBitVector onlyReadParameters;
  /// The entry and all that it calls, the nearest first. They have their TOSA
  /// lowered.
  std::vector<mlir::FunctionOpInterface> functions;
  /// The functions that are used as values and their types, by the number that
  /// stands for each.
  std::map<std::uint64_t, std::pair<const Function *, mlir::Type>>
      functionValues;

private:
  /// One function.
  struct Part {
    mlir::Operation *source;
    bool isInKernel;
    mlir::OwningOpRef<mlir::func::FuncOp> lowered;
    Function code;
    TranslationNotes notes;
    std::vector<Part *> callees;
    /// The number of the last entry that reached it, or 0 until it is
    /// translated.
    size_t lastEntry = 0;
  };

  Part &partOf(mlir::Operation *function, bool isInKernel);
  void translate(Part &part);
  mlir::Operation *callerOf(mlir::FunctionOpInterface entry);

  llvm::DenseMap<llvm::PointerIntPair<mlir::Operation *, 1, bool>,
                 std::unique_ptr<Part>>
      parts;
  Part *entryPart = nullptr;
  Part *translating = nullptr;
  size_t entryCount = 0;
  std::deque<OpaqueOp> allOpaqueOps;
  std::vector<mlir::OwningOpRef<mlir::func::FuncOp>> callers;
};

} // namespace slicewise::execution
