#include "engine/Messages.h"

#include <nlohmann/json.hpp>

namespace slicewise {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Span, begin, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Edit, span, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, message, span)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fix, title, safe, edits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MlirDiagnostic, isNote, message, place, lead)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, rule, severity, message, span,
                                   statement, notes, fixes, mlirMessage,
                                   mlirDiagnostics, needsConfirmation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CoveredRange, begin, end, extent, isDropped)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SliceVerdict, statement, verdict, dimensions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Step, pattern, summary, outcome, span, diff)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unit, owned, isExcerpt)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, task, unit, depth, rules, fixed,
                                   unsafelyFixed, cursor, crashSites)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Response, findings, verdicts, steps, edits,
                                   fixCount, text, words, failure)

static std::string pack(const nlohmann::json &value) {
  std::string message;
  nlohmann::json::to_msgpack(value, message);
  return message;
}

// The unit's text follows as it is: the library takes strings byte by byte.
std::string encode(const Request &request) {
  std::string fields = pack(request);
  size_t size = fields.size();
  return std::string(reinterpret_cast<const char *>(&size), sizeof size) +
         fields + request.unit.text;
}
std::string encode(const Response &response) { return pack(response); }

Request decodeRequest(std::string_view message) {
  size_t size = 0;
  message.copy(reinterpret_cast<char *>(&size), sizeof size);
  message.remove_prefix(sizeof size);
  Request request = nlohmann::json::from_msgpack(message.substr(0, size));
  request.unit.text = message.substr(size);
  return request;
}
Response decodeResponse(std::string_view message) {
  return nlohmann::json::from_msgpack(message);
}

} // namespace slicewise
