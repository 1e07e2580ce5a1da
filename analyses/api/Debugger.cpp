#include "api/Debugger.h"

#include "api/Runner.h"
#include "api/StoppedRun.h"
#include "fixes/rewrite/Upstream.h"

using namespace mlir;

namespace slicewise::api {

using namespace execution;

struct Debugger::State {
  State(std::unique_ptr<MLIRContext> own, RunRequest wanted, Hooks hooks)
      : request(std::move(wanted)), hooks(std::move(hooks)),
        context(std::move(own)),
        bench{*context, upstream, progress, ignorePart},
        text(*context, request.content, request.bytecode.view) {}

  static void ignorePart(const Response & /*part*/) {}

  llvm::Error prepare() {
    if (llvm::Error error =
            Runner::prepare(text, request, bench).moveInto(runner))
      return error;
    RunResult &result = runner->result;
    if (runner->canRun()) {
      input = runner->chooseInput(limits::debugSearchSeconds * stepsPerSecond);
      result.replay = runner->function.replayOf(input, request.settings);
      runner->addProbes();
    }
    if (!runner->canRun())
      return llvm::createStringError(
          text.describe({result.faults[0].message, result.faults[0].span}));
    controller.emplace(*runner->program,
                       Controller::Hooks{std::bind_front(&State::stop, this),
                                         hooks.onMessage});
    for (const Probe &probe : runner->program->probes->probes)
      if (probe.kind == Probe::Kind::Statement)
        statements.try_emplace(placeOfStatement(probe.op, runner->function),
                               probe.op);
    return llvm::Error::success();
  }

  void stop(StopReason reason, ArrayRef<int64_t> ids, const Fault *fault) {
    const RunnableText::Function &function = runner->function;
    DebugStop stop{reason, ids};
    if (fault)
      stop.fault = {std::string(nameOf(fault->kind)), fault->message,
                    function.spanOf(runner->program->originalOf(fault->op)),
                    function.notesOf(fault->notes, *runner->program)};
    StoppedRun run(function, *controller, lastId);
    controller->resume(hooks.onStop(stop, run));
  }

  llvm::Expected<std::pair<Span, Operation *>> statementAt(Span place) const {
    auto next = statements.lower_bound({place.begin, place.begin});
    // The head of a statement may begin on an earlier line.
    if (next != statements.begin() &&
        std::prev(next)->first.end > place.begin &&
        (next == statements.end() || next->first.begin > place.end))
      --next;
    if (next != statements.end()) {
      const RunnableText::ParsedChunk &chunk = *runner->function.chunk;
      Operation *owner = next->second->getParentOfType<FunctionOpInterface>();
      if (chunk.placed.origins.toOrigin(chunk.parsed.map().statementSpan(owner))
              .begin <= place.end)
        return *next;
    }
    return llvm::createStringError("there is no statement here that @" +
                                   runner->function.name + " can reach");
  }

  llvm::Expected<Controller::Placed> place(const BreakpointRequest &wanted,
                                           Operation *op) const {
    if (auto known = llvm::find_if(
            breakpoints, [&](const auto &any) { return any.id == wanted.id; });
        known != breakpoints.end())
      return *known;
    llvm::Expected<Breakpoint> made = Breakpoint::make(
        op, *runner->program, wanted.condition, wanted.count, wanted.message);
    if (!made)
      return made.takeError();
    return Controller::Placed{wanted.id, op,
                              std::make_shared<Breakpoint>(std::move(*made))};
  }

  RunRequest request;
  Hooks hooks;
  std::unique_ptr<MLIRContext> context;
  fixes::Upstream upstream;
  rules::Progress progress;
  WorkerContext bench;
  RunnableText text;
  std::unique_ptr<Runner> runner;
  Input input;
  std::optional<Controller> controller;
  std::map<Span, Operation *> statements;
  std::vector<Controller::Placed> breakpoints;
  int64_t lastId = 0;
};

Debugger::Debugger(std::unique_ptr<State> state) : state(std::move(state)) {}
Debugger::~Debugger() = default;

llvm::Expected<std::unique_ptr<Debugger>>
Debugger::open(const parse::Dialects &dialects, RunRequest request,
               Hooks hooks) {
  return interpreting<std::unique_ptr<Debugger>>(
      [&]() -> llvm::Expected<std::unique_ptr<Debugger>> {
        auto context = dialects.createContext();
        if (!context)
          return context.takeError();
        auto state = std::make_unique<State>(
            std::move(*context), std::move(request), std::move(hooks));
        if (llvm::Error error = state->prepare())
          return error;
        return std::unique_ptr<Debugger>(new Debugger(std::move(state)));
      });
}

const RunResult &Debugger::plan() const { return state->runner->result; }

std::vector<BreakpointPlace>
Debugger::setBreakpoints(ArrayRef<BreakpointRequest> requests) {
  std::vector<BreakpointPlace> places;
  std::vector<Controller::Placed> placed;
  for (const BreakpointRequest &wanted : requests) {
    BreakpointPlace &place = places.emplace_back();
    llvm::Expected<std::pair<Span, Operation *>> statement =
        state->statementAt(wanted.place);
    llvm::Expected<Controller::Placed> breakpoint =
        statement ? state->place(wanted, statement->second)
                  : statement.takeError();
    if (!breakpoint) {
      place.error = llvm::toString(breakpoint.takeError());
      continue;
    }
    place.statement = statement->first;
    placed.push_back(*breakpoint);
  }
  state->controller->setBreakpoints(placed);
  state->breakpoints = std::move(placed);
  return places;
}

void Debugger::stopAtFaults(bool stops) {
  state->controller->stopsAtFaults = stops;
}
void Debugger::pause(StopReason reason) { state->controller->pause(reason); }

llvm::Expected<RunResult> Debugger::run() {
  // The user can pause or end the run, so it has no budget.
  constexpr int64_t ampleSteps = INT64_MAX / 4;
  auto pulse = [this](int64_t) {
    // Reading a large value spends steps too.
    if (!state->controller->stoppedCall())
      state->hooks.onPulse();
    return true;
  };
  return interpreting<RunResult>([&] {
    Runner &runner = *state->runner;
    return runner.conclude(state->input,
                           Execution(*runner.program, state->input, ampleSteps,
                                     pulse, state->hooks.onOutput, {},
                                     &*state->controller));
  });
}

} // namespace slicewise::api
