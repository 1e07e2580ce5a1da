#include "facts/Gpu.h"

#include "facts/Known.h"
#include "reading/StandIns.h"

using namespace mlir;

namespace slicewise {

SmallVector<Value> launchSizesOf(Operation *op) {
  constexpr size_t sizeCount = 6;
  SmallVector<Value> sizes;
  // Only tokens come before them.
  if (op->getName().getStringRef() == "gpu.launch")
    for (Value operand : op->getOperands())
      if (operand.getType().isIndex() && sizes.size() < sizeCount)
        sizes.push_back(operand);
  return sizes;
}

bool isSharedMemory(Attribute memorySpace) {
  // In NVVM and in ROCDL.
  constexpr int64_t sharedAddressSpace = 3;
  if (!memorySpace)
    return false;
  if (isa<IntegerAttr>(memorySpace))
    return literalOf(memorySpace) == sharedAddressSpace;
  std::string printed;
  llvm::raw_string_ostream(printed) << memorySpace;
  printed = withoutStandIns(std::move(printed));
  return StringRef(printed).contains_insensitive("workgroup") ||
         StringRef(printed).contains_insensitive("shared");
}

} // namespace slicewise
