#include "execution/translate/Decomposition.h"
#include "execution/translate/ProbeEmitter.h"

#include "mlir/Conversion/TosaToArith/TosaToArith.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Conversion/TosaToSCF/TosaToSCF.h"
#include "mlir/Conversion/TosaToTensor/TosaToTensor.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Tosa/Transforms/Passes.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace slicewise::execution {

static bool isTosa(Operation *op) {
  return op->getName().getDialectNamespace() == "tosa";
}

static bool isAggregate(Operation *op) {
  if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op);
      softmax && isa<MemRefType>(softmax.getOutput().getType()))
    return op->getNumResults() == 0;
  return isa<linalg::SoftmaxOp, linalg::WinogradFilterTransformOp,
             linalg::WinogradInputTransformOp,
             linalg::WinogradOutputTransformOp>(op) &&
         op->getNumResults() == 1;
}

/// Not MLIR's whole pipeline, which would run the canonicalizer. What fails to
/// lower stays, and is named as an op that cannot run.
static void lowerTosa(func::FuncOp function) {
  auto run = [&](std::unique_ptr<Pass> pass) {
    auto manager = PassManager::on<func::FuncOp>(function.getContext());
    manager.enableVerifier(false);
    manager.addPass(std::move(pass));
    (void)manager.run(function);
  };
  run(createTosaToSCFPass());
  run(tosa::createTosaOptionalDecompositionsPass());
  run(tosa::createTosaToLinalgNamed());
  run(tosa::createTosaToLinalg());
  run(createTosaToTensorPass());
  run(createTosaToArithPass({.includeApplyRescale = true}));
  function.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isTosa(op) && isOpTriviallyDead(op))
      op->erase();
  });
}

/// MLIR decomposes only the form on tensors, so a buffer is copied to a tensor
/// or from one. No pass sees these copies, which mix the two kinds of operands.
static void lowerSoftmax(linalg::SoftmaxOp softmax, IRRewriter &rewriter) {
  Location place = softmax.getLoc();
  auto tensorLike = [&](Value shaped) -> Value {
    SmallVector<OpFoldResult> sizes;
    for (int64_t dim = 0; dim < softmax.getInputOperandRank(); ++dim)
      sizes.push_back(linalg::createFoldedDimOp(rewriter, place, shaped, dim));
    return tensor::EmptyOp::create(rewriter, place, sizes,
                                   getElementTypeOrSelf(shaped));
  };
  if (Value input = softmax.getInput(); isa<MemRefType>(input.getType()))
    softmax.getInputMutable().assign(
        linalg::CopyOp::create(rewriter, place, input, tensorLike(input))
            .getResult(0));
  Value output = softmax.getOutput();
  bool writesBuffer = isa<MemRefType>(output.getType());
  if (writesBuffer)
    softmax.getOutputMutable().assign(tensorLike(output));
  FailureOr<SmallVector<Value>> results = softmax.decomposeOperation(rewriter);
  if (failed(results))
    return;
  if (!writesBuffer)
    return rewriter.replaceOp(softmax, *results);
  rewriter.setInsertionPoint(softmax);
  linalg::CopyOp::create(rewriter, place, *results, output);
  rewriter.eraseOp(softmax);
}

static void lowerAggregate(Operation *op) {
  IRRewriter rewriter(op);
  TypeSwitch<Operation *>(op)
      .Case([&](linalg::SoftmaxOp softmax) { lowerSoftmax(softmax, rewriter); })
      .Case([&](linalg::WinogradFilterTransformOp transform) {
        (void)linalg::decomposeWinogradFilterTransformOp(rewriter, transform);
      })
      .Case([&](linalg::WinogradInputTransformOp transform) {
        (void)linalg::decomposeWinogradInputTransformOp(rewriter, transform);
      })
      .Case([&](linalg::WinogradOutputTransformOp transform) {
        (void)linalg::decomposeWinogradOutputTransformOp(rewriter, transform);
      });
}

OwningOpRef<func::FuncOp> decompose(func::FuncOp function, Program &program) {
  SmallVector<Operation *> aggregates;
  function.walk([&](Operation *op) {
    program.tosaCount += isTosa(op) ? 1 : 0;
    if (isAggregate(op))
      aggregates.push_back(op);
  });
  bool hasTosa = program.tosaCount > 0;
  if (!hasTosa && aggregates.empty())
    return nullptr;

  IRMapping mapping;
  OwningOpRef<func::FuncOp> copy = cast<func::FuncOp>(function->clone(mapping));
  // A pattern passes an op's location on to what replaces the op.
  for (auto [original, clone] : mapping.getOperationMap())
    clone->setLoc(OpaqueLoc::get<Operation *>(original, function.getContext()));
  if (program.probes)
    addMarkers(function, mapping, program);
  function.getContext()->loadDialect<scf::SCFDialect>();
  for (Operation *aggregate : aggregates) {
    program.remarks.insert(llvm::formatv("{0} is run as MLIR decomposes it",
                                         aggregate->getName()));
    lowerAggregate(mapping.lookup(aggregate));
  }
  if (hasTosa) {
    program.remarks.insert("TOSA is run through MLIR's lowering to linalg");
    lowerTosa(*copy);
  }
  return copy;
}

Operation *sourceOfDecomposed(Operation *op, func::FuncOp function) {
  for (; op; op = op->getParentOp())
    if (auto place = op->getLoc()->findInstanceOf<OpaqueLoc>())
      return OpaqueLoc::getUnderlyingLocation<Operation *>(place);
  return function;
}

} // namespace slicewise::execution
