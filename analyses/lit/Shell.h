#pragma once

#include "support/Span.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace slicewise {

/// One program of a RUN line.
struct ShellCommand {
  struct Word {
    /// Without quotes and escapes.
    std::string text;
    Span span;
  };

  /// From the program on, without `not`, `env` and assignments.
  llvm::ArrayRef<Word> invocation() const;
  /// Without its folder.
  llvm::StringRef program() const;
  bool isNegated() const;
  /// Whether an argument or its standard input is the test itself.
  bool readsTest() const;

  /// Without redirections.
  std::vector<Word> words;
  /// What follows `<`.
  std::string input;
  bool feedsPipe = false;
};

std::vector<ShellCommand> commandsIn(std::string_view line);

/// The quote that is open at the offset of a line, or 0.
char quoteOpenAt(std::string_view line, size_t offset);

inline bool namesTest(llvm::StringRef word) {
  return word == "%s" || word == "%/s";
}

/// A word as LLVM's command line library takes it: with one dash or two.
struct Flag {
  explicit Flag(llvm::StringRef word);

  /// Whether a switch such as `--verbose=false` is on.
  bool isOn() const;

  /// Empty if the word is no flag.
  llvm::StringRef name;
  std::optional<llvm::StringRef> value;
};

} // namespace slicewise
