#include "execution/runtime/OpaqueLog.h"

#include "execution/runtime/Layout.h"

#include "mlir/IR/Operation.h"

using namespace mlir;

namespace slicewise::execution {

void OpaqueLog::reserve(int64_t bytes) {
  // A log takes long to compare, and must not fill the memory within a budget.
  Budget::spend(40 * bytes);
  reserveMemory(bytes);
  reserved += bytes;
}

void OpaqueLog::add(const OpaqueOp &opaque, uint64_t digest) {
  reserve(sizeof(OpaqueEvent));
  events.push_back({&opaque, digest, cells.size()});
}

void OpaqueLog::addOperand(Cell scalar) {
  reserve(sizeof(Cell));
  cells.push_back(scalar);
}

void OpaqueLog::addOperand(const Shaped &value) {
  if (constexpr int64_t mostInline = 64; value.count() > mostInline) {
    addOperand(Cell{~largeValues.size()});
    largeValues.push_back(value.isBuffer() ? value.copied() : value);
    return;
  }
  addOperand(Cell{value.rank()});
  for (int64_t size : value.sizes)
    addOperand(Cell{static_cast<uint64_t>(size)});
  forEachAddress(value,
                 [&](int64_t address) { addOperand(value.get(address)); });
}

std::vector<Shaped> OpaqueLog::operandsOf(const OpaqueEvent &event) const {
  auto next = cells.begin() + static_cast<ptrdiff_t>(event.start);
  std::vector<Shaped> operands;
  for (Type type : event.opaque->operandTypes) {
    int64_t rank = isShaped(type) ? (next++)->asIndex() : 0;
    if (rank < 0) {
      operands.push_back(largeValues[~rank]);
      continue;
    }
    Indices sizes(rank);
    for (int64_t &size : sizes)
      size = (next++)->asIndex();
    const Shaped &value =
        operands.emplace_back(Shaped::dense(sizes, sizeof(uint64_t)));
    for (int64_t address = 0; address < value.count(); ++address)
      value.set(address, *next++);
  }
  return operands;
}

} // namespace slicewise::execution
