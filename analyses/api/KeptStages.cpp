#include "api/KeptStages.h"

#include "support/Limits.h"

namespace slicewise::api {

using execution::Program;

KeptStages::Stage &KeptStages::read(mlir::MLIRContext &context,
                                    std::string_view source,
                                    std::string_view bytecode) {
  // Two disassemblies may be equal although their weights are not.
  auto known = llvm::find_if(stages, [&](const Stage &stage) {
    return bytecode.empty() && !stage.hasBytecode && stage.source == source;
  });
  if (known == stages.end())
    return stages.emplace_front(context, source, bytecode);
  stages.splice(stages.begin(), stages, known);
  return *known;
}

const Program &KeptStages::programOf(Stage &stage,
                                     const RunnableText::Function &function,
                                     Backend backend,
                                     execution::Typing typing) {
  std::unique_ptr<Program> &program = stage.program;
  if (program && program->sourceOp() == function.op &&
      program->typing == typing && program->backend == backend)
    return *program;
  if (program)
    runs.forget(*program);
  // Otherwise each function of a long chain of calls would translate all the
  // rest again. A program of few functions is not reused, as its constants take
  // memory.
  if (program && stage.chunkOfProgram == function.chunk &&
      program->backend == backend &&
      program->typing.externals == typing.externals &&
      program->functions.size() > limits::maxRetranslatedFunctions)
    program->setEntry(function.op, typing.entry);
  else
    program = function.translate(backend, std::move(typing));
  stage.chunkOfProgram = function.chunk;
  return *program;
}

void KeptStages::trim(size_t count) {
  for (; stages.size() > count; stages.pop_back())
    if (stages.back().program)
      runs.forget(*stages.back().program);
}

} // namespace slicewise::api
