#pragma once

#include "execution/runtime/Storage.h"

namespace slicewise::execution {

/// An observer's reference to the storage of a tensor. It lets a debugger show
/// a tensor after its last use. Unlike other references, it does not always
/// keep an op from updating the storage in place, since a loop of inserts would
/// then take quadratic time.
class KeptTensor {
public:
  KeptTensor() = default;
  explicit KeptTensor(Storage &original);
  KeptTensor(KeptTensor &&other) noexcept { *this = std::move(other); }
  KeptTensor &operator=(KeptTensor &&other) noexcept;
  ~KeptTensor();

  /// Gives null if the elements are gone or have been overwritten.
  Storage *get() const {
    return storage && storage->updateCount == updateCount ? storage.get()
                                                          : nullptr;
  }

  /// Renews the number of bytes that may be copied for the sake of kept
  /// tensors.
  static void allowCopies();
  /// Returns whether a copy is still allowed, and counts it.
  static bool takeCopyOf(const Storage &storage);
  /// Drops the first tensors that only observers have, until the rest are
  /// within the limit.
  static void trim(llvm::MutableArrayRef<KeptTensor> all);

private:
  StorageRef storage = nullptr;
  std::uint64_t updateCount = 0;
};

} // namespace slicewise::execution
