#include "commands/blame/Reproducer.h"

#include "commands/blame/PassOptions.h"
#include "commands/blame/Tool.h"
#include "commands/reduce/Reduce.h"
#include "document/Replays.h"
#include "os/Process.h"
#include "report/ProgressLine.h"
#include "report/Reports.h"
#include "support/Lines.h"
#include "support/Plural.h"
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

static bool hasGpuModule(llvm::StringRef text) {
  return text.contains("gpu.module");
}

/// Returns the pipelines that run a pass on each kind of op that the text has.
static std::vector<std::string> nestingsOf(const std::string &pass,
                                           llvm::StringRef text) {
  std::vector<std::string> nestings{pass, "func.func(" + pass + ")"};
  if (text.contains("llvm.func"))
    nestings.push_back("llvm.func(" + pass + ")");
  if (!hasGpuModule(text))
    return nestings;
  for (const std::string &inner : std::vector(nestings))
    nestings.push_back("gpu.module(" + inner + ")");
  nestings.push_back("gpu.module(gpu.func(" + pass + "))");
  return nestings;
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
      hasGpuModule(verdict.givenText)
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
               const RunSettings &runs, Engine &engine)
      : wanted(wanted), toolCall(toolCall),
        settings{{.seed = runs.seed,
                  .budget = runs.budget,
                  .floats = runs.floats,
                  .allowsAliases = runs.allowsAliases,
                  .backend = runs.backend},
                 true,
                 true},
        engine(engine) {
    for (llvm::StringRef word : llvm::drop_begin(toolCall.command))
      if (llvm::StringRef flag = word.ltrim('-');
          flag.starts_with("load-") || flag.starts_with("irdl-file="))
        flags.push_back(word.str());
  }

  llvm::Expected<std::string> run() {
    std::string text =
        wanted.givenText.substr(startOfNextLine(wanted.givenText, 0));
    if (!findFlags(text))
      return llvm::createStringError(
          !failure.empty()
              ? failure
              : "no reproducer: alone, " + wanted.pass + " of " +
                    toolCall.command[0] + " does not break @" + wanted.name +
                    "; if it lacks its options, let blame run the pipeline, "
                    "and name "
                    "your own tool with --tool");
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
  bool findFlags(const std::string &text) {
    std::vector<std::string> given = flags;
    for (const std::string &pass :
         spellingsOf(wanted.pass, toolCall.pipeline, toolCall.wasRun)) {
      for (const std::string &nested : nestingsOf(pass, text)) {
        for (bool isForeign : {false, true}) {
          flags = given;
          flags.insert(flags.end(), isForeign, "--allow-unregistered-dialect");
          flags.push_back("--pass-pipeline=builtin.module(" + nested + ")");
          if (reproduces(text))
            return true;
        }
      }
    }
    return false;
  }

  bool reproduces(const std::string &text) {
    Blame blame(engine, settings);
    std::vector<std::string> command{toolCall.command[0]};
    llvm::Error error =
        scratch.write(0, "input.mlir", text).moveInto(command.emplace_back());
    llvm::append_range(command, flags);
    auto take = [&](Dump dump, double) {
      blame.add(std::move(dump));
      return true;
    };
    if (!error)
      error = runWithDumps(command, blame, engine, take, {}).takeError();
    failure = llvm::toString(std::move(error));
    for (FunctionVerdict &verdict : blame.finish().functions) {
      if (verdict.outcome == BlameStatus::Broken && verdict.lastGood &&
          verdict.fault == wanted.fault) {
        latest = std::move(verdict);
        return true;
      }
    }
    return false;
  }

  std::string asTest(const std::string &text) const {
    std::string test =
        "// RUN: " +
        quotedForShell(llvm::sys::path::filename(toolCall.command[0])) + " %s";
    for (const std::string &flag : flags)
      test += " " + printable(quotedForShell(flag));
    test += " --mlir-print-local-scope | FileCheck %s\n\n// " +
            printable(wanted.pass + " breaks @" + latest.name + ": " +
                      latest.message) +
            "\n";
    if (!latest.input.arguments.empty())
      test +=
          "// To see it: " +
          printable(replayCommand(latest.input, "FILE", settings.runs.budget)) +
          "\n";
    return test + "\n" + checksFor(latest) + text;
  }

  const FunctionVerdict &wanted;
  const ToolCall &toolCall;
  BlameSettings settings;
  Engine &engine;
  ScratchFolder scratch;
  std::vector<std::string> flags;
  /// The verdict on the last candidate that reproduced the fault.
  FunctionVerdict latest;
  std::string failure;
};

} // namespace

llvm::Expected<std::string> makeReproducer(const FunctionVerdict &verdict,
                                           const ToolCall &toolCall,
                                           const RunSettings &runs,
                                           Engine &engine) {
  // The name comes from the log, which must not be able to inject options or
  // other passes into the tool's command line.
  if (verdict.pass.empty() || !llvm::all_of(verdict.pass, [](char c) {
        return llvm::isAlnum(c) || c == '-' || c == '_';
      }))
    return llvm::createStringError(
        "no reproducer: the log does not give the flag of the pass " +
        verdict.pass);
  catchInterruptions();
  return Reproduction(verdict, toolCall, runs, engine).run();
}

} // namespace slicewise::commands
