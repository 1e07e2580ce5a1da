#include "text/Lines.h"

#include <algorithm>

namespace slicewise {

static constexpr size_t npos = std::string_view::npos;

static bool continuesCodePoint(char byte) { return (byte & 0xC0) == 0x80; }

static size_t columnsOf(char byte, ColumnUnit unit) {
  if (unit == ColumnUnit::Byte)
    return 1;
  if (continuesCodePoint(byte))
    return 0;
  bool needsSurrogates = static_cast<unsigned char>(byte) >= 0xF0;
  return unit == ColumnUnit::Utf16 && needsSurrogates ? 2 : 1;
}

size_t LineIndex::lineOf(size_t offset) const {
  return std::ranges::lower_bound(breaks.offsets(), offset) -
         breaks.offsets().begin();
}

Span LineIndex::spanOfLine(size_t line) const {
  return {startOf(line), endOfLine(text, startOf(line))};
}

Position LineIndex::positionOf(size_t offset, ColumnUnit unit) const {
  Position position{lineOf(offset), 0};
  for (char byte : Span{startOf(position.line), offset}.of(text))
    position.column += columnsOf(byte, unit);
  return position;
}

size_t LineIndex::offsetOf(Position position, ColumnUnit unit) const {
  if (position.line >= lineCount())
    return text.size();
  auto [offset, end] = spanOfLine(position.line);
  for (size_t column = 0; offset < end && (column < position.column ||
                                           continuesCodePoint(text[offset]));
       ++offset)
    column += columnsOf(text[offset], unit);
  return offset;
}

size_t startOfLine(std::string_view text, size_t offset) {
  return text.substr(0, offset).rfind('\n') + 1;
}

size_t endOfLine(std::string_view text, size_t offset) {
  size_t end = std::min(text.find('\n', offset), text.size());
  return end > offset && text[end - 1] == '\r' ? end - 1 : end;
}

size_t startOfNextLine(std::string_view text, size_t offset) {
  size_t end = text.find('\n', offset);
  return end == npos ? text.size() : end + 1;
}

std::string_view indentationAt(std::string_view text, size_t offset) {
  std::string_view line = text.substr(startOfLine(text, offset));
  return line.substr(0, line.find_first_not_of(" \t"));
}

std::string_view lineEndingAt(std::string_view text, size_t offset) {
  size_t end = text.find('\n', offset);
  if (end == npos)
    end = text.rfind('\n');
  return end != npos && end > 0 && text[end - 1] == '\r' ? "\r\n" : "\n";
}

bool isFirstOnLine(std::string_view text, size_t offset) {
  size_t before = text.substr(0, offset).find_last_not_of(" \t");
  return before == npos || text[before] == '\n';
}

bool isLastOnLine(std::string_view text, size_t offset) {
  size_t after = text.find_first_not_of(" \t\r", offset);
  return after == npos || text[after] == '\n' || text.substr(after, 2) == "//";
}

} // namespace slicewise
