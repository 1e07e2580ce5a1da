#pragma once

#include "api/RunRequests.h"
#include "support/Lines.h"

#include "llvm/Support/raw_ostream.h"

#include <nlohmann/json.hpp>

namespace slicewise::report {

using Json = nlohmann::ordered_json;

/// Returns an empty object with room for `keys` entries. An object copies all
/// its values whenever it grows.
inline Json objectFor(size_t keys) {
  Json object = Json::object();
  object.get_ref<Json::object_t &>().reserve(keys);
  return object;
}

/// Converts a span to JSON. Lines and columns count from 1, and columns count
/// code points.
inline Json rangeOf(Span span, const LineIndex &lines) {
  auto positionOf = [&](size_t offset) {
    Position position = lines.positionOf(offset, ColumnUnit::CodePoint);
    Json json = objectFor(2);
    json["line"] = position.line + 1;
    json["column"] = position.column + 1;
    return json;
  };
  Json json = objectFor(2);
  json["start"] = positionOf(span.begin);
  json["end"] = positionOf(span.end);
  return json;
}

inline Json notesOf(const std::vector<Note> &notes, const LineIndex &lines) {
  Json list = Json::array();
  for (const Note &note : notes)
    list.push_back(
        {{"message", note.message}, {"range", rangeOf(note.span, lines)}});
  return list;
}

inline Json textOrNull(const std::string &text) {
  return text.empty() ? Json() : Json(text);
}

inline Json inputAsJson(const api::Replay &input) {
  return {{"arguments", input.arguments},
          {"seed", input.seed},
          {"numbers", input.numbers},
          {"calls", input.callCount},
          {"opaque", input.isOpaque}};
}

/// Adds the keys that say whether a function's agreement is proved.
inline void addProofStatus(bool agrees, const ProofStatus &proof, Json &entry) {
  entry["proved"] = proof.isProved;
  if (proof.isProved)
    entry["assumptions"] = proof.assumptions;
  else if (agrees)
    entry["whyNotProved"] = proof.reason;
}

/// Adds the keys that say which values of a difference are wrong.
inline void addWrongValues(const WrongElements &wrong,
                           const FirstWrongValue &first, Json &entry) {
  if (wrong.count > 0)
    entry["wrongElements"] = {{"count", wrong.count},
                              {"shape", wrong.shape},
                              {"lines", wrong.lines()}};
  if (!first.name.empty())
    entry["firstWrongValue"] = {{"name", first.name},
                                {"counterpart", first.counterpart},
                                {"index", first.index},
                                {"before", first.before},
                                {"after", first.after}};
}

inline void writeJson(const Json &value, llvm::raw_ostream &out) {
  out << value.dump(2, ' ', /*ensure_ascii=*/false,
                    Json::error_handler_t::replace)
      << "\n";
}

} // namespace slicewise::report
