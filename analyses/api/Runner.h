#pragma once

#include "api/RunnableText.h"
#include "api/Running.h"

namespace slicewise::api {

/// Runs one function of a text, and words the result.
class Runner {
public:
  /// Chooses the function and translates it. Fails if there is none, or if an
  /// argument does not fit. All three must outlive the runner.
  static llvm::Expected<std::unique_ptr<Runner>>
  prepare(const RunnableText &text, const RunRequest &request,
          const WorkerContext &bench);

  /// If this is false, `result` says why.
  bool canRun() const { return result.faults.empty(); }
  llvm::Expected<RunResult> run();

  // A run with an observer takes these three steps.

  /// Generates the missing arguments, in at most so many steps.
  execution::Input chooseInput(std::int64_t steps);
  /// Replaces the program with one that has probes.
  void addProbes();
  llvm::Expected<RunResult> conclude(const execution::Input &input,
                                     const execution::Execution &run);

  const RunnableText::Function &function;
  std::unique_ptr<execution::Program> program;
  RunResult result;

private:
  Runner(const RunnableText &text, const RunnableText::Function &function,
         const RunRequest &request, const WorkerContext &bench);

  void report(std::int64_t steps);
  Span spanOf(mlir::Operation *op) const {
    return function.spanOf(program->originalOf(op));
  }
  bool nameWhatCannotRun();
  execution::Sample search(std::int64_t steps);
  llvm::Expected<RunResult> trace();
  void add(const execution::Fault &fault);

  const RunnableText &text;
  const RunRequest &request;
  const WorkerContext &bench;
  execution::Effort effort;
  execution::Input given;
  std::int64_t reportedSteps = 0;
};

} // namespace slicewise::api
