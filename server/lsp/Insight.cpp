#include "lsp/Insight.h"

#include "ide/SliceViews.h"
#include "lsp/PlainText.h"

namespace slicewise::lsp {

using namespace api;
using namespace document;
using namespace ide;
using namespace text;

/// Whether the token is among a slice's results, its name, or its offsets,
/// sizes and strides. The generic form has those in arrays and as operands.
static bool isAboutSlice(size_t token, Span slice, const SyntaxTree &syntax) {
  const Tokens &tokens = syntax.tokens;
  Statement statement = syntax.firstStatementIn(tokens.rangeOf(slice));
  if (token <= statement.name)
    return true;
  bool isGeneric = tokens.is(statement.name, TokenKind::String);
  size_t endOfType = 0;
  for (size_t index : syntax.tokensOutside({statement.name + 1, token + 1},
                                           syntax.regionsOf(statement))) {
    if (index < endOfType)
      continue;
    bool isList = tokens.isOneOf(index, "[") || tokens.is(index, "array") ||
                  (isGeneric && index == statement.name + 1);
    if (isList && token < syntax.after(index))
      return true;
    endOfType = tokens.afterParameters(index);
  }
  return false;
}

/// Whether a hover at `offset` may show the verdict on a slice op. This guesses
/// from the op's name, so that other hovers do not wait for the proofs.
static bool mayShowVerdict(const Document &document, size_t offset) {
  const SyntaxTree &syntax = document.tree();
  size_t token = syntax.tokens.indexAt(offset);
  size_t node = syntax.statements().nodeAt(token);
  if (node == Statements::none)
    return false;
  const Statement &statement = syntax.statements()[node].statement;
  llvm::StringRef name = syntax.opName(statement);
  return (name.ends_with("_slice") || name.contains("subview") ||
          name.contains("subtensor") ||
          document.toolchain().foreignSlices.contains(name.str())) &&
         isAboutSlice(token, syntax.tokens.span(statement.tokens), syntax);
}

void hoverAt(OpenFile &file, const PlaceParams &params, const Answer &answer) {
  size_t offset = file.offsetOf(params);
  auto convert = [&file, offset](std::string text) -> json::Value {
    const SyntaxTree &syntax = file.document().tree();
    size_t token = syntax.tokens.indexAt(offset);
    // Editors truncate long hovers, so the slice's diagram comes first.
    for (const SliceVerdict &slice :
         file.document().verdictsAt({offset, offset}))
      if (slice.statement.contains(offset) &&
          syntax.tokens.span(token).contains(offset) &&
          isAboutSlice(token, slice.statement, syntax))
        text.insert(0, hoverOf(slice, file.client.wantsImages) +
                           (text.empty() ? "" : "\n\n---\n\n"));
    if (text.empty())
      return nullptr;
    bool isMarkdown = file.client.prefersMarkdown;
    return json::Object{
        {"contents",
         json::Object{
             {"kind", isMarkdown ? "markdown" : "plaintext"},
             {"value", validText(isMarkdown ? text : plainTextOf(text))}}},
        {"range", file.rangeOf(syntax.tokens.span(token))}};
  };
  auto ask = [=, &file](const Outcome<std::monostate> &isCurrent) {
    if (!isCurrent)
      return answer(isCurrent.error());
    file.document().askAt<HoverRequest>(
        {offset, offset}, converting<std::string>(answer, convert));
  };
  if (mayShowVerdict(file.document(), offset))
    file.document().awaitVerdicts({offset, offset}, ask);
  else
    ask(std::monostate());
}

/// Returns the hints that are known. Until the analysis is complete, a
/// statement without a new verdict keeps the hint that it had.
static json::Value hintsIn(OpenFile &file, Span shown) {
  std::map<Span, std::string> labels;
  for (const SliceVerdict &slice : file.document().verdictsAt(shown))
    labels[slice.statement] = summaryOf(slice);
  if (file.document().unitsBelow(Depth::Rewrites) > 0) {
    file.hasOutdatedHints = true;
    labels.insert(file.sentHints.begin(), file.sentHints.end());
  }
  file.sentHints.assign(labels.begin(), labels.end());
  json::Array hints;
  for (const auto &[statement, label] : labels)
    if (!label.empty() && statement.touches(shown))
      hints.push_back(
          json::Object{{"position", jsonOf(file.positionOf(statement.end))},
                       {"label", label},
                       {"paddingLeft", true}});
  return hints;
}

void inlayHintsIn(OpenFile &file, const PlaceParams &params,
                  const Answer &answer) {
  Span shown = params.range ? file.spanOf(*params.range)
                            : Span{0, file.document().text().size()};
  auto convert = [&file, shown](const auto &) { return hintsIn(file, shown); };
  // A client that can be told to ask again need not wait for the whole file.
  if (file.client.supportsHintRefresh)
    file.document().awaitVerdicts(shown,
                                  converting<std::monostate>(answer, convert));
  else
    file.document().analyze(Depth::Rewrites,
                            converting<std::vector<Finding>>(answer, convert));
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

} // namespace slicewise::lsp
