#pragma once

#include "execution/translate/Translator.h"

namespace slicewise::execution {

/// Fills a vector with the bits of another. The first lane has the lowest bits.
/// Either may be a scalar.
void bitcastLanes(Translator &in, const View &source, const View &result);

} // namespace slicewise::execution
