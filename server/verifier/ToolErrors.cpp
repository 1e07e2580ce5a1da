#include "verifier/ToolErrors.h"

#include "syntax/StatementStarts.h"
#include "syntax/SyntaxTree.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

namespace slicewise {
namespace {

using llvm::StringRef;
using Place = MlirDiagnostic::Place;

struct PrintedDiagnostic {
  /// "file:3:4"
  StringRef location;
  StringRef kind;
  StringRef message;
};

std::optional<PrintedDiagnostic> parseLine(StringRef line) {
  static const llvm::Regex heading(":[0-9]+: (error|note|warning|remark): ");
  llvm::SmallVector<StringRef, 2> parts;
  if (!heading.match(line, &parts))
    return std::nullopt;
  return PrintedDiagnostic{
      line.take_front(parts[1].data() - line.data() - 2), parts[1],
      line.drop_front(parts[0].end() - line.data()).trim()};
}

class Reader {
public:
  Reader(const std::string &path, const SourceText &source)
      : path(path), text(source.text()), syntax(source.tree()),
        lines(source.lines()) {}

  void add(const PrintedDiagnostic &said) {
    if (said.kind == "error") {
      addError(said);
    } else if (said.kind != "note") {
      isAtError = false;
    } else if (isAtError && !said.message.starts_with("see current op")) {
      MlirDiagnostic note = describe(said);
      if (note.place == Place::Text)
        errors.back().notes.push_back({note.message, tokenAt(note.lead.end)});
      errors.back().mlirDiagnostics.push_back(std::move(note));
    }
  }

  std::vector<Finding> errors;

private:
  /// Nothing for a place in another file.
  std::optional<size_t> offsetOf(StringRef location) const {
    auto takeNumber = [&](size_t &number) {
      StringRef digits;
      std::tie(location, digits) = location.rsplit(':');
      return llvm::to_integer(digits, number, 10);
    };
    size_t line = 0, column = 0, chunkLine = 1;
    // Older tools count the lines of each chunk by themselves.
    if (!takeNumber(column) || !takeNumber(line) ||
        (location.consume_front("within split at ") &&
         !(location.consume_back(" offset ") && takeNumber(chunkLine))) ||
        (location != path && !llvm::sys::fs::equivalent(location, path)))
      return std::nullopt;
    return lines.offsetOf({std::max<size_t>(line + chunkLine, 2) - 2,
                           std::max<size_t>(column, 1) - 1},
                          ColumnUnit::Byte);
  }

  /// Of an op whose `loc` is that place.
  size_t findLocation(StringRef location) const {
    auto [rest, column] = location.rsplit(':');
    auto [file, line] = rest.rsplit(':');
    size_t offset =
        text.find(("\"" + file + "\":" + line + ":" + column + ")").str());
    return offset == std::string_view::npos ? syntax.tokens[0].begin : offset;
  }

  MlirDiagnostic describe(const PrintedDiagnostic &said) const {
    std::optional<size_t> offset = offsetOf(said.location);
    return {
        said.kind == "note", said.message.str(),
        offset                                   ? Place::Text
        : said.location.starts_with("<unknown>") ? Place::Unknown
                                                 : Place::OtherFile,
        leadTo(syntax.tokens, offset ? *offset : findLocation(said.location))};
  }

  /// MLIR points behind a token to say that something should follow it.
  Span tokenAt(size_t offset) const {
    const Tokens &tokens = syntax.tokens;
    size_t token = tokens.indexAt(offset);
    if (token > 0 && tokens[token - 1].end == offset &&
        !tokens.span(token).contains(offset))
      --token;
    return tokens.span(token).touches({offset, offset}) ? tokens.span(token)
                                                        : Span{offset, offset};
  }

  /// Without its regions.
  Span statementAround(Span span) const {
    const Statements &tree = syntax.statements();
    size_t node = tree.nodeAt(syntax.tokens.indexAt(span.begin));
    if (node == Statements::none)
      return span;
    TokenRange head = tree[node].statement.tokens;
    if (!tree[node].regions.empty())
      head.end = tree[node].regions.front() + 1;
    Span statement = syntax.tokens.span(head);
    return statement.contains(span) ? statement : span;
  }

  void addError(const PrintedDiagnostic &said) {
    // MLIR 22's tools list unmet expectations even if not asked to verify them.
    std::optional<size_t> offset = offsetOf(said.location);
    isAtError = !offset || !text.substr(*offset).starts_with("expected-");
    if (!isAtError)
      return;
    MlirDiagnostic error = describe(said);
    Span span = tokenAt(error.lead.end);
    bool isOfVerifier = said.message.contains("' op ");
    errors.push_back(
        {.rule = isOfVerifier ? RuleId::InvalidOp : RuleId::Syntax,
         .message = error.place == Place::OtherFile
                        ? (said.message + " (at " + said.location + ")").str()
                        : error.message,
         .span = span,
         .statement = statementAround(span),
         .mlirMessage = error.message,
         .mlirDiagnostics = {error}});
  }

  const std::string &path;
  std::string_view text;
  const SyntaxTree &syntax;
  const LineIndex &lines;
  bool isAtError = false;
};

} // namespace

std::vector<Finding> readToolErrors(std::string_view printed,
                                    const std::string &path,
                                    const SourceText &source) {
  Reader reader(path, source);
  for (StringRef rest = printed; !rest.empty();) {
    StringRef line;
    std::tie(line, rest) = rest.split('\n');
    // A line with a caret under it is the file's own, whatever it looks like.
    if (rest.split('\n').first.trim(" \t\r~") == "^")
      continue;
    constexpr size_t longestMessage = 2000;
    if (std::optional<PrintedDiagnostic> said =
            parseLine(line.take_front(path.size() + longestMessage)))
      reader.add(*said);
  }
  return std::move(reader.errors);
}

} // namespace slicewise
