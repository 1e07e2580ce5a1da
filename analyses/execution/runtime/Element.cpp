#include "execution/runtime/Element.h"

#include "execution/runtime/Layout.h"

#include "mlir/IR/TypeUtilities.h"

#include <bit>
#include <charconv>

using namespace mlir;

namespace slicewise::execution {

Element::Element(Type type)
    : scalar(scalarTypeOf(type)),
      isOfComplex(isa<ComplexType>(getElementTypeOrSelf(type))) {
  if (scalar.isIntOrFloat())
    bitWidth = scalar.getIntOrFloatBitWidth();
  if (auto real = dyn_cast<FloatType>(scalar)) {
    format = &real.getFloatSemantics();
    bitWidth = APFloat::getSizeInBits(*format);
  }
}

double Element::toDouble(uint64_t bits) const {
  if (format == &APFloat::IEEEsingle())
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (format == &APFloat::IEEEdouble())
    return std::bit_cast<double>(bits);
  if (format == &APFloat::BFloat())
    return std::bit_cast<float>(static_cast<uint32_t>(bits << 16));
  if (format == &APFloat::IEEEhalf())
    return static_cast<float>(
        std::bit_cast<_Float16>(static_cast<uint16_t>(bits)));
  APFloat value = toFloat(bits);
  bool losesInfo = false;
  value.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven,
                &losesInfo);
  return value.convertToDouble();
}

uint64_t Element::fromDouble(double value) const {
  if (format == &APFloat::IEEEdouble())
    return std::bit_cast<uint64_t>(value);
  auto single = std::bit_cast<uint32_t>(static_cast<float>(value));
  if (format == &APFloat::IEEEsingle())
    return single;
  if (format == &APFloat::IEEEhalf())
    return std::bit_cast<uint16_t>(static_cast<_Float16>(value));
  // To round twice goes wrong only where the first rounding ends on a tie.
  if (format == &APFloat::BFloat() && !std::isnan(value) &&
      (single & 0xffff) != 0x8000)
    return (single + 0x8000) >> 16;
  // APFloat refuses what a format has no encoding for.
  if (std::isnan(value) && !APFloat::semanticsHasNaN(*format))
    value = 0;
  if (std::isinf(value) && !APFloat::semanticsHasNaN(*format))
    return fromFloat(APFloat::getLargest(*format, value < 0));
  if (!APFloat::semanticsHasSignedRepr(*format))
    value = std::fabs(value);
  APFloat result(value);
  bool losesInfo = false;
  result.convert(*format, APFloat::rmNearestTiesToEven, &losesInfo);
  return fromFloat(result);
}

std::optional<uint64_t> Element::fromAttribute(Attribute value) const {
  if (auto integer = dyn_cast<IntegerAttr>(value))
    return fromInt(integer.getValue());
  if (auto real = dyn_cast<FloatAttr>(value))
    return fromFloat(real.getValue());
  return std::nullopt;
}

Attribute Element::toAttribute(uint64_t bits) const {
  if (isInteger())
    return IntegerAttr::get(scalar, toInt(bits));
  if (isFloat())
    return FloatAttr::get(scalar, toFloat(bits));
  return {};
}

std::string Element::spell(uint64_t bits) const {
  if (scalar.isInteger(1))
    return bits ? "true" : "false";
  if (isInteger())
    return llvm::toString(toInt(bits), 10, !scalar.isUnsignedInteger());
  if (isFloat()) {
    char digits[32];
    double value = toDouble(bits);
    char *end = std::end(digits);
    return {digits, bitWidth <= 32
                        ? std::to_chars(digits, end, float(value)).ptr
                        : std::to_chars(digits, end, value).ptr};
  }
  return "a foreign value";
}

} // namespace slicewise::execution
