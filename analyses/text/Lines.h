#pragma once

#include "text/Occurrences.h"

#include <cstdint>

namespace slicewise {

inline constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

/// What a column counts.
enum class ColumnUnit : std::uint8_t { Byte, Utf16, CodePoint };

/// Both count from 0.
struct Position {
  size_t line = 0;
  size_t column = 0;

  bool operator==(const Position &) const = default;
};

/// Converts between offsets and positions. The text must outlive the index.
class LineIndex {
public:
  explicit LineIndex(std::string_view text) : text(text), breaks("\n", text) {}
  void update(std::string_view newText, Splice change) {
    text = newText;
    breaks.update(text, change);
  }

  Position positionOf(size_t offset, ColumnUnit unit) const;
  /// A position past the end of its line, or of the text, means that end.
  size_t offsetOf(Position position, ColumnUnit unit) const;
  size_t lineOf(size_t offset) const;
  /// Without the line's end.
  Span spanOfLine(size_t line) const;
  size_t lineCount() const { return breaks.offsets().size() + 1; }

private:
  size_t startOf(size_t line) const {
    return line == 0 ? 0 : breaks.offsets()[line - 1] + 1;
  }

  std::string_view text;
  Occurrences breaks;
};

size_t startOfLine(std::string_view text, size_t offset);
/// The offset of the "\n" or "\r\n" that ends the line, or of the text's end.
size_t endOfLine(std::string_view text, size_t offset);
size_t startOfNextLine(std::string_view text, size_t offset);
std::string_view indentationAt(std::string_view text, size_t offset);
/// "\r\n" or "\n", as the text has it near `offset`.
std::string_view lineEndingAt(std::string_view text, size_t offset);
/// Whether only blanks precede `offset` on its line.
bool isFirstOnLine(std::string_view text, size_t offset);
/// Whether only blanks and a comment follow `offset` on its line.
bool isLastOnLine(std::string_view text, size_t offset);

} // namespace slicewise
