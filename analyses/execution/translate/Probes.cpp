#include "execution/translate/Probes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

using namespace mlir;

namespace slicewise::execution {

unsigned levelOf(Operation *op) {
  unsigned level = 1;
  for (Operation *parent = op->getParentOp();
       parent && !isa<FunctionOpInterface, gpu::LaunchOp>(parent);
       parent = parent->getParentOp())
    ++level;
  return level;
}

SmallVector<Value, 1> observedValuesOf(Operation *op) {
  SmallVector<Value, 1> values(op->getResults());
  if (auto copy = dyn_cast<memref::CopyOp>(op))
    values.push_back(copy.getTarget());
  else if (isa_and_present<linalg::LinalgDialect>(op->getDialect()))
    if (auto writer = dyn_cast<DestinationStyleOpInterface>(op))
      for (Value output : writer.getDpsInits())
        if (isa<BaseMemRefType>(output.getType()))
          values.push_back(output);
  return values;
}

} // namespace slicewise::execution
