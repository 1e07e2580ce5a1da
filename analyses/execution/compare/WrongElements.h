#pragma once

#include "diagnostics/WrongValues.h"
#include "execution/compare/Difference.h"

namespace slicewise::execution {

/// Gives a value of the output's shape, with a byte for each element that is 1
/// if the element is wrong. A complex number is one element.
Shaped findWrongElements(const Output &output, const FloatRule &rule);

/// Counts and draws the result of `findWrongElements`.
WrongElements describeWrongElements(const Shaped &isWrong);

} // namespace slicewise::execution
