#pragma once

#include "os/Process.h"
#include "text/lit/script/RunLines.h"

namespace slicewise::commands {

/// Runs the RUN lines of a test in bash, as lit does, but without what a
/// project's lit.cfg adds. Its temporary files are removed when it is
/// destroyed.
class ScriptRun {
public:
  struct Failure {
    /// The line number of the failed RUN line, counted from 1.
    size_t line = 0;
    /// Says how it failed, as in "exits with 1", and what the cause may be.
    std::string reason;
  };

  /// Programs are looked up in `toolFolders` before PATH.
  ScriptRun(const std::string &testPath, std::vector<std::string> toolFolders);

  /// Runs the lines until one fails, and returns that failure, or nullopt if
  /// all pass. `text` is what `script` was read from.
  llvm::Expected<std::optional<Failure>> run(const text::Script &script,
                                             std::string_view text);

  /// Returns a command that runs one pipeline, and leaves its output alone.
  /// With `input`, `%s` stands for a temporary file of that text.
  llvm::Expected<std::vector<std::string>>
  commandFor(const std::string &pipeline,
             std::optional<std::string_view> input = std::nullopt);
  /// Returns the path that `%s` stands for.
  const std::string &input() const { return inputPath; }

  /// Returns what the commands have printed.
  std::string output() const { return contentOf(".log"); }
  /// Returns the content of the file `%t` followed by `suffix`, or an empty
  /// string if it cannot be read.
  std::string contentOf(const std::string &suffix) const;

private:
  llvm::Error makeFolder();
  std::string preamble() const;
  std::string withPaths(const std::string &command) const;
  std::string shellScriptOf(const text::Script &script) const;

  std::string testPath;
  std::string inputPath = testPath;
  std::vector<std::string> toolFolders;
  os::ScratchFolder scratch;
  /// The path that `%t` stands for.
  std::string temporary;
};

/// Returns what may have made a command end with this status, starting with
/// "; ", or an empty string.
std::string adviceOn(const std::string &command, int status);

} // namespace slicewise::commands
