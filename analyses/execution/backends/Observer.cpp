#include "execution/backends/Observer.h"

namespace slicewise::execution {

std::vector<FaultNote> CallState::iterations() const {
  std::vector<FaultNote> notes;
  for (uint32_t index = instruction().iteration; index != noIndex;) {
    const IterationNote &iteration = function.iterations[index];
    Indices values;
    for (RegId reg : iteration.values)
      values.push_back(wordOf(reg));
    if (!values.empty())
      notes.push_back(iteration.describe(frame.machine, values));
    index = iteration.parent;
  }
  return notes;
}

} // namespace slicewise::execution
