#pragma once

#include "commands/blame/Blame.h"
#include "commands/blame/Logs.h"
#include "os/Process.h"

namespace slicewise::commands {

/// Says how the faulty pass can be run alone.
struct ToolCall {
  /// The tool and its arguments, if `blame` ran it; else only the tool.
  std::vector<std::string> command;
  /// The passes with their options, as far as the tool has printed those.
  std::string pipeline;
  /// Whether `blame` ran the command, rather than reading a log.
  bool wasRun = false;
};

/// Runs the pass that broke a function alone, on other texts.
class IsolatedPass {
public:
  IsolatedPass(const FunctionVerdict &wanted, const ToolCall &toolCall,
               const BlameSettings &settings, workers::Engine &engine);

  /// Tries the ways to spell and nest the pass, and keeps the first with which
  /// `showsFault` holds. Fails if there is none.
  llvm::Error findFlags(const std::string &text,
                        llvm::function_ref<bool()> showsFault);
  /// Returns the flags that run the pass, with these options added to its own.
  std::vector<std::string> flags(const std::string &options = {}) const;
  /// Writes the text to a temporary file, and returns the tool's command for
  /// it.
  llvm::Expected<std::vector<std::string>>
  commandFor(const std::string &text, const std::vector<std::string> &flags);
  /// Runs the tool, and passes each of its dumps to `take`.
  void run(const std::string &text, const std::vector<std::string> &flags,
           DumpSink take);
  /// Returns the verdict on a function that the pass breaks in the same way as
  /// the wanted one, if there is any.
  std::optional<FunctionVerdict> reproduce(const std::string &text);

  /// These settings compare as `blame` did, but on any function and input.
  BlameSettings settings;

private:
  const FunctionVerdict &wanted;
  const ToolCall &toolCall;
  workers::Engine &engine;
  os::ScratchFolder scratch;
  /// The flags of the user's command that load dialects and passes.
  std::vector<std::string> loading;
  std::string spelling;
  /// The ops that the pass is nested in, the outermost first.
  std::vector<std::string> anchors;
  bool allowsUnregistered = false;
  /// Why the tool could not be run the last time, or empty.
  std::string failure;
};

/// Returns the IR of a dump, without its header.
std::string bodyOf(const std::string &dump);

} // namespace slicewise::commands
