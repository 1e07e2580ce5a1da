#include "lsp/SemanticTokens.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::lsp {

using llvm::StringRef;

static std::vector<StringRef> typesFor(const InitializeParams &client) {
  std::vector<StringRef> types;
  for (StringRef type : {"variable", "parameter", "function", "type", "macro",
                         "keyword", "namespace"})
    if (llvm::is_contained(client.tokenTypes, type))
      types.push_back(type);
  return types;
}

json::Value semanticTokenLegend(const InitializeParams &client) {
  return json::Object{{"tokenTypes", typesFor(client)},
                      {"tokenModifiers", client.supportsDeclarationModifier
                                             ? json::Array{"declaration"}
                                             : json::Array()}};
}

/// Empty if the token has none.
static StringRef semanticTypeOf(const Resolver &names, size_t token,
                                size_t definition) {
  switch (names.tokens[token].kind) {
  case TokenKind::Value:
    return definition != Resolver::none &&
                   definition >
                       names.tree[names.tree.nodeAt(definition)].statement.name
               ? "parameter"
               : "variable";
  case TokenKind::Symbol:
    return definition != Resolver::none &&
                   names.isModule(names.tree.nodeAt(definition))
               ? "namespace"
               : "function";
  case TokenKind::Type:
    return "type";
  case TokenKind::Attribute:
    return "macro";
  case TokenKind::Block:
    return "namespace";
  case TokenKind::Word:
    return names.tree[names.tree.nodeAt(token)].statement.name == token
               ? "keyword"
               : "";
  default:
    return "";
  }
}

json::Value semanticTokensOf(OpenFile &file, const PlaceParams &) {
  const Resolver &names = file.resolver();
  std::vector<StringRef> legend = typesFor(file.client);
  json::Array data;
  Position previous;
  for (size_t token = 0; token < names.tokens.size(); ++token) {
    size_t definition = names.definitionOf(token);
    StringRef name = semanticTypeOf(names, token, definition);
    auto type = llvm::find(legend, name);
    if (type == legend.end() && name == "parameter")
      type = llvm::find(legend, "variable");
    if (type == legend.end())
      continue;
    Position start = file.positionOf(names.tokens[token].begin);
    for (size_t number :
         {start.line - previous.line,
          start.column - (start.line == previous.line ? previous.column : 0),
          file.positionOf(names.tokens[token].end).column - start.column,
          static_cast<size_t>(type - legend.begin()),
          static_cast<size_t>(file.client.supportsDeclarationModifier &&
                              definition == token)})
      data.push_back(number);
    previous = start;
  }
  return json::Object{{"data", std::move(data)}};
}

} // namespace slicewise::lsp
