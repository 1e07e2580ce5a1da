#pragma once

#include <string>

namespace slicewise {

/// The JSON Schema of `.slicewise.json`.
std::string configurationSchema();

} // namespace slicewise
