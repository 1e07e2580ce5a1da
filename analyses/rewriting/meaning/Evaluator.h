#pragma once

#include "rewriting/Window.h"
#include "rewriting/meaning/Box.h"
#include "slices/Slice.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <deque>

namespace slicewise {

/// Describes the values of a fragment in one trial. It shares no code with
/// MLIR's folds, so that it can judge them.
class Evaluator {
public:
  /// An evaluator of a rewritten fragment takes the results of the ops that are
  /// not modelled from the `original` one, which must outlive it.
  Evaluator(llvm::ArrayRef<mlir::Value> inputs, Trial &trial,
            const Evaluator *original = nullptr);

  /// Whether it models what the op computes.
  static bool knows(mlir::Operation *op);

  /// Null if the value is undefined in this trial, or beyond this evaluator.
  /// The description lives as long as the evaluator.
  const Description *describe(mlir::Value value);
  /// A number that is equal for ops which do the same, in either fragment.
  std::optional<size_t> describeCall(mlir::Operation *op);

  bool hasGivenUp() const { return isBeyondUs; }
  bool hasCalls() const { return !calls.empty(); }
  std::string whyUndefined() const;

private:
  using Result = std::optional<Description>;
  struct Call {
    mlir::Operation *op;
    llvm::SmallVector<const Description *> arguments;
    std::vector<Description> results;
  };

  const Description &keep(Description description) {
    return storage.emplace_back(std::move(description));
  }
  const Call &callAt(size_t number) const {
    return (original ? original : this)->calls[number];
  }
  static Numbers staticShapeOf(mlir::Value value);
  Result giveUp();
  Description describeInput(mlir::Type type, unsigned position);
  Result describeResult(mlir::OpResult result);
  Result describeAffine(mlir::AffineMap map, mlir::ValueRange operands);
  Result describeCast(mlir::Operation *op, const Description &source);
  bool conforms(const Description &description, mlir::Type type);
  std::optional<Number> numberOf(mlir::OpFoldResult entry);
  std::optional<Numbers> numbersOf(llvm::ArrayRef<mlir::OpFoldResult> entries);

  // EvaluateSlices.cpp
  std::optional<Box> boxOf(const Slice &slice, const Description &base);
  Result describeSlice(const Slice &slice);
  Result describeVectorSlice(mlir::Operation *op);
  static Description describeExtract(const Description &base, const Box &box);
  Result describeInsert(const Description &base, const Description &part,
                        const Box &box);

  // EvaluateViews.cpp
  Result describeView(const Description &base, const Box &box);
  Result describeReinterpretation(mlir::memref::ReinterpretCastOp op);
  Result describeMetadata(const Description &view, unsigned resultNumber);
  Result describeReshapedView(const Description &source, Description reshaped,
                              llvm::ArrayRef<mlir::ReassociationIndices> groups,
                              bool expands);

  // EvaluateTensors.cpp
  Result describeReshape(const Description &source,
                         llvm::ArrayRef<mlir::ReassociationIndices> groups,
                         llvm::ArrayRef<mlir::OpFoldResult> expandedShape);
  Result describeRowMajor(const Description &source, const Numbers &shape);
  Result describeLinalg(mlir::linalg::LinalgOp op, unsigned resultNumber);
  static Description describeBroadcast(const Description &source,
                                       const Numbers &shape);
  Result describePad(mlir::tensor::PadOp pad);
  Result describeConcat(mlir::tensor::ConcatOp concat);
  Result describeList(mlir::Operation *op);
  Result describeConstant(mlir::Value value, mlir::Attribute constant);
  static Description describeMask(mlir::Value mask, const Numbers &bounds);

  Trial &trial;
  const Evaluator *original;
  std::deque<Description> storage;
  llvm::DenseMap<mlir::Value, const Description *> described;
  std::vector<Call> calls;
  llvm::DenseMap<mlir::Operation *, size_t> callsByOp;
  /// The results of calls count on from the inputs.
  unsigned nextSource;
  bool isBeyondUs = false;
  /// The last type that a value turned out not to have.
  mlir::Type brokenPromise;
  Index brokenShape;
};

} // namespace slicewise
