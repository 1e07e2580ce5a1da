#include "commands/blame/Reproducer.h"

#include "commands/reduce/Reduce.h"
#include "document/Replays.h"
#include "os/Process.h"
#include "report/ProgressLine.h"
#include "report/Reports.h"
#include "text/reduce/Reducer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace slicewise::commands {

using namespace api;
using namespace document;
using namespace os;
using namespace report;
using namespace text;
using namespace workers;

/// Returns a FileCheck pattern that matches the line whatever its values are
/// called.
static std::string patternOf(std::string_view line) {
  Tokens tokens(line);
  std::vector<Edit> edits;
  for (size_t token = 0; token < tokens.size(); ++token) {
    if (tokens.is(token, TokenKind::Value))
      edits.push_back({tokens.span(token), "%{{[^ ]+}}"});
    else if (tokens.isOneOf(token, "[{") &&
             tokens[token + 1].punctuation == tokens[token].punctuation)
      edits.push_back({tokens.span(token),
                       "{{\\" + std::string(tokens.spelling(token)) + "}}"});
  }
  return llvm::StringRef(applyEdits(line, edits)).trim().str();
}

/// Returns CHECK lines that the wrong output fails, and that the unchanged
/// input would pass.
static std::string checksFor(const FunctionVerdict &verdict) {
  std::set<std::string> sides[2];
  for (llvm::StringRef line : llvm::split(verdict.givenText, '\n'))
    sides[0].insert(patternOf(line));
  for (const DiffLine &line : verdict.diff)
    if (line.mark != '-')
      sides[1].insert(patternOf(line.text));
  // A kernel may come before the function that launches it.
  std::string checks =
      llvm::StringRef(verdict.givenText).contains("gpu.module")
          ? "// CHECK: module\n"
          : "// CHECK-LABEL: @" + printable(verdict.name) + "(\n";
  // Where the output is invalid, the tool itself fails.
  if (verdict.fault == FunctionVerdict::Fault::Error)
    return checks;
  for (bool mayBeConstant : {false, true})
    for (auto [mark, other, directive] :
         {std::tuple('+', 0, "CHECK-NOT"), std::tuple('-', 1, "CHECK")})
      for (const DiffLine &line : verdict.diff)
        if (std::string pattern = patternOf(line.text);
            line.mark == mark && !line.text.ends_with("...") &&
            (mayBeConstant || pattern.find(".constant") == std::string::npos) &&
            !sides[other].contains(pattern))
          return checks + "// " + directive + ": " + printable(pattern) + "\n";
  return checks;
}

namespace {

class Reproduction {
public:
  Reproduction(const FunctionVerdict &wanted, const ToolCall &toolCall,
               const BlameSettings &settings, Engine &engine)
      : wanted(wanted), toolCall(toolCall), engine(engine),
        pass(wanted, toolCall, settings, engine) {}

  llvm::Expected<std::string> run() {
    std::string text;
    auto startFrom = [&](const std::string &dump) {
      text = bodyOf(dump);
      return pass.findFlags(text, [&] { return reproduces(text); });
    };
    // From the text before the guilty rewrite, the pass may take another way.
    if (!wanted.rewrite ||
        llvm::errorToBool(startFrom(wanted.rewrite->textBefore)))
      if (llvm::Error error = startFrom(wanted.givenText))
        return llvm::createStringError("no reproducer: " +
                                       llvm::toString(std::move(error)));
    ProgressLine progress;
    size_t size = text.size();
    auto find = [&](llvm::ArrayRef<std::string> candidates) {
      progress.show(1 - static_cast<double>(candidates[0].size()) /
                            static_cast<double>(size),
                    "reducing");
      return reproduces(candidates[0]) ? std::optional<size_t>(0)
                                       : std::nullopt;
    };
    text = reduce(text, {.findInteresting = find,
                         .typesOf =
                             [&](const std::string &each) {
                               return valueTypesOf(each, engine);
                             },
                         .isInterrupted = isInterrupted});
    return asTest(text);
  }

private:
  bool reproduces(const std::string &text) {
    std::optional<FunctionVerdict> verdict = pass.reproduce(text);
    if (verdict)
      latest = std::move(*verdict);
    return verdict.has_value();
  }

  std::string asTest(const std::string &text) const {
    std::string test =
        "// RUN: " +
        quotedForShell(llvm::sys::path::filename(toolCall.command[0])) + " %s";
    for (const std::string &flag : pass.flags())
      test += " " + printable(quotedForShell(flag));
    test += " --mlir-print-local-scope | FileCheck %s\n\n// " +
            printable(wanted.pass + " breaks @" + latest.name + ": " +
                      latest.message) +
            "\n";
    if (!latest.input.arguments.empty())
      test += "// To see it: " +
              printable(replayCommand(latest.input, "FILE",
                                      pass.settings.runs.budget)) +
              "\n";
    return test + "\n" + checksFor(latest) + text;
  }

  const FunctionVerdict &wanted;
  const ToolCall &toolCall;
  Engine &engine;
  IsolatedPass pass;
  /// The verdict on the last candidate that reproduced the fault.
  FunctionVerdict latest;
};

} // namespace

llvm::Expected<std::string> makeReproducer(const FunctionVerdict &verdict,
                                           const ToolCall &toolCall,
                                           const BlameSettings &settings,
                                           Engine &engine) {
  catchInterruptions();
  return Reproduction(verdict, toolCall, settings, engine).run();
}

} // namespace slicewise::commands
