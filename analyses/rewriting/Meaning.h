#pragma once

#include "rewriting/Window.h"

namespace slicewise {

enum class Meaning : std::uint8_t { Same, Different, Undecided };

/// Whether `after` computes what `before` does, wherever `before` is defined.
/// It compares where each element of each output comes from, and for a memref
/// its offset, sizes and strides, on small numbers for all that is dynamic.
/// Both fragments must verify, and have inputs of the same types.
Meaning compareMeaning(const Fragment &before, const Fragment &after);

} // namespace slicewise
