#pragma once

#include "reading/legacy/Respellings.h"

namespace slicewise {

/// For any op of TOSA, whose version 1.0 made operands of many attributes.
Respelling respellTosa;

} // namespace slicewise
