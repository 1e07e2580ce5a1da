#pragma once

#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace slicewise::execution {

/// Finds the symbols that ops name, also for ops that slicewise has made.
class Symbols {
public:
  /// `Opaque` takes every callee for an external function.
  enum class Calls : std::uint8_t { Followed, Opaque };

  explicit Symbols(Calls calls = Calls::Followed) : calls(calls) {}

  /// The op of the author's that an op was made from, or else itself.
  mlir::Operation *originalOf(mlir::Operation *op) const {
    return originals.lookup_or(op, op);
  }
  /// Null if there is no such symbol.
  mlir::Operation *lookUp(mlir::Operation *user,
                          mlir::SymbolRefAttr symbol) const {
    return tables.lookupNearestSymbolFrom(originalOf(user), symbol);
  }
  /// Null if the call is indirect, or its callee is no function.
  mlir::FunctionOpInterface calleeOf(mlir::Operation *call) const;

  Calls calls;

protected:
  llvm::DenseMap<mlir::Operation *, mlir::Operation *> originals;

private:
  mutable mlir::SymbolTableCollection tables;
};

/// It is empty unless the op is a direct call.
llvm::StringRef calleeNameOf(mlir::Operation *op);

} // namespace slicewise::execution
