#include "dap/StopRequests.h"

#include "commands/run/Npz.h"
#include "commands/run/Sources.h"
#include "lsp/Protocol.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

namespace slicewise::dap {

using namespace api;
using lsp::validText;

StopRequests::Handler StopRequests::handlerOf(llvm::StringRef command) {
  return llvm::StringSwitch<Handler>(command)
      .Case("stackTrace", &StopRequests::stackTrace)
      .Case("scopes", &StopRequests::scopes)
      .Case("variables", &StopRequests::variables)
      .Case("evaluate", &StopRequests::evaluate)
      .Case("exceptionInfo", &StopRequests::exceptionInfo)
      .Case("slicewise/inlineValues", &StopRequests::inlineValues)
      .Case("slicewise/saveValue", &StopRequests::saveValue)
      .Default(nullptr);
}

std::string describeFault(const RunFault &fault, const Source &source) {
  std::string text =
      llvm::formatv("line {0}: {1} [{2}]", source.lineNumberOf(fault.span),
                    fault.message, fault.kind);
  for (const Note &note : fault.notes)
    text += llvm::formatv("\nline {0}: {1}", source.lineNumberOf(note.span),
                          note.message);
  return text;
}

namespace {
/// Reads the numbers of a request, and remembers the first that is wrong.
class NumberReader {
public:
  explicit NumberReader(const json::Object &arguments) : arguments(arguments) {}

  int64_t get(llvm::StringRef key, std::optional<int64_t> otherwise = {}) {
    std::optional<int64_t> number =
        arguments.get(key) ? arguments.getInteger(key) : otherwise;
    if (!(number >= 0) && wrongKey.empty())
      wrongKey = key;
    return std::max<int64_t>(number.value_or(0), 0);
  }
  llvm::Error takeError() const {
    if (wrongKey.empty())
      return llvm::Error::success();
    return llvm::createStringError(
        wrongKey + " must be a whole number that is not negative");
  }

private:
  const json::Object &arguments;
  llvm::StringRef wrongKey;
};
} // namespace

StopRequests::Body StopRequests::stackTrace(const json::Object &arguments) {
  NumberReader numbers(arguments);
  size_t start = numbers.get("startFrame", 0);
  size_t count = numbers.get("levels", 0);
  if (llvm::Error error = numbers.takeError())
    return error;
  std::vector<DebugFrame> all = run.frames();
  json::Array frames;
  for (const DebugFrame &frame :
       llvm::ArrayRef(all)
           .drop_front(std::min(start, all.size()))
           .take_front(count > 0 ? count : all.size())) {
    json::Object entry{{"id", frame.id},
                       {"name", validText(frame.name)},
                       {"source", launch.source->describe()}};
    launch.source->addPosition(frame.statement, entry);
    frames.push_back(std::move(entry));
  }
  return json::Object{{"stackFrames", std::move(frames)},
                      {"totalFrames", all.size()}};
}

static json::Object childrenOf(const DebugVariable &variable) {
  json::Object entry{{"variablesReference", variable.reference}};
  if (variable.reference == 0)
    return entry;
  entry["namedVariables"] = variable.namedCount;
  entry["indexedVariables"] =
      std::min<int64_t>(variable.indexedCount, INT32_MAX);
  return entry;
}

StopRequests::Body StopRequests::scopes(const json::Object &arguments) {
  NumberReader numbers(arguments);
  int64_t frame = numbers.get("frameId");
  std::vector<DebugVariable> groups;
  if (llvm::Error error = numbers.takeError())
    return error;
  if (llvm::Error error = run.scopes(frame).moveInto(groups))
    return error;
  json::Array list;
  for (const DebugVariable &group : groups) {
    json::Object entry = childrenOf(group);
    entry["name"] = group.name;
    entry["expensive"] =
        group.namedCount > static_cast<int64_t>(limits::maxListedVariables);
    if (list.empty())
      entry["presentationHint"] = "locals";
    list.push_back(std::move(entry));
  }
  return json::Object{{"scopes", std::move(list)}};
}

StopRequests::Body StopRequests::variables(const json::Object &arguments) {
  NumberReader numbers(arguments);
  int64_t reference = numbers.get("variablesReference");
  ChildRange range{arguments.getString("filter") != "indexed",
                   arguments.getString("filter") != "named",
                   numbers.get("start", 0), numbers.get("count", 0)};
  std::vector<DebugVariable> children;
  if (llvm::Error error = numbers.takeError())
    return error;
  if (llvm::Error error = run.children(reference, range).moveInto(children))
    return error;
  json::Array list;
  for (const DebugVariable &child : children) {
    json::Object entry = childrenOf(child);
    entry["name"] = validText(child.name);
    entry["value"] = validText(child.value);
    if (!child.type.empty())
      entry["type"] = validText(child.type);
    if (!child.expression.empty())
      entry["evaluateName"] = validText(child.expression);
    // VS Code chooses the commands of a variable's menu by this.
    if (child.isArray)
      entry["__vscodeVariableMenuContext"] = "array";
    list.push_back(std::move(entry));
  }
  return json::Object{{"variables", std::move(list)}};
}

StopRequests::Body StopRequests::evaluate(const json::Object &arguments) {
  std::vector<DebugFrame> frames = run.frames();
  NumberReader numbers(arguments);
  int64_t frame =
      numbers.get("frameId", frames.empty() ? 0 : frames.front().id);
  DebugVariable variable;
  if (llvm::Error error = numbers.takeError())
    return error;
  if (llvm::Error error =
          run.evaluate(arguments.getString("expression").value_or(""), frame)
              .moveInto(variable))
    return error;
  json::Object body = childrenOf(variable);
  body["result"] = validText(variable.value);
  body["type"] = validText(variable.type);
  return body;
}

StopRequests::Body
StopRequests::exceptionInfo(const json::Object & /*arguments*/) {
  if (!stop.fault)
    return llvm::createStringError("the run has not stopped at a fault");
  return json::Object{
      {"exceptionId", stop.fault->kind},
      {"description", validText(stop.fault->message)},
      {"breakMode", "always"},
      {"details",
       json::Object{{"stackTrace",
                     validText(describeFault(*stop.fault, *launch.source))}}}};
}

StopRequests::Body StopRequests::inlineValues(const json::Object &arguments) {
  std::vector<DebugVariable> groups;
  if (llvm::Error error =
          run.scopes(arguments.getInteger("frameId").value_or(0))
              .moveInto(groups))
    return error;
  json::Array list;
  for (const DebugVariable &variable :
       llvm::cantFail(run.children(groups.front().reference, {}))) {
    json::Object entry{{"name", validText(variable.name)},
                       {"value", validText(variable.value)}};
    launch.source->addPosition(*variable.definition, entry);
    list.push_back(std::move(entry));
  }
  return json::Object{{"values", std::move(list)}};
}

StopRequests::Body StopRequests::saveValue(const json::Object &arguments) {
  std::string path = arguments.getString("path").value_or("").str();
  SavedArrays saved;
  if (llvm::Error error =
          commands::checkArrayOutput("saving", path, launch.inputs))
    return error;
  if (llvm::Error error =
          run.save(arguments.getInteger("variablesReference").value_or(0),
                   arguments.getBoolean("widen").value_or(false))
              .moveInto(saved))
    return error;
  if (llvm::Error error = commands::writeArrays(path, saved))
    return error;
  return json::Object();
}

} // namespace slicewise::dap
