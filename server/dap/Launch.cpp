#include "dap/Launch.h"

#include "commands/run/Sources.h"
#include "document/Lowering.h"
#include "lsp/Protocol.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace slicewise::dap {

using namespace commands;

namespace {

struct LaunchArguments {
  std::string program;
  std::optional<std::string> text;
  std::string folder;
  std::optional<int64_t> line;
  std::optional<int64_t> stopAtLine;
  RunningOptions running;
  bool stopOnEntry = false;
  bool noDebug = false;
};

/// An argument may also be a JSON number or a boolean.
bool readArguments(const json::Value *list, std::vector<std::string> &arguments,
                   json::Path path) {
  if (list && !list->getAsArray())
    return path.report("expected an array"), false;
  if (list)
    for (const json::Value &each : *list->getAsArray())
      arguments.push_back(each.getAsString()
                              ? each.getAsString()->str()
                              : llvm::formatv("{0}", each).str());
  return true;
}

bool fromJSON(const json::Value &value, LaunchArguments &launch,
              json::Path path) {
  json::ObjectMapper object(value, path);
  RunningOptions &running = launch.running;
  uint64_t calls = 1;
  if (!object || !object.map("program", launch.program) ||
      !object.mapOptional("text", launch.text) ||
      !object.mapOptional("cwd", launch.folder) ||
      !object.mapOptional("line", launch.line) ||
      !object.mapOptional("stopAtLine", launch.stopAtLine) ||
      !object.mapOptional("function", running.function) ||
      !readArguments(value.getAsObject()->get("args"), running.arguments,
                     path.field("args")) ||
      !object.mapOptional("seed", running.seed) ||
      !object.mapOptional("numbers", running.numbers) ||
      !object.mapOptional("calls", calls) ||
      !object.mapOptional("stopOnEntry", launch.stopOnEntry) ||
      !object.mapOptional("noDebug", launch.noDebug))
    return false;
  if (constexpr uint64_t mostCalls = 1000; calls < 1 || calls > mostCalls)
    return path.field("calls").report("expected a number from 1 to 1000"),
           false;
  running.callCount = calls;
  return true;
}

} // namespace

llvm::Expected<Launch> Launch::read(const json::Value &arguments,
                                    const AdapterOptions &options,
                                    Conventions conventions) {
  LaunchArguments given;
  if (json::Path::Root root("launch"); !fromJSON(arguments, given, root))
    return root.getError();
  if (std::error_code error =
          given.folder.empty() ? std::error_code()
                               : llvm::sys::fs::set_current_path(given.folder))
    return llvm::createStringError("cannot enter " + given.folder + ": " +
                                   error.message());
  given.running.lowering = options.lowering;
  given.running.budget = api::defaultRunBudget;
  Launch launch{.request = {.allowsOpaque = true, .mostShownElements = 0},
                .inputs = options.inputs,
                .stopsOnEntry = given.stopOnEntry,
                .isWithoutStops = given.noDebug};
  api::RunRequest &request = launch.request;
  if (llvm::Error error = given.running.settings().moveInto(request.settings))
    return error;

  workers::Engine engine(options.dialects, 1);
  llvm::SmallString<256> name(
      lsp::pathOf(given.program).value_or(given.program));
  bool isGenerated = false;
  if (given.text) {
    request.content = std::move(*given.text);
  } else {
    if (std::error_code error = llvm::sys::fs::make_absolute(name))
      return llvm::errorCodeToError(error);
    llvm::sys::path::remove_dots(name);
    llvm::Expected<ProgramSource> file =
        readProgram(name.str().str(), given.running.disassembly(), engine);
    if (!file)
      return file.takeError();
    request.content = std::move(file->text);
    request.bytecode = file->bytecode;
    isGenerated = file->isDisassembled;
  }
  launch.inputs.add(name.str().str());
  given.running.addInputs(launch.inputs);
  launch.source = std::make_unique<Source>(name.str().str(), request.content,
                                           isGenerated, conventions);
  if (std::optional<Span> line =
          given.line ? launch.source->restOfLine(*given.line, {})
                     : std::nullopt;
      line && request.settings.function.empty())
    request.cursor = std::min(
        request.content.find_first_not_of(" \t", line->begin), line->end);
  if (given.stopAtLine)
    launch.firstStop = launch.source->restOfLine(*given.stopAtLine, {});

  if (llvm::Error error =
          document::Lowering(engine, options.lowering).lowerInPlace(request))
    return error;
  if (request.content != launch.source->text) {
    launch.source = std::make_unique<Source>(name.str().str(), request.content,
                                             /*isGenerated=*/true, conventions);
    launch.stopsOnEntry = true;
    launch.firstStop.reset();
  }
  return launch;
}

} // namespace slicewise::dap
