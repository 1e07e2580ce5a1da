#pragma once

#include "execution/translate/Probes.h"
#include "execution/translate/Values.h"

#include "mlir/IR/IRMapping.h"

namespace slicewise::execution {

class Program;
class Translator;

/// Emits the probes of one function. It emits nothing unless it is on.
class ProbeEmitter {
public:
  explicit ProbeEmitter(Translator &in) : in(in) {}

  /// The code of a launch has its own copies of the values that it captures.
  void addCaptured(mlir::Operation *launch, mlir::ValueRange values);
  void enterBlock(mlir::Block &block);
  void beforeOp(mlir::Operation *op);
  void afterOp(mlir::Operation *op);
  void translateMarker(mlir::Operation *marker);
  /// Must come while something holds the storage of a new tensor.
  void keep(mlir::Value tensor, const View &view);
  /// Must come before the definition of a value that holds nothing to read.
  void hide(mlir::Value placeholder) { hidden.insert(placeholder); }
  void defineLoopIndices(RegSpan indices);
  /// Gives whether the current op has to run its iterations one by one.
  Reg wantsBody(RegSpan ranges);

  bool isOn = false;

private:
  /// `own` are the values that the code has for those of the probe.
  void add(Probe probe, mlir::ValueRange own);
  FieldPlace placeOf(const View &view, mlir::Type type, Regs &visible) const;
  bool isAuthors(mlir::Operation *op) const;

  Translator &in;
  llvm::DenseMap<mlir::Value, unsigned> keptEntries;
  llvm::DenseSet<mlir::Value> hidden;
};

/// Puts a marker for each probe into the copy of a function that is about to be
/// decomposed. A marker is an op that uses the probe's values, so it follows
/// them through MLIR's passes.
void addMarkers(mlir::Operation *function, const mlir::IRMapping &copies,
                Program &program);
bool isMarker(mlir::Operation *op);

} // namespace slicewise::execution
