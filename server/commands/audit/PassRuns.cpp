#include "commands/audit/PassRuns.h"

#include "text/lit/script/TestInput.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace slicewise::commands {

using namespace text;

using llvm::StringRef;

static bool isOptTool(const ShellCommand &command) {
  return command.program().ends_with("-opt") && !command.mayFail();
}

static bool loadsFile(StringRef flag) {
  return flag.starts_with("load-") || flag == "irdl-file";
}

static bool shapesInputOrOutput(StringRef flag) {
  return loadsFile(flag) || flag.starts_with("allow-unregistered") ||
         flag.starts_with("mlir-elide-") || flag.starts_with("mlir-use-") ||
         (flag.starts_with("mlir-print-") &&
          !flag.starts_with("mlir-print-ir-")) ||
         flag == "split-input-file" || flag == "no-implicit-module";
}

namespace {

/// The words of one tool, as they are spelt in the RUN line.
struct ToolWords {
  ToolWords(const ShellCommand &tool, std::string_view line) {
    size_t firstArgument = tool.words.size() - tool.invocation().size() + 1;
    for (size_t index = 0; index < tool.words.size(); ++index) {
      const ShellCommand::Word &word = tool.words[index];
      Flag flag(word.text);
      if (flag.name == "o" || flag.name == "output-split-marker") {
        index += flag.value ? 0 : 1;
        continue;
      }
      std::string spelling = std::string(word.span.of(line)) + " ";
      all += spelling;
      Flag previous(index > 0 ? StringRef(tool.words[index - 1].text) : "");
      if (index < firstArgument || namesTest(word.text) || word.text == "-" ||
          shapesInputOrOutput(flag.name) ||
          (loadsFile(previous.name) && !previous.value))
        withoutPasses += spelling;
      else if (!flag.name.starts_with("verify-") &&
               flag.name != "emit-bytecode")
        mayRunPass = true;
      emitsBytecode |= flag.name == "emit-bytecode";
    }
    if (namesTest(tool.input))
      for (std::string *words : {&all, &withoutPasses})
        *words += "< %s ";
  }

  std::string all;
  std::string withoutPasses;
  bool mayRunPass = false;
  bool emitsBytecode = false;
};

} // namespace

/// Reads the pipeline that starts with the first command.
static std::optional<PassRun> passRunAt(llvm::ArrayRef<ShellCommand> commands,
                                        const RunLine &line) {
  if (!isOptTool(commands[0]) || !commands[0].startsPipeline ||
      !commands[0].readsTest())
    return std::nullopt;
  PassRun run{.runLine = line.span, .splitMarker = splitMarkerOf(commands[0])};
  bool mayRunPass = false;
  bool emitsBytecode = false;
  for (const ShellCommand &command : commands) {
    if (!isOptTool(command)) {
      if (isFileCheck(command) && !command.mayFail())
        run.check = FileCheckCall::read(command);
      break;
    }
    ToolWords words(command, line.command);
    const char *pipe = run.command.empty() ? "" : "| ";
    run.command += pipe + words.all;
    run.commandWithoutPasses += pipe + words.withoutPasses;
    mayRunPass |= words.mayRunPass;
    emitsBytecode = words.emitsBytecode;
    if (!command.feedsPipe)
      break;
  }
  if (!mayRunPass || emitsBytecode)
    return std::nullopt;
  return run;
}

std::vector<PassRun> passRunsOf(const Script &script) {
  std::vector<PassRun> runs;
  for (RunLine line : script.lines) {
    // Only the project's lit knows which branch it would take.
    line.command = withConditions(line.command, /*doHold=*/true);
    std::vector<ShellCommand> commands = commandsIn(line.command);
    for (size_t first = 0; first < commands.size(); ++first)
      if (std::optional<PassRun> run =
              passRunAt(llvm::ArrayRef(commands).drop_front(first), line))
        runs.push_back(std::move(*run));
  }
  return runs;
}

} // namespace slicewise::commands
