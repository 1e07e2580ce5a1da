#include "testing/TestCommand.h"

#include "lint/Files.h"
#include "report/Reports.h"
#include "testing/ScriptRun.h"

#include "llvm/ADT/StringExtras.h"

namespace slicewise {

/// Prints its result in lit's words, and returns whether that is a good one.
static llvm::Expected<bool> runTest(const std::string &path,
                                    const TestOptions &options) {
  llvm::Expected<std::string> text = readFile(path);
  if (!text)
    return text.takeError();
  Script script = Script::read(*text);
  ScriptRun run(path, options.toolFolders);
  llvm::Expected<std::optional<ScriptRun::Failure>> outcome =
      run.run(script, *text);
  if (!outcome)
    return llvm::createStringError("cannot run " + path + ": " +
                                   llvm::toString(outcome.takeError()));
  const std::optional<ScriptRun::Failure> &failure = *outcome;
  bool shouldFail = llvm::is_contained(script.failureConditions, "*");
  llvm::outs() << (shouldFail ? "X" : "") << (failure ? "FAIL: " : "PASS: ")
               << printable(path) << "\n";
  if (failure && !shouldFail) {
    std::string output = run.output();
    if (!output.empty())
      for (llvm::StringRef line :
           llvm::split(llvm::StringRef(output).rtrim(), '\n'))
        llvm::outs() << printable(line) << "\n";
    llvm::outs() << printable(path) << ":" << failure->line
                 << ":1: error: this RUN line " << printable(failure->reason)
                 << "\n";
  }
  llvm::outs().flush();
  return failure.has_value() == shouldFail;
}

ExitStatus runTests(const TestOptions &options) {
  catchInterruptions();
  ExitStatus status = ExitClean;
  for (const std::string &path : options.paths) {
    llvm::Expected<bool> isGood = runTest(path, options);
    if (!isGood) {
      printError(isGood.takeError());
      status = ExitFailure;
    } else if (!*isGood) {
      status = std::max(status, ExitFindings);
    }
    if (isInterrupted())
      return ExitFailure;
  }
  return status;
}

} // namespace slicewise
