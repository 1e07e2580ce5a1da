#pragma once

#include "commands/audit/PassRuns.h"
#include "commands/lit/ScriptRun.h"
#include "workers/ProgramRun.h"

namespace slicewise::commands {

/// What the tools of a RUN line make of one chunk of a test.
struct ChunkOutput {
  /// The chunk in the test.
  Span span;
  /// The output without any pass, and with the passes.
  std::string unchanged;
  std::string changed;
  /// Says how the tools failed on this chunk, or is empty.
  std::string failure;
};

/// Executes the tools of one RUN line. If they crash or hang on the whole test,
/// it gives them each chunk alone.
class ToolOutputs {
public:
  using Chunks = std::vector<ChunkOutput>;

  /// All arguments must outlive this object. `done` is called inside
  /// `Engine::wait`, with an error if there is no output for any chunk.
  ToolOutputs(workers::Engine &engine, ScriptRun &shell, const PassRun &run,
              std::string_view text, std::chrono::seconds timeout,
              api::Callback<Chunks> done);

private:
  using Step = std::function<void(const workers::ProgramResult &)>;

  void execute(const std::string &command,
               std::optional<std::string_view> input, Step then);
  std::string describe(const workers::ProgramResult &failed) const;
  bool distribute(const std::string &output, std::string ChunkOutput::*part);
  void takeWhole(const workers::ProgramResult &result);
  void runAlone(size_t chunk);

  workers::Engine &engine;
  ScriptRun &shell;
  const PassRun &run;
  std::string_view text;
  std::chrono::seconds timeout;
  api::Callback<Chunks> done;
  Chunks chunks;
  size_t hangCount = 0;
  workers::ProgramJob job;
};

/// The line that MLIR's tools print between the outputs of two chunks.
inline constexpr llvm::StringLiteral outputMarker = "// -----\n";

} // namespace slicewise::commands
