#pragma once

// Finds where a difference begins. Both versions are run once more, and the
// values of their statements are recorded. The search then goes back from what
// the two return or write, which are counterparts of each other. If two
// counterparts come from the same op, its operands are counterparts too, and so
// are the statements of its regions. For example:
//
//     before:  %a = mulf %x, %two      after:  %0 = mulf %x, %three
//              %r = addf %a, %y                %1 = addf %0, %y
//
// %1 departs from %r, and both are an `addf` whose second operands agree. So %0
// departs from %a, and in the same way %three from %two, which is the earliest.
// Where a pass has made another op of one, the search stops at that op.

#include "diagnostics/WrongValues.h"
#include "execution/compare/Trial.h"

namespace slicewise::execution {

struct Departure {
  FirstWrongValue value;
  FaultNote before;
  FaultNote after;
};

/// The versions must differ on the input, and run to their ends.
std::optional<Departure> findFirstWrongValue(const VersionPair &versions,
                                             const Input &input,
                                             const Effort &effort);

} // namespace slicewise::execution
