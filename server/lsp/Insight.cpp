#include "lsp/Insight.h"

#include "ide/SliceViews.h"
#include "lsp/PlainText.h"

namespace slicewise::lsp {

void hoverAt(OpenFile &file, const PlaceParams &params, const Answer &answer) {
  size_t offset = file.offsetOf(params);
  auto convert = [&file, offset](std::string text) -> json::Value {
    if (text.empty())
      return nullptr;
    const SyntaxTree &syntax = file.document().tree();
    const Statements &tree = syntax.statements();
    size_t token = syntax.tokens.indexAt(offset);
    const Statement &statement = tree[tree.nodeAt(token)].statement;
    // An editor cuts a hover short, so the picture comes first.
    for (const SliceVerdict &slice :
         file.document().verdictsAt({offset, offset}))
      if (slice.statement.contains(offset) && token <= statement.name)
        text.insert(0, hoverOf(slice, file.client.wantsImages) + "\n\n---\n\n");
    bool isMarkdown = file.client.prefersMarkdown;
    return json::Object{
        {"contents",
         json::Object{
             {"kind", isMarkdown ? "markdown" : "plaintext"},
             {"value", validText(isMarkdown ? text : plainTextOf(text))}}},
        {"range", file.rangeOf(syntax.tokens.span(token))}};
  };
  file.document().askAt<HoverRequest>({offset, offset},
                                      converting<std::string>(answer, convert));
}

void inlayHintsIn(OpenFile &file, const PlaceParams &params,
                  const Answer &answer) {
  Span shown = params.range ? file.spanOf(*params.range)
                            : Span{0, file.document().text().size()};
  file.document().analyze(
      Depth::Rewrites,
      converting<std::vector<Finding>>(answer, [&file, shown](const auto &) {
        json::Array hints;
        for (const SliceVerdict &slice : file.document().verdictsAt(shown)) {
          if (std::string label = summaryOf(slice); !label.empty())
            hints.push_back(json::Object{
                {"position", jsonOf(file.positionOf(slice.statement.end))},
                {"label", label},
                {"paddingLeft", true}});
        }
        return hints;
      }));
}

void pullDiagnostics(OpenFile &file, const PlaceParams &,
                     const Answer &answer) {
  auto report =
      converting<std::vector<Finding>>(answer, [&file](const auto &findings) {
        file.hasOutdatedPull = file.document().unitsBelow(Depth::Rewrites) > 0;
        return json::Object{{"kind", "full"},
                            {"items", file.diagnosticsOf(findings)}};
      });
  // A client that can be told to ask again gets the errors first.
  if (file.client.supportsRefresh)
    file.document().awaitFirstErrors(report);
  else
    file.document().analyze(Depth::Rewrites, report);
}

void previewAt(OpenFile &file, const PlaceParams &params,
               const Answer &answer) {
  Span place{0, file.document().text().size()};
  if (params.position) {
    const OutlineItem *function =
        file.document().functionAt(file.offsetOf(params));
    if (!function)
      return answer(file.previewOf({}));
    place = function->span;
  }
  file.document().preview(
      place,
      converting<PreviewResult>(answer, [&file](const PreviewResult &result) {
        return file.previewOf(result);
      }));
}

} // namespace slicewise::lsp
