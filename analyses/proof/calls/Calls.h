#pragma once

#include "diagnostics/CalleeSummary.h"
#include "proof/calls/Summary.h"

#include "mlir/IR/SymbolTable.h"

#include <map>

namespace slicewise::proof {

/// A callee's summary, instantiated with the operands of one call.
struct Call {
  ProofGoal makeGoal(const CalleeFault &calleeFault) const;

  mlir::Operation *op;
  /// The callee's name as messages show it, such as "@f".
  std::string callee;
  Span header;
  const Summary *summary;
  std::vector<CalleeFault> calleeFaults;
  std::vector<Summary::Effect> effects;
};

/// Instantiates the callees' summaries at the calls of a unit, on demand.
class Calls {
public:
  Calls(Model &model, const parse::SourceMap &map,
        llvm::ArrayRef<CalleeSummary> summaries);
  Calls(const Calls &) = delete;
  Calls &operator=(const Calls &) = delete;

  /// Returns the instantiated summary, or null unless the op calls a function
  /// that has one.
  const Call *at(mlir::Operation *op);

  struct Callee {
    const CalleeSummary *given;
    std::optional<Summary> summary;
  };
  /// Returns the function that a func.call or a gpu.launch_func runs, with its
  /// summary decoded. It is null if there is no summary.
  const Callee *calleeOf(mlir::Operation *op);
  /// Makes a gpu.launch_func a call with this summary, which describes its
  /// kernel for the constants of this launch. The launch must have a callee.
  void addLaunch(mlir::Operation *op, std::shared_ptr<const Summary> summary);

private:
  Call instantiate(mlir::Operation *op, mlir::SymbolRefAttr name,
                   mlir::ValueRange arguments, const Summary &summary);

  Model &model;
  const parse::SourceMap &map;
  mlir::SymbolTableCollection symbols;
  /// The callees, keyed by the text offset at which their header ends.
  std::map<size_t, Callee> callees;
  std::unordered_map<mlir::Operation *, std::optional<Call>> calls;
  std::vector<std::shared_ptr<const Summary>> ofLaunches;
};

} // namespace slicewise::proof
