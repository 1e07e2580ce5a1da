#include "lit/Announcements.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {

static Span extentOf(const Finding &finding) {
  return {std::min(finding.statement.begin, finding.span.begin),
          std::max(finding.statement.end, finding.span.end)};
}

bool hasExpectation(const LitTest &test, const Finding &finding) {
  return ruleOf(finding.rule).subject != RuleSubject::File &&
         !test.expectations.about(extentOf(finding)).empty();
}

bool isExpectedError(const LitTest &test, const Finding &error) {
  const Expectations &expectations = test.expectations;
  return llvm::any_of(
             expectations.about(extentOf(error), DiagnosticKind::Error),
             [&](const Expectation *expectation) {
               return error.mlirMessage.empty() ||
                      expectation->matches(error.mlirMessage);
             }) ||
         (!error.mlirMessage.empty() &&
          expectations.expectsError(Expectation::anyLine, error.mlirMessage)) ||
         (!error.mlirDiagnostics.empty() &&
          llvm::all_of(error.mlirDiagnostics, [&](const MlirDiagnostic &said) {
            size_t line = said.place == MlirDiagnostic::Place::Text
                              ? test.source.lines().lineOf(said.lead.end)
                              : Expectation::anyLine;
            return said.isNote || expectations.expectsError(line, said.message);
          }));
}

/// In any words, on its statement or at the start of one around it.
static bool isExpectedSomehow(const LitTest &test, const Finding &error) {
  auto hasError = [&](Span span) {
    return !test.expectations.about(span, DiagnosticKind::Error).empty();
  };
  const SyntaxTree &syntax = test.source.tree();
  const Statements &tree = syntax.statements();
  for (size_t node = tree.nodeAt(syntax.tokens.indexAt(error.span.begin));
       node != Statements::none; node = tree[node].parent)
    if (const Statement &statement = tree[node].statement; hasError(
            syntax.tokens.span({statement.tokens.begin, statement.name + 1})))
      return true;
  return hasError(extentOf(error));
}

void dropAnnouncedErrors(std::vector<Finding> &findings, const LitTest &test,
                         llvm::ArrayRef<ChunkDiagnosis> diagnoses,
                         bool hasOtherTool) {
  if (test.expectations.all().empty())
    return;
  const SyntaxTree &syntax = test.source.tree();
  auto chunkOf = [&](const Finding &finding) {
    return syntax.brackets.chunkAt(syntax.tokens.indexAt(finding.span.begin))
        .begin;
  };
  // There, the project's tool has words of its own for an error.
  std::set<size_t> foreignChunks;
  for (const Finding &finding : findings)
    if (finding.rule == RuleId::UnknownDialect)
      foreignChunks.insert(chunkOf(finding));
  // There, MLIR stops at the errors that the test is about.
  std::vector<Span> refusedChunks;
  for (const ChunkDiagnosis &chunk : diagnoses)
    if (std::ranges::count(chunk.diagnostics, DiagnosticKind::Error,
                           &EmittedDiagnostic::kind) > 0 &&
        test.expectations.tally(chunk).passes())
      refusedChunks.push_back(chunk.span);
  std::erase_if(findings, [&](const Finding &finding) {
    if (finding.severity != Severity::Error)
      return false;
    auto refused = llvm::partition_point(refusedChunks, [&](Span chunk) {
      return chunk.end < finding.span.begin;
    });
    return (refused != refusedChunks.end() && refused->touches(finding.span)) ||
           isExpectedError(test, finding) ||
           ((hasOtherTool || foreignChunks.contains(chunkOf(finding))) &&
            isExpectedSomehow(test, finding));
  });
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
    if (edits.empty() || edits.back().span.begin != at)
      edits.push_back({{at, at}, ""});
    edits.back().text +=
        llvm::Twine(indentationAt(text, said->lead.begin))
            .concat(said->isNote ? "// expected-note @" : "// expected-error @")
            .concat(target + " {{" + expectedTextOf(said->message) + "}}")
            .concat(lineEndingAt(text, at))
            .str();
  }
  return edits;
}

} // namespace slicewise
