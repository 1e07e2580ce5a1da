#pragma once

#include "execution/translate/Program.h"

namespace slicewise::execution {

/// A `memref.global` or an `llvm.mlir.global`.
struct Global {
  enum class Content : std::uint8_t {
    Unwritten,
    Zeros,
    /// Without its data, the attribute stands for seeded data.
    Attribute,
    External,
    /// The op's region computes it.
    Computed,
    Unsupported,
  };

  /// The op may be null, or of another kind.
  static std::optional<Global> of(mlir::Operation *op);
  /// Finds a global by the name that it has in `Machine::globals`.
  static std::optional<Global> named(llvm::StringRef name,
                                     const Program &program);

  /// Gives the run's one buffer of it, or the block's if it is in workgroup
  /// memory.
  Shaped bufferIn(Machine &machine, Site site) const;
  /// Whether its elements can be compared with those of the other.
  bool isLike(const Global &other) const;

  mlir::Operation *op;
  /// It is "kernels::table" for one in a `gpu.module`.
  std::string name;
  /// If its fields have different types, this is a memref of bytes.
  mlir::MemRefType type;
  Content content = Content::Unwritten;
  mlir::Attribute initial;
  bool isConstant = false;
  bool isInWorkgroupMemory = false;
};

/// Takes the memory space of a memref, or a number.
bool isWorkgroupSpace(mlir::Attribute space);

} // namespace slicewise::execution
