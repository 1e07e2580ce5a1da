#include "execution/runtime/Budget.h"

#include "execution/runtime/Fault.h"
#include "support/Invariant.h"

namespace slicewise::execution {

Budget::Budget(int64_t steps, Pulse pulse)
    : limit(steps), pulse(std::move(pulse)) {
  SLICEWISE_INVARIANT(!current, "budgets do not nest");
  current = this;
  ++startedCount;
  fuel = 0;
}

Budget::~Budget() {
  current = nullptr;
  fuel = 0;
}

void Budget::foresee(int64_t steps) {
  if (current && steps > current->limit - (current->granted - fuel))
    fail(FaultKind::OutOfSteps, "it does not end within the budget");
}

void Budget::refuel(int64_t steps) {
  if (!current) {
    fuel = INT64_MAX / 2;
    return;
  }
  foresee(steps);
  int64_t spent = current->spent();
  if (current->pulse && !current->pulse(spent))
    fail(FaultKind::Cancelled, "it was cancelled");
  constexpr int64_t stepsPerPulse = stepsPerSecond / 50;
  fuel = std::min(std::max(steps, stepsPerPulse), current->limit - spent);
  current->granted = spent + fuel;
}

} // namespace slicewise::execution
