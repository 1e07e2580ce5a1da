#include "dap/Session.h"

#include "api/Analyzer.h"
#include "document/Replays.h"
#include "lsp/Protocol.h"
#include "os/Memory.h"
#include "os/Polling.h"

#include "llvm/ADT/StringSwitch.h"

namespace slicewise::dap {

using namespace api;

/// The threads of a GPU take turns, so the client sees the one that is running.
static constexpr int64_t threadId = 1;

static std::optional<Resumption> resumptionOf(llvm::StringRef command) {
  return llvm::StringSwitch<std::optional<Resumption>>(command)
      .Case("continue", Resumption::Continue)
      .Case("next", Resumption::StepOver)
      .Case("stepIn", Resumption::StepInto)
      .Case("stepOut", Resumption::StepOut)
      .Default(std::nullopt);
}

void Session::serve() {
  while (!debugger || !isConfigured)
    takeRequest();
  run();
  hasEnded = true;
  while (true)
    takeRequest();
}

void Session::takeRequest() {
  std::optional<os::Message> message = client.receive();
  if (!message)
    std::_Exit(0);
  send(answer(*llvm::cantFail(json::parse(message->content)).getAsObject()));
  for (json::Object &event : std::exchange(pendingEvents, {}))
    send(std::move(event));
}

json::Object Session::answer(const json::Object &request) {
  llvm::StringRef command = *request.getString("command");
  const json::Value *given = request.get("arguments");
  json::Value arguments =
      given && !given->getAsNull() ? *given : json::Object();
  const json::Object *object = arguments.getAsObject();
  if (!object)
    return errorResponseTo(request, ErrorKind::BadRequest,
                           "the arguments must be an object");
  if (conventions.has_value() == (command == "initialize"))
    return errorResponseTo(
        request, ErrorKind::BadRequest,
        "initialize must be the first request, and come only once");
  if (object->get("threadId") && object->getInteger("threadId") != threadId)
    return errorResponseTo(request, ErrorKind::BadRequest,
                           "there is no such thread");
  if (!stopped && (resumptionOf(command) || StopRequests::handlerOf(command)))
    return errorResponseTo(request, ErrorKind::NotStopped,
                           hasEnded ? "the run has ended"
                                    : "the run is not stopped");
  Body body = dispatch(command, arguments);
  return body ? responseTo(request, std::move(*body))
              : errorResponseTo(request, ErrorKind::Refused,
                                llvm::toString(body.takeError()));
}

Session::Body Session::dispatch(llvm::StringRef command,
                                const json::Value &arguments) {
  const json::Object &object = *arguments.getAsObject();
  if (StopRequests::Handler handler = StopRequests::handlerOf(command))
    return (stopped->*handler)(object);
  if (command == "initialize")
    return initialize(object);
  if (command == "launch")
    return start(arguments);
  if (command == "setBreakpoints")
    return setBreakpoints(arguments);
  if (command == "threads")
    return json::Object{
        {"threads",
         json::Array{json::Object{
             {"id", threadId},
             {"name",
              debugger ? lsp::validText("@" + debugger->plan().replay.function)
                       : "main"}}}}};
  if (command == "source" && launch)
    return json::Object{{"content", lsp::validText(launch->source->text)},
                        {"mimeType", "text/x-mlir"}};
  if (std::optional<Resumption> how = resumptionOf(command)) {
    resumption = how;
    return how == Resumption::Continue
               ? json::Object{{"allThreadsContinued", true}}
               : json::Object();
  }
  if (command == "configurationDone") {
    isConfigured = true;
  } else if (command == "setExceptionBreakpoints") {
    const json::Array *filters = object.getArray("filters");
    if (!filters)
      return llvm::createStringError(
          "setExceptionBreakpoints needs its filters");
    stopsAtFaults = llvm::is_contained(*filters, "fault");
    applyBreakpoints();
  } else if (command == "pause" || command == "source") {
    if (!debugger || hasEnded)
      return llvm::createStringError("nothing is running");
    if (!stopped)
      debugger->pause(StopReason::Pause);
  } else {
    return llvm::createStringError("slicewise does not support the request '" +
                                   command + "'");
  }
  return json::Object();
}

Session::Body Session::initialize(const json::Object &arguments) {
  conventions = {arguments.getBoolean("linesStartAt1").value_or(true),
                 arguments.getBoolean("columnsStartAt1").value_or(true),
                 arguments.getString("pathFormat") == "uri"};
  pendingEvents.push_back(eventOf("initialized"));
  return json::Object{
      {"supportsConfigurationDoneRequest", true},
      {"supportsConditionalBreakpoints", true},
      {"supportsHitConditionalBreakpoints", true},
      {"supportsLogPoints", true},
      {"supportsEvaluateForHovers", true},
      {"supportsExceptionInfoRequest", true},
      {"supportsDelayedStackTraceLoading", true},
      {"exceptionBreakpointFilters",
       json::Array{json::Object{
           {"filter", "fault"}, {"label", "Faults"}, {"default", true}}}}};
}

Session::Body Session::start(const json::Value &arguments) {
  if (debugger)
    return llvm::createStringError("a function has been launched already");
  llvm::Expected<Launch> wanted =
      Launch::read(arguments, options, *conventions);
  if (!wanted)
    return wanted.takeError();
  Analyzer::limitRuns(options.threads, os::physicalMemorySize() / 4 * 3);
  Debugger::Hooks hooks{std::bind_front(&Session::waitAtStop, this),
                        [this] {
                          flushOutput();
                          while (os::isReadable(client.descriptor()))
                            takeRequest();
                        },
                        [this](std::string_view text) { output += text; },
                        [this](const std::string &message) {
                          flushOutput();
                          send(outputEventOf("console", message + "\n"));
                        }};
  if (llvm::Error error =
          Debugger::open(options.dialects, std::move(wanted->request), hooks)
              .moveInto(debugger))
    return error;
  launch = std::move(*wanted);
  applyBreakpoints();
  for (int64_t id : breakpoints.ids())
    pendingEvents.push_back(eventOf(
        "breakpoint", json::Object{{"reason", "changed"},
                                   {"breakpoint", breakpoints.describe(id)}}));
  return json::Object();
}

Session::Body Session::setBreakpoints(const json::Value &arguments) {
  llvm::Expected<std::vector<int64_t>> ids = breakpoints.set(arguments);
  if (!ids)
    return ids.takeError();
  applyBreakpoints();
  json::Array list;
  for (int64_t id : *ids)
    list.push_back(breakpoints.describe(id));
  return json::Object{{"breakpoints", std::move(list)}};
}

void Session::applyBreakpoints() {
  if (!debugger)
    return;
  debugger->stopAtFaults(stopsAtFaults && !launch->isWithoutStops);
  if (!launch->isWithoutStops)
    breakpoints.apply(*launch->source, launch->firstStop, *debugger);
}

void Session::flushOutput() {
  if (!output.empty())
    send(outputEventOf("stdout", std::exchange(output, {})));
}

Resumption Session::waitAtStop(const DebugStop &stop,
                               DebugInspector &inspector) {
  static constexpr const char *reasons[] = {"entry", "step", "breakpoint",
                                            "pause", "exception"};
  json::Object body{{"reason", reasons[llvm::to_underlying(stop.reason)]},
                    {"threadId", threadId},
                    {"allThreadsStopped", true}};
  std::vector<int64_t> ids = stop.breakpoints;
  std::erase(ids, Breakpoints::firstStopId);
  if (!ids.empty())
    body["hitBreakpointIds"] = ids;
  if (stop.fault) {
    body["description"] = "Paused at a fault";
    body["text"] =
        lsp::validText(stop.fault->message + " [" + stop.fault->kind + "]");
  }
  flushOutput();
  send(eventOf("stopped", std::move(body)));
  StopRequests requests(stop, inspector, *launch);
  for (stopped = &requests; !resumption;)
    takeRequest();
  stopped = nullptr;
  return *std::exchange(resumption, std::nullopt);
}

void Session::run() {
  auto say = [&](llvm::StringRef category, const std::string &text) {
    send(outputEventOf(category, text + "\n"));
  };
  const RunResult &plan = debugger->plan();
  say("console", "Running @" + plan.replay.function + " with " +
                     document::describeInput(plan.replay));
  for (const std::string &remark : plan.remarks)
    say("console", "note: " + remark);
  size_t remarkCount = plan.remarks.size();
  if (launch->stopsOnEntry && !launch->isWithoutStops)
    debugger->pause(StopReason::Entry);
  llvm::Expected<RunResult> result = debugger->run();
  flushOutput();
  if (!result) {
    say("stderr", llvm::toString(result.takeError()));
  } else {
    for (const RunFault &fault : result->faults)
      say("stderr", describeFault(fault, *launch->source));
    for (const ShownValue &value :
         llvm::concat<ShownValue>(result->results, result->buffers))
      say("console", value.name + ": " + value.summary);
    for (const std::string &remark :
         llvm::drop_begin(result->remarks, remarkCount))
      say("console", "note: " + remark);
  }
  send(eventOf(
      "exited",
      json::Object{{"exitCode", llvm::to_underlying(
                                    result ? result->outcome
                                           : RunResult::RunStatus::NotRun)}}));
  send(eventOf("terminated"));
}

} // namespace slicewise::dap
