#include "lint/Preview.h"

#include "engine/Document.h"
#include "lint/Files.h"
#include "lint/Json.h"
#include "lint/Reports.h"
#include "reading/Bytecode.h"
#include "text/Encoding.h"
#include "text/Plural.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace slicewise {

static void writeSteps(const std::vector<Step> &steps, const std::string &path,
                       const LineIndex &lines) {
  static constexpr std::string_view remarks[] = {
      "", " (the meaning could not be compared)", "; not taken",
      "; not taken, since it cannot be written into the text"};
  for (const Step &step : steps) {
    Position position =
        lines.positionOf(step.span.begin, ColumnUnit::CodePoint);
    llvm::outs() << printable(
                        llvm::formatv(
                            "{0}:{1}:{2}: {3}: {4}{5}", path, position.line + 1,
                            position.column + 1,
                            step.outcome == Step::Outcome::Hazard
                                ? "hazard"
                                : step.pattern,
                            step.summary.empty() ? "rewrite" : step.summary,
                            remarks[static_cast<size_t>(step.outcome)])
                            .str())
                 << "\n";
    for (llvm::StringRef line : llvm::split(step.diff, '\n'))
      llvm::outs() << printable(line) << "\n";
  }
  llvm::outs().flush();
  llvm::errs() << (steps.empty() ? "Nothing to canonicalize"
                                 : countOf(steps.size(), "step"))
               << ".\n";
}

static void writeStepsAsJson(const Response &response, const std::string &path,
                             const std::string &text, const LineIndex &lines) {
  Json steps = Json::array();
  for (const Step &step : response.steps)
    steps.push_back({{"pattern", step.pattern},
                     {"summary", step.summary},
                     {"outcome", nameOf(step.outcome)},
                     {"range", rangeOf(step.span, lines)},
                     {"diff", step.diff}});
  writeJson({{"version", 1},
             {"file", path},
             {"steps", std::move(steps)},
             {"text", applyEdits(text, response.edits)}},
            llvm::outs());
}

static llvm::Expected<std::string> readText(const std::string &path) {
  llvm::Expected<std::string> text = readFile(path);
  if (!text)
    return text;
  if (isBytecode(*text))
    return llvm::createStringError("cannot preview " + path +
                                   ": it is bytecode, and has no text to edit");
  if (std::optional<Finding> stray = checkEncoding(*text);
      stray && stray->isFault())
    return llvm::createStringError("cannot preview " + path +
                                   ": it is not UTF-8");
  return text->substr(text->starts_with(byteOrderMark) ? byteOrderMark.size()
                                                       : 0);
}

ExitStatus runPreview(const PreviewOptions &options, Engine &engine) {
  std::string path = options.place;
  size_t line = 0;
  auto [before, after] = llvm::StringRef(options.place).rsplit(':');
  bool hasLine =
      !llvm::sys::fs::exists(path) && llvm::to_integer(after, line, 10);
  if (hasLine)
    path = before;
  llvm::Expected<std::string> text = readText(path);
  if (!text) {
    printError(text.takeError());
    return ExitFailure;
  }
  LineIndex lines(*text);
  if (hasLine && (line == 0 || line > lines.lineCount())) {
    printError(llvm::createStringError(path + " has no line " + after.str()));
    return ExitFailure;
  }

  Document document(engine, {defaultRules()});
  document.setText(*text);
  Response response;
  size_t errors = 0;
  document.preview(hasLine ? lines.spanOfLine(line - 1) : Span{0, text->size()},
                   [&](std::optional<Response> result) {
                     response = std::move(result).value_or(Response());
                   });
  document.analyze(
      Depth::Errors, [&](const std::optional<std::vector<Finding>> &findings) {
        errors = llvm::count_if(findings.value_or(std::vector<Finding>()),
                                [](const Finding &finding) {
                                  return finding.severity == Severity::Error;
                                });
      });
  engine.waitUntilIdle();
  if (!engine.startFailure().empty()) {
    printError(llvm::createStringError(engine.startFailure()));
    return ExitFailure;
  }

  if (options.format == PreviewOptions::Format::Json)
    writeStepsAsJson(response, path, *text, lines);
  else
    writeSteps(response.steps, path, lines);
  if (errors > 0)
    llvm::errs() << "The file has " << countOf(errors, "error")
                 << ", and an op with an error is not canonicalized.\n";
  writeConciseReport({{path, *text, response.findings}}, llvm::errs());
  return response.findings.empty() ? ExitClean : ExitFindings;
}

} // namespace slicewise
