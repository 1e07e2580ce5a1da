#pragma once

#include "text/Edit.h"

#include <array>
#include <cstdint>

namespace slicewise {

/// From the most to the least severe.
enum class Severity : std::uint8_t { Error, Warning, Info, Hint };

inline constexpr std::array<std::string_view, 4> severityNames = {
    "error", "warning", "info", "hint"};

inline std::string_view nameOf(Severity severity) {
  return severityNames[static_cast<size_t>(severity)];
}

struct Note {
  std::string message;
  Span span;
};

struct Fix {
  std::string title;
  /// Whether the program computes the same afterwards.
  bool safe = false;
  /// Sorted, and not overlapping.
  std::vector<Edit> edits;
};

/// An error or a note, as and where mlir-opt gives it.
struct MlirDiagnostic {
  /// A `loc(...)` moves it.
  enum class Place : std::uint8_t { Text, Unknown, OtherFile };

  bool isNote = false;
  std::string message;
  Place place = Place::Text;
  /// From the start of the statement to the place. Without a place in the text,
  /// the op's name.
  Span lead;
};

struct Finding {
  std::string rule;
  Severity severity = Severity::Error;
  std::string message;
  /// What to underline.
  Span span;
  /// The statement around `span`, without its regions. An editor offers the
  /// fixes anywhere in it.
  Span statement;
  std::vector<Note> notes;
  std::vector<Fix> fixes;
  /// What MLIR itself says of an error, where that is known.
  std::string mlirMessage;
  /// All that a test has to expect of this error.
  std::vector<MlirDiagnostic> mlirDiagnostics;
  /// An error about what may lie outside its unit, such as a symbol. It is not
  /// reported before the whole chunk has shown it too.
  bool needsConfirmation = false;

  bool isFault() const { return severity <= Severity::Warning; }
};

} // namespace slicewise
