#pragma once

#include <cstdint>

namespace slicewise::execution {

enum class StopReason : std::uint8_t { Entry, Step, Breakpoint, Pause, Fault };

/// How a run goes on after a stop. A step over a statement runs its regions and
/// callees, and a step out leaves the op or the call around it.
enum class Resumption : std::uint8_t { Continue, StepOver, StepInto, StepOut };

} // namespace slicewise::execution
