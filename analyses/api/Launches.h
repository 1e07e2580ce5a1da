#pragma once

#include "api/RuleRunner.h"

namespace slicewise::api {

/// Runs the rules on the kernel of each gpu.launch_func, with the constants
/// among the launch's sizes and operands, and reports at the launch a fault
/// that the kernel does not have by itself. What the other operands decide
/// becomes the launch's summary, which the rules then check as they do a
/// call's.
void checkLaunches(RuleRunner &host);

} // namespace slicewise::api
