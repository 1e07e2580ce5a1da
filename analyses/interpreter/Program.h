#pragma once

#include "interpreter/Code.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <set>

namespace slicewise::interpreter {

/// What the text knows of the IR.
struct Spelling {
  /// "%x", or nothing.
  std::function<std::string(mlir::Value)> ofValue;
  /// The statement of a stand-in, without the names of its values.
  std::function<std::string(mlir::Operation *)> ofStandIn;
};

/// An op that can only be taken for an unknown function of its operands.
struct OpaqueOp {
  enum class Kind : std::uint8_t { ExternalCall, ForeignOp, UnknownData };

  Kind kind;
  mlir::Operation *op;
  /// "@f" or "npu.send".
  std::string name;
  /// Equal for ops that do the same.
  std::string signature;
};

/// A function, and all that it calls, translated once for many runs. The IR
/// must verify, and outlive the program. It is not changed.
class Program {
public:
  Program(mlir::func::FuncOp entry, Spelling spelling);
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;

  mlir::func::FuncOp entryOp() const { return entryFunction; }
  const Function &entry() const { return *entryCode; }
  /// It is translated before the program runs.
  const Function &functionOf(mlir::func::FuncOp function);
  /// The op of the author's that an op was lowered from, or else itself.
  mlir::Operation *originalOf(mlir::Operation *op) const;
  /// Says what `lacks` holds.
  std::string describeLacks() const;
  /// The names of the opaque ops, as a list.
  std::string describeOpaqueOps() const;
  std::string nameOf(mlir::Value value) const;
  /// Null if there is no such symbol.
  mlir::Operation *lookUp(mlir::Operation *user, mlir::SymbolRefAttr symbol);

  Spelling spelling;
  Sites sites;
  /// Why it cannot run: one note for each op.
  std::vector<FaultNote> lacks;
  std::vector<OpaqueOp> opaqueOps;
  /// What a report has to say of how it is run.
  std::set<std::string> remarks;
  /// Why a difference from another program would show nothing, or nothing.
  std::string doubt;

  /// Those that `func.constant` names, by the number that stands for each.
  std::map<std::uint64_t, const Function *> functionValues;

private:
  mlir::func::FuncOp entryFunction;
  const Function *entryCode;
  llvm::DenseMap<mlir::Operation *, std::unique_ptr<Function>> functions;
  std::vector<mlir::func::FuncOp> untranslated;
  mlir::SymbolTableCollection symbols;
  std::vector<mlir::OwningOpRef<mlir::func::FuncOp>> loweredFunctions;
  /// Of their ops.
  llvm::DenseMap<mlir::Operation *, mlir::Operation *> originals;
};

} // namespace slicewise::interpreter
