#include "lint/Reports.h"

#include "text/Lines.h"

#include <nlohmann/json.hpp>

namespace slicewise {

using Json = nlohmann::ordered_json;

static Json rangeOf(Span span, const LineIndex &lines) {
  auto positionOf = [&](size_t offset) {
    Position position = lines.positionOf(offset, ColumnUnit::CodePoint);
    return Json{{"line", position.line + 1}, {"column", position.column + 1}};
  };
  return {{"start", positionOf(span.begin)}, {"end", positionOf(span.end)}};
}

static Json toJson(const Finding &finding, const std::string &path,
                   const LineIndex &lines) {
  Json notes = Json::array();
  for (const Note &note : finding.notes)
    notes.push_back(
        {{"message", note.message}, {"range", rangeOf(note.span, lines)}});
  Json fixes = Json::array();
  for (const Fix &fix : finding.fixes) {
    Json edits = Json::array();
    for (const Edit &edit : fix.edits)
      edits.push_back(
          {{"range", rangeOf(edit.span, lines)}, {"text", edit.text}});
    fixes.push_back({{"title", fix.title},
                     {"safe", fix.safe},
                     {"edits", std::move(edits)}});
  }
  return {{"file", path},
          {"rule", finding.rule},
          {"severity", nameOf(finding.severity)},
          {"message", finding.message},
          {"range", rangeOf(finding.span, lines)},
          {"notes", std::move(notes)},
          {"fixes", std::move(fixes)}};
}

void writeJsonReport(llvm::ArrayRef<CheckedFile> files,
                     llvm::raw_ostream &out) {
  Json findings = Json::array();
  for (const CheckedFile &file : files) {
    LineIndex lines(file.text);
    for (const Finding &finding : file.findings)
      findings.push_back(toJson(finding, file.path, lines));
  }
  Json report{{"version", 1}, {"findings", std::move(findings)}};
  out << report.dump(2, ' ', /*ensure_ascii=*/false,
                     Json::error_handler_t::replace)
      << "\n";
}

} // namespace slicewise
