#include "lit/Expectations.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace slicewise {

Expectations::Expectations(const SourceText &source) : lines(source.lines()) {
  std::string_view text = source.text();
  static const llvm::Regex syntax(
      R"(^expected-error(-re)? *(@ *([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\})");
  for (size_t at : source.expectationMarks()) {
    llvm::SmallVector<llvm::StringRef, 5> parts;
    if (!syntax.match(Span{at, endOfLine(text, at)}.of(text), &parts))
      continue;

    auto isExpectation = [&](size_t line) {
      return line < lines.lineCount() &&
             llvm::StringRef(lines.spanOfLine(line).of(text))
                 .contains("expected-");
    };
    size_t line = lines.lineOf(at);
    llvm::StringRef place = parts[3];
    if (int distance = 0; llvm::to_integer(place.ltrim('+'), distance, 10))
      line += distance;
    else if (place == "unknown")
      line = anyLine;
    else if (!place.empty())
      while (isExpectation(line))
        line += place == "below" ? 1 : -1;
    byLine.emplace(line, Expectation{parts[4], !parts[1].empty()});
  }
}

bool Expectations::Expectation::matches(std::string_view message) const {
  if (!hasRegexes)
    return message.find(text) != std::string_view::npos;
  std::string pattern;
  for (llvm::StringRef rest = text; !rest.empty();) {
    auto [literal, afterOpening] = rest.split("{{");
    auto [regex, afterClosing] = afterOpening.split("}}");
    pattern += llvm::Regex::escape(literal) +
               (regex.empty() ? "" : "(" + regex.str() + ")");
    rest = afterClosing;
  }
  return pattern.empty() || llvm::Regex(pattern).match(message);
}

bool Expectations::announce(const Finding &finding) const {
  if (byLine.empty() || finding.severity != Severity::Error)
    return false;
  auto expects = [&](size_t first, size_t last, std::string_view message) {
    return std::any_of(byLine.lower_bound(first), byLine.upper_bound(last),
                       [&](const auto &entry) {
                         return message.empty() ||
                                entry.second.matches(message);
                       });
  };
  return expects(
             lines.lineOf(
                 std::min(finding.statement.begin, finding.span.begin)),
             lines.lineOf(std::max(finding.statement.end, finding.span.end)),
             finding.mlirMessage) ||
         (!finding.mlirMessage.empty() &&
          expects(anyLine, anyLine, finding.mlirMessage)) ||
         (!finding.mlirDiagnostics.empty() &&
          llvm::all_of(finding.mlirDiagnostics, [&](const auto &said) {
            size_t line = said.place == MlirDiagnostic::Place::Text
                              ? lines.lineOf(said.lead.end)
                              : anyLine;
            return said.isNote || expects(line, line, said.message);
          }));
}

static bool hasExpectation(std::string_view text, size_t lineStart) {
  return llvm::StringRef(Span{lineStart, endOfLine(text, lineStart)}.of(text))
      .contains("expected-");
}

/// Before the statement, since a type's body may not hold a comment; and before
/// the expectations there, which may count lines.
static size_t placeOfComment(std::string_view text, size_t statement) {
  size_t place = startOfLine(text, statement);
  while (place > 0) {
    size_t above = startOfLine(text, place - 1);
    if (!isLastOnLine(text, above) || !hasExpectation(text, above))
      break;
    place = above;
  }
  return place;
}

std::vector<Edit> editsToExpect(const Finding &finding, std::string_view text) {
  using Place = MlirDiagnostic::Place;
  std::multimap<size_t, const MlirDiagnostic *> comments;
  for (const MlirDiagnostic &said : finding.mlirDiagnostics) {
    if (said.place == Place::OtherFile)
      return {};
    comments.emplace(placeOfComment(text, said.lead.begin), &said);
  }
  std::vector<Edit> edits;
  for (auto comment = comments.begin(); comment != comments.end(); ++comment) {
    auto [at, said] = *comment;
    size_t line = startOfLine(text, said->lead.end);
    std::string target = "below";
    if (said->place == Place::Unknown) {
      target = "unknown";
    } else if (line != startOfLine(text, said->lead.begin) ||
               hasExpectation(text, line)) {
      target = "+" + std::to_string(
                         LineIndex(Span{at, line}.of(text)).lineCount() - 1 +
                         std::distance(comment, comments.upper_bound(line)));
    }
    // A part of the message is enough, and braces in it need no care.
    llvm::StringRef message =
        llvm::StringRef(said->message).ltrim().take_until(isLineBreak).rtrim();
    if (edits.empty() || edits.back().span.begin != at)
      edits.push_back({{at, at}, ""});
    edits.back().text +=
        llvm::Twine(indentationAt(text, said->lead.begin))
            .concat(said->isNote ? "// expected-note @" : "// expected-error @")
            .concat(target + " {{" + message.str() + "}}")
            .concat(lineEndingAt(text, at))
            .str();
  }
  return edits;
}

} // namespace slicewise
