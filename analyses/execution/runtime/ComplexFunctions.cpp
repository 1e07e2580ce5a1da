#include "execution/runtime/ComplexFunctions.h"

namespace slicewise::execution {

static LongComplex complexExpm1(LongComplex z) {
  if (z.imag() == 0)
    return {std::expm1(z.real()), z.imag()};
  long double halfSine = std::sin(z.imag() / 2);
  return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * halfSine * halfSine,
          std::exp(z.real()) * std::sin(z.imag())};
}

static LongComplex complexLog1p(LongComplex z) {
  LongComplex result = std::log(LongComplex(1 + z.real(), z.imag()));
  if (std::abs(z) < 0.5L)
    result.real(std::log1p(2 * z.real() + std::norm(z)) / 2);
  return result;
}

/// A whole exponent takes only products, so that small powers are exact.
static LongComplex complexPower(LongComplex base, LongComplex exponent) {
  long double count = std::abs(exponent.real());
  if (exponent.imag() != 0 || count != std::trunc(count) || count > 0x1p63L)
    return std::pow(base, exponent);
  LongComplex power = 1;
  for (auto rest = static_cast<uint64_t>(count); rest > 0; rest /= 2) {
    if (rest % 2 == 1)
      power *= base;
    base *= base;
  }
  return exponent.real() < 0 ? 1.0L / power : power;
}

static LongComplex complexAtan2(LongComplex y, LongComplex x) {
  LongComplex turned(x.real() - y.imag(), x.imag() + y.real());
  LongComplex logarithm = std::log(turned / std::sqrt(x * x + y * y));
  return {logarithm.imag(), 0 - logarithm.real()};
}

LongComplex computeComplex(ComplexFunction function, LongComplex a,
                           LongComplex b) {
  using enum ComplexFunction;
  switch (function) {
  case Abs:
    return std::abs(a);
  case Angle:
    return std::arg(a);
  case Cos:
    return std::cos(a);
  case Exp:
    return std::exp(a);
  case Expm1:
    return complexExpm1(a);
  case Log:
    return std::log(a);
  case Log1p:
    return complexLog1p(a);
  case Rsqrt:
    return 1.0L / std::sqrt(a);
  case Sign:
    return a == 0.0L ? a : a / std::abs(a);
  case Sin:
    return std::sin(a);
  case Sqrt:
    return std::sqrt(a);
  case Tan:
    return std::tan(a);
  case Tanh:
    return std::tanh(a);
  case Atan2:
    return complexAtan2(a, b);
  case Div:
    return a / b;
  case Pow:
    return complexPower(a, b);
  }
  llvm_unreachable("there is no other function");
}

/// Whether a formula may compute a number of this size and its reciprocal.
static bool isSafeSize(long double size, const WideFloat &format) {
  return size >= format.leastNormal && 1 / size >= format.leastNormal;
}

/// Whether the usual formulas stay in the range of the type. They square the
/// parts of a number, and a power is the product of two real ones.
static bool staysInRange(ComplexFunction function, LongComplex a, LongComplex b,
                         LongComplex result, const WideFloat &format) {
  auto canBeSquared = [&](LongComplex z) {
    return z == 0.0L || isSafeSize(std::norm(z), format);
  };
  if (function == ComplexFunction::Pow &&
      !(isSafeSize(std::exp(b.real() * std::log(std::abs(a))), format) &&
        isSafeSize(std::exp(b.imag() * std::arg(a)), format)))
    return false;
  return canBeSquared(a) && canBeSquared(b) &&
         (std::abs(result) <= 1 || canBeSquared(result));
}

/// Whether the usual formula computes a small result from numbers near 1.
static bool cancelsNearZero(ComplexFunction function) {
  using enum ComplexFunction;
  return llvm::is_contained({Atan2, Cos, Log, Sin, Tan, Tanh}, function);
}

std::array<Estimate, 2> estimateComplex(ComplexFunction function,
                                        llvm::ArrayRef<Estimate> parts,
                                        const WideFloat &format,
                                        bool isApproximate) {
  std::array<long double, 4> center{};
  for (auto [value, part] : llvm::zip(center, parts))
    value = part.value;
  auto computeAt = [&](const std::array<long double, 4> &at) {
    return computeComplex(function, {at[0], at[1]}, {at[2], at[3]});
  };
  std::array<LongComplex, 2> operands{
      {{center[0], center[1]}, {center[2], center[3]}}};
  LongComplex result = computeAt(center);
  std::array<Estimate, 2> estimates{
      {{static_cast<double>(result.real()), HUGE_VAL},
       {static_cast<double>(result.imag()), HUGE_VAL}}};
  if (!staysInRange(function, operands[0], operands[1], result, format))
    return estimates;

  double relative =
      isApproximate ? std::sqrt(format.halfUlpOfOne) : 4 * format.halfUlpOfOne;
  double scale = std::max(static_cast<double>(std::abs(result)),
                          cancelsNearZero(function) ? 1.0 : 0.0);
  std::array errors{relative * scale, relative * scale};
  // Each part of an operand moves as far as its error allows, and a zero also
  // changes its sign. On a branch cut, that makes the result jump.
  for (auto [index, part] : llvm::enumerate(parts)) {
    long double reach =
        errorFactor * part.error + 2 * relative * std::abs(operands[index / 2]);
    if (!std::isfinite(reach))
      return estimates;
    std::array<double, 2> jumps{};
    for (long double step : {-reach, reach}) {
      std::array<long double, 4> moved = center;
      moved[index] = part.value == 0 ? step : part.value + step;
      LongComplex change = computeAt(moved) - result;
      for (auto [jump, distance] :
           llvm::zip(jumps, std::array{change.real(), change.imag()}))
        jump = std::max(jump, errorOfJump(0, static_cast<double>(distance)));
    }
    for (auto [error, jump] : llvm::zip(errors, jumps))
      error = addErrors(error, jump);
  }
  // Near a pole, the results at the ends say nothing of those between them.
  if (std::max(errors[0], errors[1]) > scale / 8)
    return estimates;
  // A formula may flush a denormal result to zero.
  for (auto [estimate, error] : llvm::zip(estimates, errors))
    estimate.error = error + format.leastNormal;
  return estimates;
}

} // namespace slicewise::execution
