#pragma once

#include "execution/runtime/Shaped.h"

#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/IR/DataLayout.h"

namespace slicewise::execution {

/// Where the types of the LLVM dialect are in memory. It follows the nearest
/// module's `llvm.data_layout`, or else its `dlti.dl_spec`, or else the layout
/// that x86-64 and AArch64 share.
class TypeLayout {
public:
  explicit TypeLayout(mlir::Operation *op);

  /// Gives the distance between two values in an array.
  std::int64_t sizeOf(mlir::Type type) const;
  /// Gives the offset of each member of a struct, and then its size.
  Indices memberOffsetsOf(mlir::Type type) const;
  /// Gives the offset of each field; see Fields.h.
  Indices fieldOffsetsOf(mlir::Type type) const;
  /// Gives the bytes between neighbours in each dimension of a type that is
  /// kept as a vector.
  Indices stridesOf(mlir::Type type) const;
  /// The bits of an integer, a float or a pointer.
  unsigned widthOf(mlir::Type type) const;
  bool isBigEndian() const { return stated.isBigEndian() || isSpecBigEndian; }

private:
  std::int64_t alignmentOf(mlir::Type type) const;

  llvm::DataLayout stated;
  std::optional<mlir::DataLayout> spec;
  bool isSpecBigEndian = false;
};

} // namespace slicewise::execution
