#pragma once

#include "dap/Messages.h"
#include "support/Lines.h"

namespace slicewise::dap {

/// How the client counts lines and columns, and names files.
struct Conventions {
  bool linesStartAt1 = true;
  bool columnsStartAt1 = true;
  bool usesUris = false;
};

/// The text that is being debugged, as the client knows it.
class Source {
public:
  /// The client asks for the text of a generated source, since no file has it.
  static constexpr int64_t generatedReference = 1;

  Source(std::string name, std::string content, bool isGenerated,
         Conventions conventions);
  Source(const Source &) = delete;
  Source &operator=(const Source &) = delete;

  /// Whether this is the protocol's Source of the text.
  bool is(const json::Object &source) const;
  json::Object describe() const;
  /// Adds the line and the column of the span's start.
  void addPosition(Span span, json::Object &object) const;
  /// Gives the line from the column on, or nothing if there is no such line.
  std::optional<Span> restOfLine(int64_t line,
                                 std::optional<int64_t> column) const;
  size_t lineNumberOf(Span span) const { return lines.lineOf(span.begin) + 1; }

  const std::string text;

private:
  /// A path, or the URI of a text that only the client has.
  std::string name;
  bool isGenerated;
  Conventions conventions;
  LineIndex lines;
};

} // namespace slicewise::dap
