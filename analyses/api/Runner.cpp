#include "api/Runner.h"

#include "api/Expectations.h"
#include "api/SavedArrays.h"
#include "execution/observe/Tracer.h"
#include "support/Plural.h"

using namespace mlir;

namespace slicewise::api {

using namespace execution;

static llvm::Expected<const RunnableText::Function *>
choose(const RunnableText &text, const RunRequest &request) {
  auto refuse = [](const Twine &why) { return llvm::createStringError(why); };
  const RunnableText::Function *chosen = nullptr;
  if (request.cursor != RunRequest::noCursor) {
    for (const RunnableText::Function &function : text.functions)
      if (function.statement().touches({request.cursor, request.cursor}))
        chosen = &function;
    if (chosen)
      return chosen;
    if (text.syntaxError)
      return refuse(text.describe(*text.syntaxError));
    if (text.functions.size() != 1 && !text.find("main"))
      return refuse("there is no function with a body at the cursor");
  }
  StringRef name = request.settings.function;
  chosen = text.find(name.empty() ? "main" : name);
  if (chosen)
    return chosen;
  if (!name.empty())
    return refuse(text.describeMissing(name));
  auto own = llvm::to_vector(llvm::make_pointer_range(llvm::make_filter_range(
      text.functions, std::not_fn(&RunnableText::Function::isLaunched))));
  if (own.size() == 1)
    return own.front();
  if (own.empty())
    return refuse(text.syntaxError ? text.describe(*text.syntaxError)
                                   : "there is no function with a body");
  return refuse(
      llvm::formatv("there is no @main; choose one of the {0} functions with "
                    "--function, such as {1}",
                    own.size(), own.front()->name));
}

Runner::Runner(const RunnableText &text, const RunnableText::Function &function,
               const RunRequest &request, const WorkerContext &bench)
    : function(function), text(text), request(request), bench(bench),
      effort(effortOf(request.settings, bench.progress)) {
  result.replay.function = function.name;
  result.span = result.header = function.spanOf(function.op);
  effort.pulse = [this, goesOn = effort.pulse](int64_t steps) {
    report(steps);
    return goesOn(steps);
  };
}

llvm::Expected<std::unique_ptr<Runner>>
Runner::prepare(const RunnableText &text, const RunRequest &request,
                const WorkerContext &bench) {
  llvm::Expected<const RunnableText::Function *> chosen = choose(text, request);
  if (!chosen)
    return chosen.takeError();
  const RunnableText::Function &function = **chosen;
  std::unique_ptr<Runner> runner(new Runner(text, function, request, bench));
  RunResult &result = runner->result;
  if (std::optional<Note> error = function.firstError()) {
    result.faults.push_back({"invalid-op", error->message, error->span});
    return runner;
  }
  FunctionType signature = function.signatureFor(request.settings);
  if (llvm::Error error =
          function.inputOf(request.settings, signature).moveInto(runner->given))
    return error;
  runner->program = function.translate(request.settings.backend, {signature});
  if (runner->nameWhatCannotRun())
    return runner;
  result.remarks = remarksOn(*runner->program);
  result.isGenerated = runner->given.arguments.size() <
                       runner->program->entryOp().getNumArguments();
  return runner;
}

llvm::Expected<RunResult> Runner::run() {
  if (!canRun())
    return result;
  if (request.traces)
    return trace();
  if (!result.isGenerated)
    return conclude(given, Execution(*program, given, effort.steps,
                                     effort.pulse, [&](std::string_view more) {
                                       result.output += more;
                                     }));
  Sample sample = search(effort.steps);
  result.output = std::move(sample.output);
  return conclude(sample.input, sample.run);
}

llvm::Expected<RunResult> Runner::trace() {
  Input input = result.isGenerated ? search(effort.steps).input : given;
  addProbes();
  if (!canRun())
    return result;
  reportedSteps = 0;
  Tracer tracer(
      [&](Operation *op) { return text.lineOf(function.spanOf(op).begin); },
      [&](std::string_view more) { result.output += more; });
  Execution run(
      *program, input, effort.steps, effort.pulse,
      [&](std::string_view more) { tracer.print(more); }, {}, &tracer);
  tracer.finish();
  return conclude(input, run);
}

Input Runner::chooseInput(int64_t steps) {
  if (!result.isGenerated)
    return given;
  // Data alone seldom decides whether there is a fault, so that is not worth a
  // run.
  InputSearch first(*program, program->entryOp().getArgumentTypes(), given,
                    /*hints=*/nullptr);
  return first.hasKnobs() ? search(steps).input : first.next();
}

void Runner::addProbes() {
  program = std::make_unique<Program>(*program, ForObserver());
  nameWhatCannotRun();
}

void Runner::report(int64_t steps) {
  constexpr int64_t stepsPerPart = stepsPerSecond / 10;
  if (steps - reportedSteps < stepsPerPart)
    return;
  reportedSteps = steps;
  bench.sendPart(RunResult{.output = std::exchange(result.output, {}),
                           .progress = static_cast<double>(steps) /
                                       static_cast<double>(effort.steps)});
}

bool Runner::nameWhatCannotRun() {
  std::set<std::string> said;
  auto say = [&](Operation *op, const std::string &message) {
    if (said.insert(message).second)
      result.faults.push_back(
          {std::string(nameOf(FaultKind::Unsupported)), message, spanOf(op)});
  };
  for (const FaultNote &lack : program->lacks)
    say(lack.op, "slicewise cannot run " + lack.message);
  if (!request.allowsOpaque)
    for (const OpaqueOp *opaque : program->opaqueOps)
      say(opaque->op,
          opaque->name +
              " is not known; with --opaque, seeded data stands in for it");
  result.needsOpaque = !said.empty() && program->lacks.empty();
  result.hasUnsupportedOp =
      !program->lacks.empty() || (!said.empty() && hasForeignOp(*program));
  return !said.empty();
}

Sample Runner::search(int64_t steps) {
  Effort limited = effort;
  limited.steps = steps;
  Sampler sampler(*program, program->entryOp().getArgumentTypes(), given,
                  limited, /*hints=*/nullptr, /*prints=*/true);
  std::optional<Sample> sample = sampler.next(steps / 2);
  if (sample && sampler.faultCount > 0) {
    Replay faulty = function.replayOf(sampler.firstFaulty, request.settings);
    result.remarks.push_back(
        llvm::formatv("it had a fault on {0} before this input; the first "
                      "fault was with seed {1} and ({2})",
                      countOf(sampler.faultCount, "generated input"),
                      faulty.seed, llvm::join(faulty.arguments, ", ")));
  } else if (!sample) {
    sample = std::move(sampler.bestFailure);
    if (sampler.faultCount > 1)
      result.remarks.push_back(
          llvm::formatv("it had a fault on {0}, and no input ran to the end",
                        countOf(sampler.faultCount, "generated input")));
  }
  return std::move(*sample);
}

void Runner::add(const Fault &fault) {
  std::string message = fault.message;
  if (fault.kind == FaultKind::OutOfSteps)
    message += llvm::formatv(
        " of {0} seconds, or {1:N} steps; --budget sets it",
        llvm::format("%g", request.settings.budget), effort.steps);
  result.faults.push_back({std::string(nameOf(fault.kind)), message,
                           spanOf(fault.op),
                           function.notesOf(fault.notes, *program)});
  result.outcome = fault.isProgramsFault() ? RunResult::RunStatus::Faulty
                                           : RunResult::RunStatus::NotRun;
}

llvm::Expected<RunResult> Runner::conclude(const Input &input,
                                           const Execution &run) {
  const RunSettings &settings = request.settings;
  result.replay = function.replayOf(input, settings);
  result.replay.isOpaque = !program->opaqueOps.empty();
  result.outcome = RunResult::RunStatus::Done;
  if (request.savesInput)
    saveInput(input, *program, settings.widens, result.inputs);
  for (const Fault &read : run.usedUnwrittenSharedReads())
    add(read);
  if (run.fault) {
    add(*run.fault);
    return result;
  }
  result.span = spanOf(run.returnOp);
  std::vector<RunOutput> outputs = outputsOf(run);
  for (const RunOutput &output : outputs) {
    // A model's results take so long to print that the worker would be taken to
    // hang.
    ++bench.progress.steps;
    if (!output.isChanged)
      continue;
    (output.isResult ? result.results : result.buffers)
        .push_back(output.show(program->sites, request.mostShownElements));
    if (settings.saves && !output.key.empty())
      saveArray(output.key, output.value, Element(output.type), settings.widens,
                result.outputs);
  }
  if (llvm::Error error =
          checkExpectations(outputs, request, bench.progress, result))
    return error;
  if (std::string_view why = run.machine->memory.ambiguity; !why.empty())
    result.remarks.push_back("MLIR does not say what happens when " +
                             std::string(why));
  if (request.findsLeaks)
    for (const Fault &leak : run.leaks())
      add(leak);
  return result;
}

} // namespace slicewise::api
