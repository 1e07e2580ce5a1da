#include "dap/Breakpoints.h"

#include "lsp/Protocol.h"

namespace slicewise::dap {

static bool fromJSON(const json::Value &value, Breakpoints::Wanted &wanted,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("line", wanted.line) &&
         object.map("column", wanted.column) &&
         object.map("condition", wanted.condition) &&
         object.map("hitCondition", wanted.hitCondition) &&
         object.map("logMessage", wanted.logMessage);
}

llvm::Expected<std::vector<int64_t>>
Breakpoints::set(const json::Value &arguments) {
  json::Path::Root root("setBreakpoints");
  json::ObjectMapper object(arguments, root);
  std::vector<Wanted> list;
  std::vector<int64_t> lines;
  if (!object || !object.mapOptional("breakpoints", list) ||
      !object.mapOptional("lines", lines))
    return root.getError();
  const json::Object *source = arguments.getAsObject()->getObject("source");
  if (!source)
    return llvm::createStringError("setBreakpoints needs a source");
  if (!arguments.getAsObject()->get("breakpoints"))
    for (int64_t line : lines)
      list.push_back({line});

  std::map<int64_t, Entry> old;
  for (int64_t id : ids())
    if (const json::Object &own = entries[id].source;
        own.getString("path") == source->getString("path") &&
        own.getInteger("sourceReference").value_or(0) ==
            source->getInteger("sourceReference").value_or(0))
      old.insert(entries.extract(id));
  std::vector<int64_t> result;
  for (Wanted &wanted : list) {
    // A breakpoint that stays keeps its id, and with that its count of hits.
    auto same = llvm::find_if(
        old, [&](const auto &entry) { return entry.second.wanted == wanted; });
    result.push_back(same == old.end() ? ++lastId : old.extract(same).key());
    entries[result.back()] = {*source, std::move(wanted)};
  }
  return result;
}

std::vector<int64_t> Breakpoints::ids() const {
  auto keys = llvm::make_first_range(entries);
  return {keys.begin(), keys.end()};
}

void Breakpoints::apply(const Source &source, std::optional<Span> firstStop,
                        api::Debugger &debugger) {
  auto unverified = [](const std::string &why) {
    return json::Object{{"verified", false},
                        {"reason", "failed"},
                        {"message", lsp::validText(why)}};
  };
  std::vector<api::BreakpointRequest> requests;
  for (auto &[id, entry] : entries) {
    const Wanted &wanted = entry.wanted;
    std::optional<Span> place = source.restOfLine(wanted.line, wanted.column);
    if (!source.is(entry.source))
      entry.state = unverified("this is not the text that is being run");
    else if (!place)
      entry.state = unverified("the text has no such line");
    else
      requests.push_back({id, *place, wanted.condition.value_or(""),
                          wanted.hitCondition.value_or(""),
                          wanted.logMessage.value_or("")});
  }
  if (firstStop)
    requests.push_back({.id = firstStopId, .place = *firstStop, .count = "1"});
  for (auto [request, place] :
       llvm::zip(requests, debugger.setBreakpoints(requests))) {
    if (request.id == firstStopId)
      continue;
    json::Object &state = entries[request.id].state;
    state = place.error.empty() ? json::Object{{"verified", true},
                                               {"source", source.describe()}}
                                : unverified(place.error);
    if (place.error.empty())
      source.addPosition(place.statement, state);
    // Only a breakpoint inside a line is shown with its column.
    if (!entries[request.id].wanted.column)
      state.erase("column");
  }
}

json::Object Breakpoints::describe(int64_t id) const {
  const Entry &entry = entries.at(id);
  json::Object breakpoint = entry.state;
  if (breakpoint.empty())
    breakpoint = json::Object{{"verified", false}, {"reason", "pending"}};
  breakpoint["id"] = id;
  breakpoint.try_emplace("line", entry.wanted.line);
  return breakpoint;
}

} // namespace slicewise::dap
