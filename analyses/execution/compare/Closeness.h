#pragma once

#include "diagnostics/Agreement.h"
#include "execution/runtime/WideFloat.h"

namespace slicewise::execution {

/// Whether an element may have changed so, without any help from a wide run.
bool isAllowed(Cell before, Cell after, Element element, const FloatRule &rule);

/// How two wide values compare. `Hidden` means that their distance is within
/// the error bounds, but only because those are large.
enum class Closeness : std::uint8_t { Close, Hidden, Apart };

/// Compares one element of the two wide runs. `native` has it in the ordinary
/// runs. `format` is null if the element is not a float.
Closeness closenessOf(const WideFloat *format, std::array<Cell, 2> native,
                      Cell old, Cell now);

} // namespace slicewise::execution
