#include "report/Reports.h"

#include "support/Lines.h"
#include "workers/Limits.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

namespace slicewise::report {

using Colors = llvm::raw_ostream::Colors;

std::string printable(std::string_view text) {
  std::string valid = llvm::json::fixUTF8(text);
  std::string shown;
  for (size_t at = 0; at < valid.size();) {
    llvm::StringRef character =
        llvm::StringRef(valid).substr(at, llvm::getNumBytesForUTF8(valid[at]));
    at += character.size();
    if (character == "\t" || character == "\n")
      shown += ' ';
    else if (llvm::sys::unicode::columnWidthUTF8(character) < 0 ||
             (character == "[" && shown.ends_with("##")))
      shown += "\uFFFD";
    else
      shown += character;
  }
  return shown;
}

namespace {

class TextWriter {
public:
  TextWriter(const CheckedFile &file, llvm::raw_ostream &out)
      : file(file), lines(file.text), out(out) {}

  void writeHeadline(const Finding &finding) {
    writeLine(finding.span, nameOf(finding.severity), colorOf(finding.severity),
              finding.message + " [" + nameOf(finding.rule) + "]");
  }

  void writeDetails(const Finding &finding) {
    writeExcerpt(finding.span, colorOf(finding.severity));
    writeNotes(finding.notes, "note");
    for (const Fix &fix : finding.fixes) {
      paint(fix.safe ? "  fix: " : "  unsafe fix: ", Colors::GREEN);
      out << printable(fix.title) << "\n";
    }
    out << "\n";
  }

  void writeNotes(llvm::ArrayRef<Note> notes, std::string_view label,
                  Colors color = Colors::CYAN) {
    for (const Note &note : notes) {
      writeLine(note.span, label, color, note.message);
      writeExcerpt(note.span, color);
    }
  }

  static Colors colorOf(Severity severity) {
    static constexpr Colors colors[] = {Colors::RED, Colors::MAGENTA,
                                        Colors::BLUE, Colors::GREEN};
    return colors[static_cast<size_t>(severity)];
  }

private:
  void paint(std::string_view text, Colors color) {
    out.changeColor(color, /*Bold=*/true) << text;
    out.resetColor();
  }

  void writeLine(Span span, std::string_view label, Colors color,
                 std::string_view message) {
    Position position = lines.positionOf(span.begin, ColumnUnit::CodePoint);
    // A CI runner takes a line that starts with `::` as a command.
    std::string path = printable(file.path);
    if (llvm::StringRef(path).ltrim().starts_with(":"))
      path.insert(0, "./");
    paint(llvm::formatv("{0}:{1}:{2}: ", path, position.line + 1,
                        position.column + 1)
              .str(),
          Colors::SAVEDCOLOR);
    paint(std::string(label) + ": ", color);
    out << printable(message) << "\n";
  }

  /// Writes the span's line, and underlines the span. Generated IR has lines of
  /// megabytes, so only the text near the span is shown.
  void writeExcerpt(Span span, Colors color) {
    size_t number = lines.lineOf(span.begin);
    Span line = lines.spanOfLine(number);
    span.begin = std::min(span.begin, line.end);
    span.end =
        std::min({span.end, line.end, span.begin + limits::excerptReachBytes});
    Span shown{span.begin -
                   std::min(limits::excerptReachBytes, span.begin - line.begin),
               std::min(line.end, span.end + limits::excerptReachBytes)};
    std::string lead = (shown.begin > line.begin ? "..." : "") +
                       printable(Span{shown.begin, span.begin}.of(file.text));
    std::string marked = printable(span.of(file.text));
    std::string gutter = llvm::formatv("{0,5} | ", number + 1);
    out << gutter << lead << marked
        << printable(Span{span.end, shown.end}.of(file.text))
        << (shown.end < line.end ? "...\n" : "\n");
    out.indent(gutter.size() - 2) << "| ";
    out.indent(llvm::sys::unicode::columnWidthUTF8(lead));
    paint("^" +
              std::string(
                  std::max(llvm::sys::unicode::columnWidthUTF8(marked), 1) - 1,
                  '~'),
          color);
    out << "\n";
  }

  const CheckedFile &file;
  LineIndex lines;
  llvm::raw_ostream &out;
};

} // namespace

void writeTextReport(const CheckedRun &run, llvm::raw_ostream &out) {
  for (const CheckedFile &file : run.files) {
    TextWriter writer(file, out);
    for (const Finding &finding : file.findings) {
      writer.writeHeadline(finding);
      writer.writeDetails(finding);
    }
  }
  for (const auto &[severity, rule, message] : run.remarks) {
    out.changeColor(TextWriter::colorOf(severity), /*Bold=*/true)
        << nameOf(severity) << ": ";
    out.resetColor() << printable(message) << " [" << nameOf(rule) << "]\n\n";
  }
}

void writeTextDiagnostic(const CheckedFile &file, Severity severity,
                         const Note &headline, llvm::ArrayRef<Note> notes,
                         llvm::raw_ostream &out) {
  TextWriter writer(file, out);
  writer.writeNotes(headline, nameOf(severity), TextWriter::colorOf(severity));
  writer.writeNotes(notes, "note");
}

void writeTextNotes(const CheckedFile &file, std::string_view label,
                    llvm::ArrayRef<Note> notes, llvm::raw_ostream &out) {
  if (!notes.empty())
    TextWriter(file, out).writeNotes(notes, label);
}

void writeWrongElements(const WrongElements &wrong, llvm::raw_ostream &out) {
  if (wrong.count > 0)
    out << "  wrong: " << wrong.summary << "\n";
  for (const std::string &line : wrong.picture)
    out << "    " << line << "\n";
}

void writeConciseReport(Files files, llvm::raw_ostream &out) {
  for (const CheckedFile &file : files) {
    TextWriter writer(file, out);
    for (const Finding &finding : file.findings)
      writer.writeHeadline(finding);
  }
}

} // namespace slicewise::report
