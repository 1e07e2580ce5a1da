#pragma once

#include "execution/runtime/Element.h"
#include "execution/runtime/OpaqueLog.h"

namespace slicewise::execution {

/// A value that a run prints.
struct Observation {
  /// The text that was printed before it.
  std::string subject;
  /// Has no storage if there is only text.
  Shaped value;
  Element element;
  /// The op that shows it.
  Site site = 0;
};

/// What a run prints, and what it hands to code that is not there.
class Transcript {
public:
  using Printer = std::function<void(std::string_view)>;

  /// Without a printer, it keeps values in place of their digits, for a
  /// comparison.
  explicit Transcript(Printer printer) : printer(std::move(printer)) {}

  bool keepsValues() const { return !printer; }

  static void payFor(std::string_view text) {
    Budget::spend(stepsPerPrint +
                  static_cast<std::int64_t>(text.size()) * stepsPerByte);
  }
  void print(std::string_view text) {
    payFor(text);
    if (printer)
      printer(text);
    else
      pendingText += text;
  }
  /// `spell` gives the text of a value that is all defined.
  void print(const Shaped &value, Element element, Site site,
             llvm::function_ref<std::string()> spell) {
    if (printer)
      return print(spell());
    Budget::spend(stepsPerPrint);
    printed.push_back(
        {std::exchange(pendingText, {}), value.copied(), element, site});
  }
  void finish() {
    if (!pendingText.empty())
      printed.push_back({std::move(pendingText)});
  }

  std::vector<Observation> printed;
  /// The format and the arguments so far of a `printf` that comes in pieces.
  std::pair<std::string, std::vector<Cell>> unfinishedPrintf;
  /// The calls of external functions, and the foreign ops.
  OpaqueLog calls;
  OpaqueLog foreignOps;

private:
  static constexpr std::int64_t stepsPerPrint = 2000;
  /// So that the output stays within memory.
  static constexpr std::int64_t stepsPerByte = 400;

  Printer printer;
  std::string pendingText;
};

} // namespace slicewise::execution
