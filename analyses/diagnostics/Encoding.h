#pragma once

#include "diagnostics/Finding.h"

#include <optional>

namespace slicewise {

/// A `syntax` finding at the first byte that is not UTF-8. It is an error
/// unless the byte is in a comment or a string, where MLIR takes any.
std::optional<Finding> checkEncoding(std::string_view text);

} // namespace slicewise
