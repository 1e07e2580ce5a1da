#pragma once

#include "diagnostics/Rule.h"
#include "support/Edit.h"

namespace slicewise {

struct Note {
  std::string message;
  Span span;
  /// If not zero, `span` is in the header of a callee, and the note belongs at
  /// this one of the statements that its summary speaks of, counted from 1.
  size_t calleeSite = 0;
};

struct Fix {
  std::string title;
  /// Whether the program computes the same afterwards.
  bool safe = false;
  /// Sorted, and not overlapping. Empty until they are asked for.
  std::vector<Edit> edits;
  /// What a rewrite does, in the same words whichever rule offers it.
  std::string effect;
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

/// Where in a log a finding is.
struct DumpLabel {
  /// Dumps count from 1, and 0 is none.
  size_t number = 0;
  /// Of the last one that had this function.
  size_t previousNumber = 0;
  std::string title;
  /// The pass that produced the text, if that is known.
  std::string pass;
  std::string function;
  /// For `Repeats`.
  size_t lasting = 0;
};

struct Finding {
  RuleId rule{};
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
  /// An error that another version of MLIR need not have, unlike an undefined
  /// name, an open bracket or a proven fault.
  bool dependsOnVersion = false;
  DumpLabel dump;

  bool isFault() const { return severity <= Severity::Warning; }
};

/// All but those of its fixes.
void moveSpans(Finding &finding, llvm::function_ref<Span(Span)> move);

} // namespace slicewise
