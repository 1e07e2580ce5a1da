#pragma once

#include "support/Splice.h"

#include <cstdint>
#include <map>
#include <vector>

namespace slicewise {

inline constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

/// A line ends with "\n", "\r\n" or a lone "\r", as in LSP and for MLIR's
/// comments.
constexpr bool isLineBreak(char c) { return c == '\n' || c == '\r'; }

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
  explicit LineIndex(std::string_view text) { update(text, {{}, text.size()}); }
  void update(std::string_view newText, Splice change);

  Position positionOf(size_t offset, ColumnUnit unit) const;
  /// A position past the end of its line, or of the text, means that end.
  size_t offsetOf(Position position, ColumnUnit unit) const;
  size_t lineOf(size_t offset) const;
  /// Without the line's end.
  Span spanOfLine(size_t line) const;
  size_t lineCount() const { return breaks.size() + 1; }

private:
  size_t startOf(size_t line) const {
    return line == 0 ? 0 : breaks[line - 1] + 1;
  }

  std::string_view text;
  /// The last byte of each line end.
  std::vector<size_t> breaks;
  /// For each long line that was asked about: the columns before its blocks.
  mutable std::map<std::pair<size_t, ColumnUnit>, std::vector<size_t>>
      columnsOfBlocks;
};

size_t startOfLine(std::string_view text, size_t offset);
/// The offset of the line's end, or of the text's.
size_t endOfLine(std::string_view text, size_t offset);
size_t startOfNextLine(std::string_view text, size_t offset);
std::string_view indentationAt(std::string_view text, size_t offset);
/// The line end that the text has near `offset`.
std::string_view lineEndingAt(std::string_view text, size_t offset);
/// Whether only blanks precede `offset` on its line.
bool isFirstOnLine(std::string_view text, size_t offset);
/// Whether only blanks and a comment follow `offset` on its line.
bool isLastOnLine(std::string_view text, size_t offset);

} // namespace slicewise
