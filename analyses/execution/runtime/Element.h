#pragma once

#include "execution/runtime/WideIntegers.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"

namespace slicewise::execution {

/// How a cell's bits hold a scalar type: as its bit pattern, extended with
/// zeros, or as the number of a wide integer. A value of a foreign type is a
/// number that means nothing.
class Element {
public:
  Element() = default;
  /// Takes a scalar type, or a shaped type for the scalars in it.
  explicit Element(mlir::Type type);

  mlir::Type type() const { return scalar; }
  unsigned width() const { return bitWidth; }
  bool isWide() const { return bitWidth > 64; }
  /// The bytes that one takes in memory: 1, 2, 4 or 8.
  unsigned bytes() const {
    return std::bit_ceil((std::min(bitWidth, 64U) + 7) / 8);
  }
  bool isInteger() const { return scalar.isIntOrIndex(); }
  bool isFloat() const { return format != nullptr; }
  bool isForeign() const { return !isInteger() && !isFloat(); }
  /// Whether the scalars are the parts of complex numbers. The last dimension
  /// of the value then selects the real or the imaginary part.
  bool isComplexPart() const { return isOfComplex; }
  const llvm::fltSemantics &semantics() const { return *format; }

  llvm::APInt toInt(std::uint64_t bits) const {
    return integerOf(bits, bitWidth);
  }
  static std::uint64_t fromInt(const llvm::APInt &value) {
    return bitsOf(value);
  }
  /// A wide value is truncated.
  std::int64_t toSigned(std::uint64_t bits) const {
    return toInt(bits).sextOrTrunc(64).getSExtValue();
  }
  std::uint64_t fromSigned(std::int64_t value) const {
    return fromInt(llvm::APInt(64, value).sextOrTrunc(bitWidth));
  }

  llvm::APFloat toFloat(std::uint64_t bits) const {
    return {*format, toInt(bits)};
  }
  static std::uint64_t fromFloat(const llvm::APFloat &value) {
    return fromInt(value.bitcastToAPInt());
  }
  double toDouble(std::uint64_t bits) const;
  /// Rounds to the nearest.
  std::uint64_t fromDouble(double value) const;

  /// Nothing unless it is an integer or a float.
  std::optional<std::uint64_t> fromAttribute(mlir::Attribute value) const;
  /// Null for a foreign type.
  mlir::Attribute toAttribute(std::uint64_t bits) const;
  /// As a person would write it: "-3", "0.5" or "true".
  std::string spell(std::uint64_t bits) const;

private:
  mlir::Type scalar;
  unsigned bitWidth = 64;
  bool isOfComplex = false;
  const llvm::fltSemantics *format = nullptr;
};

} // namespace slicewise::execution
