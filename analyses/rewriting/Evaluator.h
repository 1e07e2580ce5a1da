#pragma once

#include "rewriting/Description.h"
#include "slices/Slice.h"

#include "mlir/Dialect/Utils/ReshapeOpsUtils.h"

#include <deque>

namespace mlir::linalg {
class LinalgOp;
} // namespace mlir::linalg

namespace slicewise {

/// Describes the values of a fragment in one trial. It shares no code with
/// MLIR's folds, so that it can judge them.
class Evaluator {
public:
  Evaluator(llvm::ArrayRef<mlir::Value> inputs, Trial &trial);

  /// Null if the value is undefined in this trial, or beyond this evaluator.
  /// The description lives as long as the evaluator.
  const Description *describe(mlir::Value value);
  bool metUnknownOp() const { return isBeyondUs; }

private:
  using Result = std::optional<Description>;
  struct Box;

  Result giveUp();
  Result describeInput(mlir::Type type, unsigned position);
  Result describeResult(mlir::OpResult result);
  Result describeCast(mlir::Operation *op);
  bool conforms(const Description &description, mlir::Type type);
  std::optional<Number> numberOf(mlir::OpFoldResult entry);

  std::optional<Box> boxOf(const Slice &slice, const Description &base);
  Result describeSlice(const Slice &slice);
  Result describeView(const Description &base, const Box &box);
  Result describeInsert(const Description &base, const Description &part,
                        const Box &box);
  Result describeReshape(const Description &source,
                         llvm::ArrayRef<mlir::ReassociationIndices> groups,
                         llvm::ArrayRef<mlir::OpFoldResult> expandedShape);
  Result describeLinalg(mlir::linalg::LinalgOp op, unsigned resultNumber);

  Trial &trial;
  std::deque<Description> storage;
  llvm::DenseMap<mlir::Value, const Description *> described;
  bool isBeyondUs = false;
};

} // namespace slicewise
