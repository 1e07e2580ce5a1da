#include "lsp/Insight.h"

#include "lsp/PlainText.h"
#include "navigation/Completion.h"
#include "navigation/SliceViews.h"

#include "llvm/Support/LSP/Protocol.h"

namespace slicewise::lsp {

/// Passes on that the text has changed, or else converts the result.
template <typename Result, typename Convert>
static Callback<Result> thenAnswer(const Answer &answer,
                                   const Convert &convert) {
  return [=](const std::optional<Result> &result) {
    answer(result ? std::optional<json::Value>(convert(*result))
                  : std::nullopt);
  };
}

void hoverAt(OpenFile &file, const PlaceParams &params, const Answer &answer) {
  size_t offset = file.offsetOf(params);
  auto convert = [&file, offset](const Response &response) -> json::Value {
    if (response.text.empty())
      return nullptr;
    NamesInPart part = file.namesAround(offset);
    const Names &names = part.names;
    size_t token = names.syntax.tokens.indexAt(offset - part.begin);
    const Statement &statement = names.tree[names.tree.nodeAt(token)].statement;
    std::string text = response.text;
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
        {"range", file.rangeOf(part.inFile(names.syntax.tokens.span(token)))}};
  };
  file.document().inspect(Task::Hover, {offset, offset},
                          thenAnswer<Response>(answer, convert));
}

void completeAt(OpenFile &file, const PlaceParams &params,
                const Answer &answer) {
  using ItemKind = llvm::lsp::CompletionItemKind;
  size_t offset = file.offsetOf(params);
  NamesInPart part = file.namesAround(offset);
  Completions found = completionsAt(part.names, offset - part.begin);
  found.typed = part.inFile(found.typed);
  auto convert = [&file, found](const Response &response) {
    static constexpr ItemKind kinds[] = {ItemKind::Variable, ItemKind::Function,
                                         ItemKind::Class, ItemKind::Field,
                                         ItemKind::Class};
    json::Array items;
    for (const std::string &word :
         response.words.empty() ? found.words : response.words)
      items.push_back(json::Object{
          {"label", validText(word)},
          {"kind", static_cast<int>(kinds[static_cast<size_t>(found.kind)])},
          {"textEdit", json::Object{{"range", file.rangeOf(found.typed)},
                                    {"newText", validText(word)}}}});
    // The ops of a dialect are only listed once its dot is typed.
    return json::Object{{"isIncomplete", found.kind == Completions::Kind::Op},
                        {"items", std::move(items)}};
  };
  if (found.kind == Completions::Kind::Op)
    file.document().listOps(found.typed, thenAnswer<Response>(answer, convert));
  else if (found.kind == Completions::Kind::ResultType)
    file.document().inspect(Task::CompleteResultType, found.typed,
                            thenAnswer<Response>(answer, convert));
  else
    answer(convert({}));
}

void inlayHintsIn(OpenFile &file, const PlaceParams &params,
                  const Answer &answer) {
  Span shown = params.range ? file.spanOf(*params.range)
                            : Span{0, file.document().text().size()};
  file.document().analyze(
      Depth::Rewrites,
      thenAnswer<std::vector<Finding>>(answer, [&file, shown](const auto &) {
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
      thenAnswer<std::vector<Finding>>(answer, [&file](const auto &findings) {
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
      place, thenAnswer<Response>(answer, [&file](const Response &response) {
        return file.previewOf(response);
      }));
}

} // namespace slicewise::lsp
