#include "lint/Preview.h"

#include "diagnostics/Encoding.h"
#include "document/Document.h"
#include "lint/Files.h"
#include "reading/Bytecode.h"
#include "report/Json.h"
#include "report/Reports.h"
#include "support/Plural.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace slicewise {

static void writeStep(const Step &step, const std::string &path,
                      const LineIndex &lines) {
  static constexpr std::string_view remarks[] = {
      "", " (the meaning could not be compared)", "; not taken",
      "; not taken, since it cannot be written into the text"};
  Position position = lines.positionOf(step.span.begin, ColumnUnit::CodePoint);
  std::string heading = llvm::formatv(
      "{0}:{1}:{2}: {3}: {4}{5}", path, position.line + 1, position.column + 1,
      step.outcome == Step::Outcome::Hazard ? "hazard" : step.pattern,
      step.summary.empty() ? "rewrite" : step.summary,
      step.inputCount > 0
          ? " (not proved, but it agrees on " +
                countOf(step.inputCount, "input") + ")"
          : std::string(remarks[static_cast<size_t>(step.outcome)]));
  llvm::outs() << printable(heading) << "\n";
  for (llvm::StringRef line : llvm::split(step.diff, '\n'))
    llvm::outs() << printable(line) << "\n";
  llvm::outs().flush();
}

static void writeStepsAsJson(const PreviewResult &preview,
                             const std::string &path, const std::string &text,
                             const LineIndex &lines) {
  Json steps = Json::array();
  for (const Step &step : preview.steps)
    steps.push_back({{"pattern", step.pattern},
                     {"summary", step.summary},
                     {"outcome", nameOf(step.outcome)},
                     {"range", rangeOf(step.span, lines)},
                     {"diff", step.diff},
                     {"inputs", step.inputCount}});
  writeJson({{"version", 1},
             {"file", path},
             {"steps", std::move(steps)},
             {"text", applyEdits(text, preview.edits)}},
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
  PreviewResult preview;
  size_t errors = 0;
  size_t shown = 0;
  std::function<void(const Step &)> show;
  if (options.format != PreviewOptions::Format::Json)
    show = [&](const Step &step) {
      writeStep(step, path, lines);
      ++shown;
    };
  document.preview(
      hasLine ? lines.spanOfLine(line - 1) : Span{0, text->size()},
      [&](Outcome<PreviewResult> result) {
        if (result)
          preview = std::move(*result);
      },
      show);
  document.analyze(Depth::Errors,
                   [&](const Outcome<std::vector<Finding>> &findings) {
                     if (findings)
                       errors = std::ranges::count(*findings, Severity::Error,
                                                   &Finding::severity);
                   });
  engine.waitUntilIdle();
  if (!engine.startFailure().empty()) {
    printError(llvm::createStringError(engine.startFailure()));
    return ExitFailure;
  }

  if (options.format == PreviewOptions::Format::Json)
    writeStepsAsJson(preview, path, *text, lines);
  else
    llvm::errs() << (shown == 0 ? "Nothing to canonicalize"
                                : countOf(shown, "step"))
                 << ".\n";
  if (errors > 0)
    llvm::errs() << "The file has " << countOf(errors, "error")
                 << ", and an op with an error is not canonicalized.\n";
  writeConciseReport({{path, *text, preview.findings}}, llvm::errs());
  return preview.findings.empty() ? ExitClean : ExitFindings;
}

} // namespace slicewise
