#include "execution/runtime/KeptTensor.h"

#include "execution/runtime/Shaped.h"
#include "support/Limits.h"

#include "llvm/ADT/DenseSet.h"

namespace slicewise::execution {

static int64_t copyableBytes = 0;

void KeptTensor::allowCopies() { copyableBytes = limits::maxKeptCopyBytes; }

bool KeptTensor::takeCopyOf(const Storage &storage) {
  constexpr int64_t costOfAllocation = 1024;
  int64_t bytes = storage.byteCount() + costOfAllocation;
  if (bytes > copyableBytes)
    return false;
  copyableBytes -= bytes;
  return true;
}

KeptTensor::KeptTensor(Storage &original) {
  // A tensor that was read from a buffer watches that buffer while it lives.
  if (!original.lender)
    storage = &original;
  else if (takeCopyOf(original))
    storage = Shaped::over(&original, original.size).copied().storage;
  if (!storage)
    return;
  ++storage->keptCount;
  updateCount = storage->updateCount;
}

KeptTensor &KeptTensor::operator=(KeptTensor &&other) noexcept {
  std::swap(storage, other.storage);
  std::swap(updateCount, other.updateCount);
  return *this;
}

KeptTensor::~KeptTensor() {
  if (storage)
    --storage->keptCount;
}

void KeptTensor::trim(llvm::MutableArrayRef<KeptTensor> all) {
  llvm::DenseSet<const Storage *> counted;
  int64_t bytes = 0;
  for (KeptTensor &kept : llvm::reverse(all)) {
    const Storage *storage = kept.storage.get();
    if (!storage || storage->UseCount() > storage->keptCount)
      continue;
    if (counted.insert(storage).second)
      bytes += storage->size * (storage->cellBytes + 4);
    if (bytes > limits::maxKeptTensorBytes)
      kept = {};
  }
}

} // namespace slicewise::execution
