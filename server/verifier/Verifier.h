#pragma once

#include "document/Document.h"

#include <chrono>

namespace slicewise {

struct VerifierOptions {
  /// Empty if there is none.
  std::string program;
  /// For one run. Each megabyte of a file adds a second.
  unsigned timeoutSeconds = 20;
  /// Whether a tool that hangs before it has ever answered is not tried again.
  bool givesUp = false;
};

/// Runs a project's own `*-opt`, beside the engine's work.
class Verifier {
public:
  /// The engine must outlive it, and it its jobs.
  Verifier(VerifierOptions options, Engine &engine)
      : options(std::move(options)), engine(engine) {}

  bool isNamed() const { return !options.program.empty(); }
  /// The tool cannot read the dumps of a log.
  bool appliesTo(const Document &document) const;
  /// Fails if there is no such program.
  llvm::Error checkProgram() const;

  struct Input {
    /// It must not change while the job lasts.
    const Document &document;
    std::string path;
    /// Otherwise the tool is given a copy of the text, by the same name.
    bool isSaved = false;
    /// How long to wait before it starts.
    std::chrono::milliseconds pause{0};
  };
  /// To drop it stops the tool, and `done` does not run.
  using Job = std::shared_ptr<void>;
  /// `done` runs inside Engine::wait. Its error says what became of the tool,
  /// in the same words for any file.
  [[nodiscard]] Job verify(Input input, Callback<Ruling> done);

private:
  class Run;

  VerifierOptions options;
  Engine &engine;
  size_t runningCount = 0;
  bool hasAnswered = false;
  bool hasHung = false;
};

} // namespace slicewise
