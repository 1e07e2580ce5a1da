#pragma once

#include "diagnostics/Agreement.h"
#include "execution/inputs/Execution.h"

namespace slicewise::execution {

struct Output;

/// One way in which the run after a rewrite does what the run before it does
/// not allow.
struct Difference {
  /// An example is "result 0 differs at [2]: 4 before, 5 after".
  std::string message;
  /// These notes say where each version wrote or showed the value.
  std::vector<FaultNote> before;
  std::vector<FaultNote> after;
  /// A pass that knows the foreign ops may be right to make this difference.
  bool isInconclusive = false;
  /// Whether the run after the rewrite ended in a fault.
  bool isFault = false;
  /// The output whose elements differ, or null for any other difference.
  std::shared_ptr<const Output> output;
};

/// Identifies an observable value of two runs, such as a result or an operand
/// of a call, in a form that outlives the runs.
struct Output {
  enum class Kind : std::uint8_t {
    Result,
    Argument,
    Global,
    GivenBuffer,
    Printed,
    CallOperand,
    ForeignOperand,
  };

  /// Looks the value up in a run of the version before or after. The result has
  /// no storage if that run did not produce this output.
  Shaped valueIn(const Execution &run, bool isAfter) const;

  Kind kind;
  /// In each run, `numbers` selects the result, argument, event or set of given
  /// buffers. `part` then selects an operand or a buffer of it.
  std::array<std::uint64_t, 2> numbers;
  size_t part = 0;
  Element element;
  /// The output's name in messages, such as "result 0".
  std::string subject;
  /// For each version, the op that prints or receives the value, declares the
  /// global, or defines the scalar result. It is null for other outputs.
  std::array<mlir::Operation *, 2> ops{};
  Indices sizes;
  /// Its elements before and after, and the same in the wide runs if those were
  /// needed.
  std::array<Shaped, 2> values;
  std::array<Shaped, 2> wideValues;
};

/// An element that is not the same in two runs.
struct UnequalElement {
  std::uint32_t output;
  /// The element's index in its output, in row-major order.
  std::int64_t position;
  Cell before;
  Cell after;
};

/// Everything that differs between two runs on one input.
struct Mismatches {
  bool empty() const { return !structuralDifference && elements.empty(); }
  Difference describe(const UnequalElement &element, const Program &before,
                      const Program &after) const;

  /// A difference that is not in the value of an element, such as a fault,
  /// another shape or another call.
  std::optional<Difference> structuralDifference;
  std::vector<Output> outputs;
  /// The unequal elements, sorted by output and position. If there are
  /// millions, only those that are furthest apart are kept.
  std::vector<UnequalElement> elements;
  /// Whether the runs diverge at a foreign op. `elements` then lie in its
  /// operands, and nothing after it can be compared.
  bool reachesForeignOp = false;
};

/// Compares the outputs of two runs, of which `before` must have no fault.
/// Unless `wantsAll` is set, it stops at the first unequal element.
Mismatches findMismatches(const Execution &before, const Execution &after,
                          const FloatRule &rule, bool wantsAll);

/// Records which kinds of values runs produce, to tell whether their agreement
/// with other runs means anything.
struct OutputSummary {
  void add(const Execution &run);
  void merge(const OutputSummary &other) {
    hasNumber |= other.hasNumber;
    hasNaN |= other.hasNaN;
    hasUndefined |= other.hasUndefined;
    hasUntouched |= other.hasUntouched;
  }

  /// Whether a run returned or wrote a defined value other than NaN, or had an
  /// effect such as printing or an external call.
  bool hasNumber = false;
  bool hasNaN = false;
  bool hasUndefined = false;
  /// Whether a run left an element of a visible buffer as it found it.
  bool hasUntouched = false;
};

} // namespace slicewise::execution
