#include "api/Running.h"

#include "api/Runner.h"

using namespace mlir;

namespace slicewise::api {

using namespace execution;
using namespace rules;

Effort effortOf(const RunSettings &settings, Progress &progress) {
  return {.steps = static_cast<int64_t>(settings.budget * stepsPerSecond),
          .searchDivisor = settings.searchDivisor,
          .leastInputs = settings.leastInputs,
          .pulse = [&progress](int64_t) {
            ++progress.steps;
            return !progress.isCancelled;
          }};
}

std::vector<std::string> remarksOn(const Program &program,
                                   bool listsOpaqueOps) {
  std::vector<std::string> remarks(program.remarks.begin(),
                                   program.remarks.end());
  if (listsOpaqueOps && !program.opaqueOps.empty())
    remarks.push_back("taken as opaque, with seeded data for their results: " +
                      program.describeOpaqueOps());
  return remarks;
}

llvm::Expected<RunResult> runFunction(const RunRequest &request,
                                      const WorkerContext &bench) {
  RunnableText text(bench.context, request.content, request.bytecode.view);
  llvm::Expected<std::unique_ptr<Runner>> runner =
      Runner::prepare(text, request, bench);
  if (!runner)
    return runner.takeError();
  return (*runner)->run();
}

bool hasForeignOp(const Program &program) {
  return llvm::any_of(program.opaqueOps, [](const OpaqueOp *opaque) {
    return opaque->kind == OpaqueOp::Kind::ForeignOp;
  });
}

bool needsLowering(const std::string &content, const WorkerContext &bench) {
  RunnableText text(bench.context, content);
  return text.syntaxError || !text.unrunnable.empty() ||
         llvm::any_of(text.functions, [&](const RunnableText::Function &each) {
           ++bench.progress.steps;
           if (each.isLaunched || each.firstError())
             return !each.isLaunched;
           // Each callee has its own turn.
           std::unique_ptr<Program> program =
               each.translate(Backend::Automatic, {}, Program::Calls::Opaque);
           return !program->lacks.empty() || hasForeignOp(*program);
         });
}

} // namespace slicewise::api
