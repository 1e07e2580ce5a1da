#pragma once

#include <string_view>

namespace slicewise {

/// Whether a comment has a `RUN:` line.
bool isLitTest(std::string_view text);

} // namespace slicewise
