#include "lit/Commands.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {

using llvm::StringRef;
using Word = ShellCommand::Word;

/// Whether it may be more than one word, such as flags or a further command.
static bool isOpenEnded(const Word &word) {
  return !StringRef(word.text).starts_with("-") &&
         !word.text.starts_with("%t") && !word.text.starts_with("%S/") &&
         hasUnknownPart(word.text);
}

static bool isScript(StringRef program) {
  return program.starts_with("python") || program.ends_with(".py") ||
         program.ends_with(".sh") ||
         llvm::is_contained({"sh", "bash", "zsh", "eval", "xargs", "source",
                             "perl", "make", "lit", "llvm-lit"},
                            program);
}

/// What feeds a pipe has its output checked by the next command.
static bool mayHideFileCheck(const ShellCommand &command) {
  return llvm::any_of(command.words,
                      [](const Word &word) {
                        return StringRef(word.text).contains_insensitive(
                                   "filecheck") ||
                               word.text == "%if";
                      }) ||
         (!command.feedsPipe &&
          (isScript(command.program()) ||
           isOpenEnded(command.invocation().front()) ||
           // A variable of the shell's cannot add a command.
           llvm::any_of(command.invocation(), [](const Word &word) {
             return isOpenEnded(word) && word.text.starts_with('%');
           })));
}

static bool mayVerify(const ShellCommand &command) {
  return llvm::any_of(command.invocation(),
                      [](const Word &word) {
                        StringRef flag = Flag(word.text).name;
                        return flag == "verify" ||
                               flag.contains("verify-diag") ||
                               isOpenEnded(word);
                      }) ||
         (command.readsTest() && !command.program().ends_with("opt") &&
          !command.program().ends_with("translate"));
}

static std::optional<VerifyingRun> verifyingRunOf(const ShellCommand &command) {
  if (!command.program().ends_with("opt") || !command.readsTest() ||
      command.isNegated())
    return std::nullopt;
  VerifyingRun run;
  bool verifies = false;
  llvm::ArrayRef<Word> words = command.invocation();
  for (size_t index = 1; index < words.size(); ++index) {
    Flag flag(words[index].text);
    if (flag.name == "verify-diagnostics") {
      verifies = flag.isOn();
      run.allowsUnexpected = flag.value == "only-expected";
    } else if (flag.name == "split-input-file") {
      if (flag.value.value_or("// -----") != "// -----")
        return std::nullopt;
      run.splitsInput = true;
    } else if (flag.name == "allow-unregistered-dialect") {
      run.allowsUnregisteredDialects = flag.isOn();
    } else if (flag.name == "o") {
      index += flag.value ? 0 : 1;
    } else if (!namesTest(words[index].text) &&
               !llvm::is_contained(
                   {"mlir-disable-threading", "mlir-print-op-generic",
                    "mlir-print-local-scope", "mlir-print-debuginfo"},
                   flag.name)) {
      run.mayRunPasses = true;
    }
  }
  return verifies ? std::optional(run) : std::nullopt;
}

Commands Commands::of(const Script &script) {
  std::vector<ShellCommand> all;
  for (const RunLine &line : script.lines)
    for (bool doHold : {true, false})
      llvm::append_range(all, commandsIn(withConditions(line.command, doHold)));
  // A file that no command reads is there for other tests.
  Commands commands{.areKnown =
                        script.flaw.empty() &&
                        std::ranges::any_of(all, &ShellCommand::readsTest),
                    .mayVerifyDiagnostics = false};
  for (const ShellCommand &command : all) {
    if (isFileCheck(command)) {
      std::optional<FileCheckCall> call = FileCheckCall::read(command);
      commands.areKnown &= call.has_value();
      if (call && !llvm::is_contained(commands.calls, *call))
        commands.calls.push_back(std::move(*call));
      continue;
    }
    commands.areKnown &= !mayHideFileCheck(command);
    commands.mayVerifyDiagnostics |= mayVerify(command);
    if (std::optional<VerifyingRun> run = verifyingRunOf(command);
        run && (!commands.verifying || commands.verifying->mayRunPasses))
      commands.verifying = run;
  }
  commands.mayVerifyDiagnostics |= !commands.areKnown;
  if (!script.flaw.empty() || !script.failureConditions.empty())
    commands.verifying.reset();
  return commands;
}

} // namespace slicewise
