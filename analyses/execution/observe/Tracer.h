#pragma once

#include "execution/observe/Datum.h"

namespace slicewise::execution {

/// Prints the values of each statement as it runs. The iterations of a linalg
/// op are left out.
class Tracer : public Observer {
public:
  using LineOf = std::function<size_t(mlir::Operation *)>;

  Tracer(LineOf lineOf, Transcript::Printer printer)
      : lineOf(std::move(lineOf)), printer(std::move(printer)) {}

  /// Takes what the program itself prints, so that the two do not share a line.
  void print(std::string_view text);
  /// Prints what is left of the program's output.
  void finish() { printer(std::exchange(unfinished, {})); }
  void reach(std::uint32_t number, const CallState &call) override;
  std::uint32_t steppedLevel(const CallState &) const override {
    return allLevels;
  }

private:
  LineOf lineOf;
  Transcript::Printer printer;
  /// The start of a line that the program has not finished.
  std::string unfinished;
};

} // namespace slicewise::execution
