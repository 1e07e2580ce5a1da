#pragma once

#include "lsp/OpenFile.h"

namespace slicewise::lsp {

/// A copy of a text from the start of a long-running request. The ranges in the
/// answer refer to it, even if the document has changed since.
class Snapshot {
public:
  Snapshot(std::string_view content, ColumnUnit columns)
      : text(content), lines(text), columns(columns) {}
  Snapshot(const Snapshot &) = delete;
  Snapshot &operator=(const Snapshot &) = delete;

  json::Value rangeOf(Span span) const {
    return json::Object{
        {"start", jsonOf(lines.positionOf(span.begin, columns))},
        {"end", jsonOf(lines.positionOf(span.end, columns))}};
  }
  json::Value notesOf(const std::vector<Note> &notes) const {
    json::Array list;
    for (const Note &note : notes)
      list.push_back(json::Object{{"message", validText(note.message)},
                                  {"range", rangeOf(note.span)}});
    return list;
  }

  const std::string text;

private:
  LineIndex lines;
  ColumnUnit columns;
};

} // namespace slicewise::lsp
