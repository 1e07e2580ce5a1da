#include "api/Running.h"

#include "api/RunnableText.h"
#include "execution/runtime/Data.h"
#include "execution/runtime/Layout.h"
#include "execution/translate/Global.h"
#include "support/Limits.h"
#include "support/Plural.h"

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
    return refuse(text.syntaxError
                      ? text.describe(*text.syntaxError)
                      : "there is no function with a body at the cursor");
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

static ShownValue showValue(std::string name, const Shaped &value, Type type) {
  ShownValue shown{std::move(name)};
  Element element(type);
  int64_t parts = element.isComplexPart() ? 2 : 1;
  int64_t position = 0;
  bool isUndefined = false;
  forEachAddress(value, [&](int64_t address) {
    isUndefined |= !value.get(address).isDefined();
    if (++position % parts == 0)
      shown.undefinedCount += std::exchange(isUndefined, false);
  });
  llvm::raw_string_ostream out(shown.attribute);
  if (Attribute attribute = value.count() / parts <= limits::maxShownElements
                                ? attributeOf(value, type)
                                : nullptr) {
    AsmState state(type.getContext(),
                   OpPrintingFlags().printLargeElementsAttrWithHex(-1));
    attribute.print(out, state);
  } else if (isShaped(type)) {
    out << "dense_resource<__elided__> : " << tensorTypeOf(value, element);
  } else {
    out << '"' << element.spell(value.at({}).bits) << "\" : " << type;
  }
  return shown;
}

namespace {

class Runner {
public:
  Runner(const RunRequest &request, const WorkerContext &bench,
         const RunnableText::Function &function)
      : request(request), bench(bench), function(function),
        effort(effortOf(request.settings, bench.progress)) {
    result.replay.function = function.name;
    result.span = function.spanOf(function.op);
    effort.pulse = [this, goesOn = effort.pulse](int64_t steps) {
      report(steps);
      return goesOn(steps);
    };
  }

  llvm::Expected<RunResult> run() {
    if (std::optional<Note> error = function.firstError()) {
      result.faults.push_back({"invalid-op", error->message, error->span});
      return result;
    }
    FunctionType signature = function.signatureFor(request.settings);
    llvm::Expected<Input> given = function.inputOf(request.settings, signature);
    if (!given)
      return given.takeError();
    program = function.translate(request.settings.backend, {signature});
    if (nameWhatCannotRun())
      return result;
    result.remarks = remarksOn(*program);
    result.isGenerated =
        given->arguments.size() < program->entryOp().getNumArguments();
    if (result.isGenerated)
      search(*given);
    else
      conclude(*given, Execution(*program, *given, effort.steps, effort.pulse,
                                 [&](std::string_view text) {
                                   result.output += text;
                                 }));
    return result;
  }

private:
  void report(int64_t steps) {
    constexpr int64_t stepsPerPart = stepsPerSecond / 10;
    if (steps - reportedSteps < stepsPerPart)
      return;
    reportedSteps = steps;
    bench.sendPart(RunResult{.output = std::exchange(result.output, {}),
                             .progress = static_cast<double>(steps) /
                                         static_cast<double>(effort.steps)});
  }

  /// A model's results take so long to print that the worker would be taken to
  /// hang.
  ShownValue show(std::string name, const Shaped &value, Type type) const {
    ++bench.progress.steps;
    return showValue(std::move(name), value, type);
  }

  Span spanOf(Operation *op) const {
    return function.spanOf(program->originalOf(op));
  }

  bool nameWhatCannotRun() {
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
    return !said.empty();
  }

  void search(const Input &given) {
    Sampler sampler(*program, program->entryOp().getArgumentTypes(), given,
                    effort, /*hints=*/nullptr, /*prints=*/true);
    std::optional<Sample> sample = sampler.next(effort.steps / 2);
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
    result.output = std::move(sample->output);
    conclude(sample->input, sample->run);
  }

  void add(const Fault &fault) {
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

  void conclude(const Input &input, const Execution &run) {
    result.replay = function.replayOf(input, request.settings);
    result.replay.isOpaque = !program->opaqueOps.empty();
    result.outcome = RunResult::RunStatus::Done;
    for (const Fault &read : run.usedUnwrittenSharedReads())
      add(read);
    if (run.fault)
      return add(*run.fault);
    result.span = spanOf(run.returnOp);
    func::FuncOp entry = program->entryOp();
    auto ofCall = [&](size_t number, size_t count) {
      return input.callCount == 1
                 ? ""
                 : llvm::formatv(" of call {0}", number / count + 1).str();
    };
    for (auto [number, value] : llvm::enumerate(run.results)) {
      size_t count = entry.getNumResults();
      result.results.push_back(show(
          "result " + std::to_string(number % count) + ofCall(number, count),
          value, entry.getResultTypes()[number % count]));
    }
    auto isWritten = [](const Shaped &buffer, Site initial) {
      return buffer.storage && buffer.storage->wasWrittenApartFrom(initial);
    };
    for (auto [number, buffer] : llvm::enumerate(run.arguments)) {
      size_t count = entry.getNumArguments();
      BlockArgument argument = entry.getArgument(number % count);
      std::string unnamed = "argument " + std::to_string(number % count);
      if (isWritten(buffer, 0))
        result.buffers.push_back(show(
            program->nameOf(argument, unnamed.c_str()) + ofCall(number, count),
            buffer, argument.getType()));
    }
    for (const auto &[name, buffer] : run.machine->globals)
      if (buffer.storage->kind == Storage::Kind::Global &&
          isWritten(buffer, buffer.storage->madeAt))
        if (std::optional<Global> global = Global::named(name, *program))
          result.buffers.push_back(show("@" + name, buffer, global->type));
    for (const auto &[key, buffers] : run.machine->opaque.givenBuffers)
      for (const OpaqueState::GivenBuffer &given : buffers)
        if (isWritten(given.buffer, given.site))
          result.buffers.push_back(show(
              "the buffer that " + given.opaque->name + " gives", given.buffer,
              RankedTensorType::get(given.buffer.sizes, given.element.type())));
    if (std::string_view why = run.machine->memory.ambiguity; !why.empty())
      result.remarks.push_back("MLIR does not say what happens when " +
                               std::string(why));
    if (request.findsLeaks)
      for (const Fault &leak : run.leaks())
        add(leak);
  }

  const RunRequest &request;
  const WorkerContext &bench;
  const RunnableText::Function &function;
  Effort effort;
  std::unique_ptr<Program> program;
  RunResult result;
  int64_t reportedSteps = 0;
};

} // namespace

llvm::Expected<RunResult> runFunction(const RunRequest &request,
                                      const WorkerContext &bench) {
  RunnableText text(bench.context, request.content, request.bytecode.view);
  llvm::Expected<const RunnableText::Function *> function =
      choose(text, request);
  if (!function)
    return function.takeError();
  return Runner(request, bench, **function).run();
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
