#pragma once

#include "rewriting/Window.h"

namespace slicewise {

enum class Meaning : std::uint8_t { Same, Different, Undecided };

struct Comparison {
  Meaning meaning = Meaning::Undecided;
  /// "element [0, 1] would be %t[0, 0, 1] instead of %t[0, 1, 0]"
  std::string difference;
};

/// Whether `after` computes what `before` does, wherever `before` is defined.
/// It compares where each element of each output comes from, and for a memref
/// its offset, sizes and strides: symbolically for chains of views, and
/// otherwise on small numbers for all that is dynamic. Both fragments must
/// verify, and have inputs of the same types.
Comparison compareMeaning(const Fragment &before, const Fragment &after,
                          llvm::ArrayRef<std::string> inputNames);

} // namespace slicewise
