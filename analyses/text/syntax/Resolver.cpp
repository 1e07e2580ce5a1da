// The parts of `Resolver` that all kinds of names share, and the resolution of
// blocks and aliases.

#include "text/syntax/Resolver.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::text {

using Kind = Statement::Kind;

char Resolver::sigilOf(size_t token) const {
  switch (tokens[token].kind) {
  case TokenKind::Value:
    return '%';
  case TokenKind::Block:
    return '^';
  case TokenKind::Symbol:
  case TokenKind::String:
    return '@';
  case TokenKind::Attribute:
    return '#';
  case TokenKind::Type:
    return '!';
  default:
    return '\0';
  }
}

Span Resolver::spanOf(size_t token) const {
  size_t begin = tokens[token].begin;
  return {begin, begin + tokens.plainName(token).size()};
}

llvm::StringRef Resolver::nameOf(size_t token) const {
  if (sigilOf(token) != '@')
    return spanOf(token).of(tokens.text());
  llvm::StringRef name = withoutQuotes(tokens.spelling(token));
  return name.contains('\\')
             ? llvm::StringRef(unescaped(name)).copy(unescapedNames)
             : name;
}

size_t Resolver::nameAt(size_t offset) const {
  size_t token = tokens.indexAt(offset);
  if (tokens.span(token).contains(offset) && definitionOf(token) != none)
    return token;
  return token > 0 && tokens[token - 1].end == offset &&
                 definitionOf(token - 1) != none
             ? token - 1
             : none;
}

TokenRange Resolver::scopeOf(size_t node) const {
  return tree[node].region == none
             ? syntax.brackets.chunkAt(tree[node].statement.tokens.begin)
             : syntax.brackets.inside(tree[node].region);
}

TokenRange Resolver::extentOf(size_t definition) const {
  size_t node = tree.nodeAt(definition);
  return llvm::is_contained(argumentsOf(node), definition)
             ? tree[node].statement.tokens
             : scopeOf(node);
}

size_t Resolver::definitionOf(size_t token) const {
  char sigil = sigilOf(token);
  size_t node = sigil ? tree.nodeAt(token) : none;
  if (node == none)
    return none;
  if (sigil == '%')
    return valueDefinitionOf(node, token);
  if (sigil == '@')
    return symbolDefinitionOf(node, token);
  const Statement &statement = tree[node].statement;
  if (statement.kind != Kind::Op && token == statement.name)
    return token;
  if (sigil == '^')
    return syntax.names.definitionIn(scopeOf(node), nameOf(token));
  // `#dialect<...>` is no alias, even if one has that name.
  if (nameOf(token).contains('.') ||
      (tokens.isOneOf(token + 1, "<") &&
       tokens[token + 1].begin == tokens[token].end))
    return none;
  return syntax.names.definitionIn(syntax.brackets.chunkAt(token),
                                   nameOf(token));
}

std::vector<size_t> Resolver::occurrencesOf(size_t definition) const {
  char sigil = sigilOf(definition);
  llvm::StringRef name = nameOf(definition);
  TokenRange range =
      sigil == '@' ? syntax.brackets.chunkAt(definition) : extentOf(definition);
  std::vector<size_t> occurrences;
  // Only the definition can be a string. Other strings are skipped, because
  // some hold megabytes of weights.
  for (size_t token = range.begin; token < range.end; ++token)
    if (token == definition ||
        (sigilOf(token) == sigil && !tokens.is(token, TokenKind::String) &&
         nameOf(token) == name && definitionOf(token) == definition))
      occurrences.push_back(token);
  return occurrences;
}

} // namespace slicewise::text
