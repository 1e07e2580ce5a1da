#pragma once

#include "report/Reports.h"

namespace slicewise {

/// Whether `condense` makes the finding a part of one remark.
bool isSaidOnce(const Finding &finding, const CheckedFile &file);

/// Of an `unknown-dialect` finding.
std::string dialectNamedBy(const Finding &finding);

/// Shortens a report that people read. One remark names all unknown dialects,
/// and the first of many equal findings in a file names the others' lines.
void condense(CheckedRun &run);

} // namespace slicewise
