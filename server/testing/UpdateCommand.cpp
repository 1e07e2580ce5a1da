#include "testing/UpdateCommand.h"

#include "lint/Files.h"
#include "lint/Writing.h"
#include "report/Reports.h"
#include "support/Lines.h"
#include "support/Plural.h"
#include "testing/ScriptRun.h"

namespace slicewise {

static std::string suffixOfOutput(size_t index) {
  return ".checked." + std::to_string(index);
}

/// Makes each FileCheck keep its input in a file, and check nothing.
static std::vector<CheckedOutput> divertChecks(Script &script) {
  std::vector<CheckedOutput> outputs;
  for (RunLine &line : script.lines) {
    std::vector<Edit> edits;
    for (const ShellCommand &command : commandsIn(line.command)) {
      if (!isFileCheck(command))
        continue;
      std::string keeper = "cat >/dev/null";
      if (std::optional<FileCheckCall> call = FileCheckCall::read(command);
          call && !command.isNegated()) {
        keeper =
            "cat " + call->inputFile + " >%t" + suffixOfOutput(outputs.size());
        outputs.push_back({std::move(*call), ""});
      }
      for (const ShellCommand::Word &word : command.words)
        edits.push_back({word.span, std::exchange(keeper, "")});
    }
    line.command = applyEdits(line.command, edits);
  }
  return outputs;
}

static llvm::Expected<UpdatedTest> updated(const std::string &path,
                                           std::string_view text,
                                           const UpdateOptions &options) {
  Script script = Script::read(text);
  std::vector<CheckedOutput> outputs = divertChecks(script);
  if (outputs.empty() && script.flaw.empty())
    return llvm::createStringError(
        "no RUN line ends in a plain call of FileCheck on %s");
  ScriptRun run(path, options.toolFolders);
  llvm::Expected<std::optional<ScriptRun::Failure>> failure =
      run.run(script, text);
  if (!failure)
    return failure.takeError();
  if (*failure) {
    std::string output = run.output();
    return llvm::createStringError(
        "the RUN line on line " + std::to_string((*failure)->line) + " " +
        (*failure)->reason + (output.empty() ? "" : ": ") +
        llvm::StringRef(output).trim().take_until(isLineBreak));
  }
  for (auto [index, output] : llvm::enumerate(outputs))
    output.text = run.contentOf(suffixOfOutput(index));
  return updateChecks(text, outputs, options.scope);
}

static llvm::Error updateFile(const std::string &path,
                              const UpdateOptions &options) {
  llvm::Expected<std::string> old = readFile(path);
  if (!old)
    return old.takeError();
  llvm::Expected<UpdatedTest> test = updated(path, *old, options);
  if (!test)
    return llvm::createStringError("cannot update " + path + ": " +
                                   llvm::toString(test.takeError()));
  bool isChanged = test->text != *old;
  if (llvm::Error error = !options.output.empty()
                              ? writeFile(options.output, test->text)
                          : isChanged ? replaceFile(path, *old, test->text)
                                      : llvm::Error::success())
    return error;
  for (const std::string &name : test->missing)
    llvm::errs() << printable(path) << ": @" << printable(name)
                 << " is not in the output, so it has no new checks\n";
  llvm::errs() << printable(path) << ": the checks of "
               << countOf(test->functionCount, "function")
               << (isChanged ? " were written.\n" : " are up to date.\n");
  return llvm::Error::success();
}

ExitStatus runUpdates(const UpdateOptions &options) {
  if (options.paths.size() > 1 && !options.output.empty()) {
    printError(llvm::createStringError("--output takes only one test"));
    return ExitFailure;
  }
  catchInterruptions();
  ExitStatus status = ExitClean;
  for (const std::string &path : options.paths) {
    if (llvm::Error error = updateFile(path, options)) {
      printError(std::move(error));
      status = ExitFailure;
    }
    if (isInterrupted())
      return ExitFailure;
  }
  return status;
}

} // namespace slicewise
