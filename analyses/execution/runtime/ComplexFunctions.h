#pragma once

// The functions of the complex dialect, and their errors in a wide run; see
// WideFloat.h. The dialect names each function, and leaves its formula open.
// Formulas differ in their rounding, in what overflows on the way, and in what
// they give at infinities, poles and branch cuts. So the error of each part is
// relative to the modulus of the result, and is unbounded in the other cases.

#include "execution/runtime/WideArithmetic.h"

#include <array>
#include <complex>

namespace slicewise::execution {

/// On most processors, it has more digits and more range than an f64.
using LongComplex = std::complex<long double>;

enum class ComplexFunction : std::uint8_t {
  // clang-format off
  Abs, Angle, Cos, Exp, Expm1, Log, Log1p, Rsqrt, Sign, Sin, Sqrt, Tan, Tanh,
  Atan2, Div, Pow,
  // clang-format on
};

/// A function of one operand ignores the second.
LongComplex computeComplex(ComplexFunction function, LongComplex a,
                           LongComplex b);

/// Takes the real and the imaginary part of each operand, and gives those of
/// the result. `isApproximate` stands for the flag `afn`.
std::array<Estimate, 2> estimateComplex(ComplexFunction function,
                                        llvm::ArrayRef<Estimate> parts,
                                        const WideFloat &format,
                                        bool isApproximate);

} // namespace slicewise::execution
