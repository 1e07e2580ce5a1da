#include "api/Explaining.h"

#include "api/SavedArrays.h"
#include "execution/compare/FirstWrongValue.h"
#include "execution/compare/WrongElements.h"

namespace slicewise::api {

using namespace execution;

/// The note replaces one that only points at the same op.
static void addNote(FaultNote note, const Program &program,
                    std::vector<FaultNote> &notes) {
  std::erase_if(notes, [&](const FaultNote &other) {
    return other.onlyPoints && program.originalOf(other.op) == note.op;
  });
  notes.insert(notes.begin(), std::move(note));
}

void explainDifference(const VersionPair &versions, const Effort &effort,
                       const RunSettings &settings, RunComparison &comparison,
                       FunctionComparison &result) {
  if (settings.saves)
    saveInput(comparison.input, versions.before, settings.widens, result.saved);
  if (!comparison.output)
    return;
  const Output &output = *comparison.output;
  effort.pulse(0);
  Shaped isWrong = findWrongElements(output, settings.floats);
  effort.pulse(0);
  result.wrong = describeWrongElements(isWrong);
  if (settings.saves) {
    saveArray("before", output.values[0], output.element, settings.widens,
              result.saved);
    saveArray("after", output.values[1], output.element, settings.widens,
              result.saved);
    saveArray(
        "wrong", isWrong,
        Element(mlir::IntegerType::get(output.element.type().getContext(), 1)),
        settings.widens, result.saved);
  }
  if (comparison.tally.longestRun >
      effort.steps / limits::firstWrongValueDivisor) {
    comparison.remarks.emplace_back("its runs are too long to look for the "
                                    "first wrong value; --budget allows more");
  } else if (std::optional<Departure> first =
                 findFirstWrongValue(versions, comparison.input, effort)) {
    result.firstWrong = std::move(first->value);
    addNote(std::move(first->before), versions.before, comparison.before);
    addNote(std::move(first->after), versions.after, comparison.after);
  }
}

} // namespace slicewise::api
