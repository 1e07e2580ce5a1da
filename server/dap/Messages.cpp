#include "dap/Messages.h"

#include "lsp/Protocol.h"

#include "llvm/Support/FormatVariadic.h"

namespace slicewise::dap {

json::Object responseTo(const json::Object &request, json::Object body) {
  return json::Object{
      {"type", "response"},
      {"request_seq", request.getInteger("seq").value_or(0)},
      {"command", request.getString("command").value_or("").str()},
      {"success", true},
      {"body", std::move(body)}};
}

json::Object errorResponseTo(const json::Object &request, ErrorKind kind,
                             llvm::StringRef message) {
  std::string text = lsp::validText(message);
  json::Object error{{"id", llvm::to_underlying(kind)}, {"format", text}};
  // A client takes what is between braces for the name of a variable.
  if (message.contains('{')) {
    error["format"] = "{_reason}";
    error["variables"] = json::Object{{"_reason", text}};
  }
  json::Object response =
      responseTo(request, json::Object{{"error", std::move(error)}});
  response["success"] = false;
  response["message"] = kind == ErrorKind::NotStopped ? "notStopped" : text;
  return response;
}

json::Object eventOf(llvm::StringRef name, json::Object body) {
  return json::Object{
      {"type", "event"}, {"event", name.str()}, {"body", std::move(body)}};
}

json::Object outputEventOf(llvm::StringRef category, llvm::StringRef text) {
  return eventOf("output", json::Object{{"category", category.str()},
                                        {"output", lsp::validText(text)}});
}

std::string serialize(json::Object message) {
  return llvm::formatv("{0}", json::Value(std::move(message)));
}

} // namespace slicewise::dap
