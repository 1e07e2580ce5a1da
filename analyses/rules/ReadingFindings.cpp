#include "rules/ReadingFindings.h"

#include "text/Nesting.h"

#include "llvm/Support/FormatVariadic.h"

namespace slicewise {

static Report &add(std::deque<Report> &reports, std::string rule,
                   Severity severity, Span span, std::string message) {
  return reports.emplace_back(
      Report{{std::move(rule), severity, std::move(message), span, span}, {}});
}

static void reportOldSyntax(const ParsedUnit &parsed,
                            const std::vector<Edit> &layoutEdits,
                            std::deque<Report> &reports) {
  const Tokens &tokens = parsed.map().syntax().tokens;
  Span first = parsed.upgrades().front().span;
  // An insertion belongs to the token before it.
  size_t token = tokens.indexAt(first.size() ? first.begin : first.begin - 1);
  if (!first.size() && isFirstOnLine(tokens.text(), first.begin))
    token = tokens.indexAt(first.begin);
  Report &report =
      add(reports, "legacy-syntax", Severity::Hint, tokens.span(token),
          "this is written in the syntax of an older MLIR");
  report.finding.statement = {startOfLine(tokens.text(), tokens[token].begin),
                              endOfLine(tokens.text(), tokens[token].begin)};
  std::vector<Edit> edits = layoutEdits;
  llvm::append_range(edits, parsed.upgrades());
  bool isSafe = parsed.upgradesOnlyRespell() && layoutEdits.empty();
  if (parsed.module())
    report.proposals.push_back(
        {.title = std::string("Upgrade to MLIR 22 syntax") +
                  (isSafe ? "" : " (not checked)"),
         .safe = isSafe,
         .edits = withoutNestedEdits(std::move(edits)),
         .writes = llvm::to_vector(parsed.ownedOps())});
}

void reportReading(const ParsedUnit &parsed,
                   const std::vector<Edit> &layoutEdits,
                   std::deque<Report> &reports) {
  for (const Problem &error : parsed.syntaxErrors()) {
    Report &report =
        add(reports, "syntax", Severity::Error, error.span, error.message);
    report.finding.notes = error.notes;
    if (error.isMlirsWording)
      report.finding.mlirMessage = error.message;
    report.finding.mlirDiagnostics = error.mlirDiagnostics;
    for (const Fix &fix : error.fixes)
      report.proposals.push_back(
          {.title = fix.title, .safe = fix.safe, .edits = fix.edits});
  }
  for (const auto &[span, dialect] : parsed.foreignDialects())
    add(reports, "unknown-dialect", Severity::Info, span,
        llvm::formatv(dialect == "transform"
                          ? "some ops of the dialect '{0}' are not upstream's, "
                            "and were not checked"
                          : "the dialect '{0}' is not loaded, so its ops, "
                            "types and attributes were not checked",
                      dialect));
  if (!parsed.upgrades().empty())
    reportOldSyntax(parsed, layoutEdits, reports);
  if (std::optional<Span> bracket = parsed.tooDeep()) {
    size_t start = parsed.unit().owned.front().begin;
    const Tokens &tokens = parsed.map().syntax().tokens;
    add(reports, "not-analyzed", Severity::Warning,
        parsed.unit().owns(bracket->begin) ? *bracket
                                           : tokens.span(tokens.indexAt(start)),
        llvm::formatv("this code was not checked: its brackets nest deeper "
                      "than the limit of {0}",
                      maxNesting));
  } else if (!parsed.module()) {
    const Tokens &tokens = parsed.map().syntax().tokens;
    add(reports, "not-analyzed", Severity::Warning,
        tokens.span(tokens.indexAt(parsed.unit().owned.front().begin)),
        "this code was not checked beyond its first syntax errors");
  }
}

} // namespace slicewise
