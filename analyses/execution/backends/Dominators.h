#pragma once

#include "execution/core/Core.h"

namespace slicewise::execution {

/// Maps each block of a range, but for the first, to its immediate dominator.
llvm::DenseMap<std::uint32_t, std::uint32_t>
dominatorsIn(const CoreLoop &range, const Function &function);

} // namespace slicewise::execution
