#pragma once

#include "lint/Check.h"

namespace slicewise {

/// `slicewise explain`: a rule's page, or with no name the list of rules.
ExitStatus runExplain(const std::string &ruleName);

} // namespace slicewise
