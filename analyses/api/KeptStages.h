#pragma once

#include "api/RunnableText.h"
#include "execution/inputs/KeptRuns.h"

namespace slicewise::api {

/// The texts that a worker has compared last, with their translations and their
/// slow runs. They all belong to one MLIR context.
class KeptStages {
public:
  struct Stage {
    Stage(mlir::MLIRContext &context, std::string_view source,
          std::string_view bytecode)
        : source(source), hasBytecode(!bytecode.empty()),
          text(context, this->source, bytecode) {}

    std::string source;
    bool hasBytecode;
    RunnableText text;
    /// This is the program of the function that was asked for last.
    std::unique_ptr<execution::Program> program;
    const RunnableText::ParsedChunk *chunkOfProgram = nullptr;
  };

  KeptStages() = default;
  KeptStages(const KeptStages &) = delete;
  KeptStages &operator=(const KeptStages &) = delete;
  ~KeptStages() { trim(0); }

  /// Parses a text, unless it is kept. The stage lives until `trim` is called.
  Stage &read(mlir::MLIRContext &context, std::string_view source,
              std::string_view bytecode = {});
  /// Translates a function of the stage. The program lives until another
  /// function of that stage is asked for.
  const execution::Program &programOf(Stage &stage,
                                      const RunnableText::Function &function,
                                      Backend backend,
                                      execution::Typing typing);
  bool isEmpty() const { return stages.empty(); }
  /// Drops all but the stages that were read last.
  void trim(size_t count);

  execution::KeptRuns runs;

private:
  std::list<Stage> stages;
};

} // namespace slicewise::api
