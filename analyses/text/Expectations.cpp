#include "text/Expectations.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace slicewise {

Expectations::Expectations(const IndexedText &source) : lines(source.lines()) {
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
  auto expects = [&](size_t first, size_t last) {
    return std::any_of(byLine.lower_bound(first), byLine.upper_bound(last),
                       [&](const auto &entry) {
                         return finding.mlirMessage.empty() ||
                                entry.second.matches(finding.mlirMessage);
                       });
  };
  return expects(
             lines.lineOf(
                 std::min(finding.statement.begin, finding.span.begin)),
             lines.lineOf(std::max(finding.statement.end, finding.span.end))) ||
         (!finding.mlirMessage.empty() && expects(anyLine, anyLine));
}

} // namespace slicewise
