#include "lsp/Navigation.h"

#include "llvm/Support/LSP/Protocol.h"

namespace slicewise::lsp {

using llvm::lsp::SymbolKind;
static constexpr size_t none = Names::none;

namespace {
struct Mention {
  Span span;
  bool isDefinition;
};
} // namespace

/// Of the name at the cursor.
static std::vector<Mention> mentionsAt(OpenFile &file,
                                       const PlaceParams &params) {
  size_t offset = file.offsetOf(params);
  const Names &names = file.names();
  size_t definition = names.definitionOf(names.nameAt(offset));
  std::vector<Mention> mentions;
  if (definition != none)
    for (size_t token : names.occurrencesOf(definition))
      mentions.push_back({names.spanOf(token), token == definition});
  return mentions;
}

json::Value definitionAt(OpenFile &file, const PlaceParams &params) {
  json::Array locations;
  for (auto [span, isDefinition] : mentionsAt(file, params))
    if (isDefinition)
      locations.push_back(file.locationOf(span));
  return locations;
}

json::Value referencesAt(OpenFile &file, const PlaceParams &params) {
  json::Array locations;
  for (auto [span, isDefinition] : mentionsAt(file, params))
    if (params.includeDeclaration || !isDefinition)
      locations.push_back(file.locationOf(span));
  return locations;
}

json::Value highlightsAt(OpenFile &file, const PlaceParams &params) {
  constexpr int read = 2;
  constexpr int write = 3;
  json::Array highlights;
  for (auto [span, isDefinition] : mentionsAt(file, params))
    highlights.push_back(json::Object{{"range", file.rangeOf(span)},
                                      {"kind", isDefinition ? write : read}});
  return highlights;
}

json::Value renameRangeAt(OpenFile &file, const PlaceParams &params) {
  size_t token = file.names().nameAt(file.offsetOf(params));
  return token == none ? nullptr : file.rangeOf(file.names().spanOf(token));
}

llvm::Expected<json::Value> renameAt(OpenFile &file,
                                     const PlaceParams &params) {
  size_t definition =
      file.names().definitionOf(file.names().nameAt(file.offsetOf(params)));
  if (definition == none)
    return llvm::createStringError(
        "there is no name here whose definition is in this file");
  llvm::Expected<std::vector<Edit>> edits =
      file.names().rename(definition, params.newName);
  if (!edits)
    return edits.takeError();
  return file.workspaceEditOf(*edits);
}

/// The symbol or alias that a statement defines, or none.
static size_t symbolOf(const Names &names, size_t node) {
  const Statement &statement = names.tree[node].statement;
  size_t token = statement.kind == Statement::Kind::Alias
                     ? statement.name
                     : names.syntax.symbolOf(statement).value_or(none);
  return token != none && names.definitionOf(token) == token &&
                 !withoutQuotes(names.syntax.tokens.spelling(token)).empty()
             ? token
             : none;
}

static json::Object describeSymbol(const Names &names, size_t node,
                                   size_t token) {
  const Statement &statement = names.tree[node].statement;
  SymbolKind kind = names.tree[node].regions.empty() ? SymbolKind::Variable
                                                     : SymbolKind::Namespace;
  if (statement.kind == Statement::Kind::Alias)
    kind = SymbolKind::Constant;
  else if (names.syntax.isFunctionLike(statement))
    kind = SymbolKind::Function;
  return json::Object{
      {"name", validText(withoutQuotes(names.syntax.tokens.spelling(token)))},
      {"kind", static_cast<int>(kind)}};
}

/// Of the statements from `node` on that end before the token `end`.
static json::Array symbolsFrom(OpenFile &file, size_t &node, size_t end) {
  const Names &names = file.names();
  json::Array symbols;
  while (node < names.tree.size() &&
         names.tree[node].statement.tokens.begin < end) {
    size_t self = node++;
    size_t token = symbolOf(names, self);
    if (token == none)
      continue;
    TokenRange range = names.tree[self].statement.tokens;
    json::Object symbol = describeSymbol(names, self, token);
    symbol["range"] = file.rangeOf(names.syntax.tokens.span(range));
    symbol["selectionRange"] = file.rangeOf(names.spanOf(token));
    symbol["children"] = symbolsFrom(file, node, range.end);
    symbols.push_back(std::move(symbol));
  }
  return symbols;
}

void addWorkspaceSymbols(OpenFile &file, llvm::StringRef query,
                         json::Array &symbols) {
  const Names &names = file.names();
  for (size_t node = 0; node < names.tree.size(); ++node) {
    size_t token = symbolOf(names, node);
    if (token == none || !llvm::StringRef(names.syntax.tokens.spelling(token))
                              .contains_insensitive(query))
      continue;
    json::Object symbol = describeSymbol(names, node, token);
    symbol["location"] = file.locationOf(names.spanOf(token));
    symbols.push_back(std::move(symbol));
  }
}

json::Value documentSymbolsOf(OpenFile &file, const PlaceParams &) {
  size_t node = 0;
  if (file.client.supportsSymbolTree)
    return symbolsFrom(file, node, SIZE_MAX);
  json::Array flat;
  addWorkspaceSymbols(file, "", flat);
  return flat;
}

json::Value foldingRangesOf(OpenFile &file, const PlaceParams &) {
  const Names &names = file.names();
  const Tokens &tokens = names.syntax.tokens;
  std::vector<Span> folds;
  for (size_t node = 0; node < names.tree.size(); ++node) {
    for (size_t brace : names.tree[node].regions) {
      // The line of the closing brace stays in sight.
      size_t first = file.positionOf(tokens[brace].begin).line;
      size_t last =
          file.positionOf(
                  tokens[names.syntax.brackets.inside(brace).end - 1].end)
              .line;
      if (last > first)
        folds.push_back({first, last});
    }
  }
  if (folds.size() > file.client.mostFoldingRanges) {
    llvm::stable_sort(folds,
                      [](Span a, Span b) { return a.size() > b.size(); });
    folds.resize(file.client.mostFoldingRanges);
    llvm::sort(folds);
  }
  json::Array ranges;
  for (auto [first, last] : folds)
    ranges.push_back(json::Object{{"startLine", first}, {"endLine", last}});
  return ranges;
}

} // namespace slicewise::lsp
