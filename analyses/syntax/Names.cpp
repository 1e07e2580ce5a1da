#include "syntax/Names.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace slicewise {

using Kind = Statement::Kind;

Names::Names(const SyntaxTree &syntax)
    : syntax(syntax), tree(syntax.statements()), tokens(syntax.tokens),
      definitions(tokens.size(), none) {
  for (size_t node = 0; node < tree.size(); ++node)
    defineNamesOf(node);
  for (size_t node = 0; node < tree.size(); ++node)
    resolveNamesOf(node);
}

/// A string is only ever defined as the `sym_name` of the generic form.
char Names::sigilOf(size_t token) const {
  if (tokens.is(token, TokenKind::String))
    return '@';
  char first =
      tokens.is(token, TokenKind::End) ? '\0' : tokens.spelling(token).front();
  return llvm::StringRef("%^@#!").contains(first) ? first : '\0';
}

llvm::StringRef Names::bareNameOf(size_t token) const {
  std::string_view spelling = spanOf(token).of(tokens.text());
  return sigilOf(token) == '@' ? withoutQuotes(spelling) : spelling.substr(1);
}

Span Names::spanOf(size_t token) const {
  Span span = tokens.span(token);
  if (tokens.is(token, TokenKind::Value))
    span.end = span.begin + withoutResultNumber(tokens.spelling(token)).size();
  return span;
}

Names::Scope Names::scopeOf(size_t node) const {
  if (tree[node].region != none)
    return tree[node].region;
  const std::vector<TokenRange> &chunks = syntax.brackets.chunks();
  return tokens.size() +
         (llvm::partition_point(chunks,
                                [&](TokenRange chunk) {
                                  return chunk.end <=
                                         tree[node].statement.tokens.begin;
                                }) -
          chunks.begin());
}

llvm::SmallVector<Names::Scope> Names::scopesAround(size_t node,
                                                    char sigil) const {
  llvm::SmallVector<Scope> scopes;
  for (; node != none; node = tree[node].parent) {
    scopes.push_back(scopeOf(node));
    size_t parent = tree[node].parent;
    if (sigil == '^' || (sigil == '%' && parent != none &&
                         syntax.opName(tree[parent].statement) == "func.func"))
      break;
  }
  return scopes;
}

size_t Names::find(llvm::ArrayRef<Scope> scopes, size_t token) const {
  for (Scope scope : scopes)
    if (auto found = byName.find({scope, sigilOf(token), bareNameOf(token)});
        found != byName.end())
      return found->second;
  return none;
}

void Names::define(Scope scope, size_t token) {
  byName.try_emplace({scope, sigilOf(token), bareNameOf(token)}, token);
  definitions[token] = token;
}

void Names::defineNamesOf(size_t node) {
  const Statement &statement = tree[node].statement;
  Scope scope = scopeOf(node);
  for (auto [token, count] : tree.resultsOf(node))
    define(scope, token);
  if (statement.kind == Kind::Alias || statement.kind == Kind::BlockLabel)
    define(scope, statement.name);
  if (statement.kind == Kind::BlockLabel)
    for (size_t token : tree.ownTokens(node))
      if (tokens.is(token, TokenKind::Value))
        define(scope, token);
  // In a function, a symbol after an op's name is a use.
  std::optional<size_t> symbol =
      statement.hasResults() ? std::nullopt : syntax.symbolOf(statement);
  for (size_t outer = tree[node].parent; symbol && outer != none;
       outer = tree[outer].parent)
    if (syntax.isFunctionLike(tree[outer].statement) &&
        !syntax.isFunctionLike(statement))
      symbol.reset();
  if (symbol && !tokens.is(*symbol + 3, TokenKind::Symbol) &&
      sigilOf(*symbol) == '@' && find(scope, *symbol) == none)
    define(scope, *symbol);
}

/// No grammar says which names in front of a region are its arguments. They are
/// those that are set with `=`, and those that mean nothing yet.
bool Names::declaresArgument(size_t node, size_t token) const {
  if (!tokens.is(token, TokenKind::Value))
    return false;
  if (syntax.isFunctionLike(tree[node].statement))
    return true;
  if (tree[node].regions.empty() || token > tree[node].regions.back())
    return false;
  return tokens.isOneOf(token + 1, "=") ||
         find(scopesAround(node, '%'), token) >=
             tree[node].statement.tokens.begin;
}

void Names::resolveNamesOf(size_t node) {
  for (size_t token : tree.ownTokens(node)) {
    char sigil = sigilOf(token);
    if (!sigil || definitions[token] != none ||
        tokens.is(token, TokenKind::String))
      continue;
    if (declaresArgument(node, token)) {
      // A later argument's bound may name an earlier one.
      definitions[token] = find(tree[node].regions, token) < token
                               ? find(tree[node].regions, token)
                               : token;
      for (size_t region : tree[node].regions)
        if (region > token && definitions[token] == token)
          define(region, token);
    } else if (sigil == '@' && tokens.isOneOf(token - 1, ":") &&
               tokens.isOneOf(token - 2, ":")) {
      if (size_t table = definitionOf(token - 3); table != none)
        definitions[token] = find(tree[tree.nodeAt(table)].regions, token);
    } else {
      definitions[token] = find(scopesAround(node, sigil), token);
    }
  }
}

size_t Names::nameAt(size_t offset) const {
  size_t token = tokens.indexAt(offset);
  if (tokens.span(token).contains(offset) && definitionOf(token) != none)
    return token;
  return token > 0 && tokens[token - 1].end == offset &&
                 definitionOf(token - 1) != none
             ? token - 1
             : none;
}

std::vector<size_t> Names::occurrencesOf(size_t definition) const {
  std::vector<size_t> occurrences;
  for (auto [token, named] : llvm::enumerate(definitions))
    if (named == definition)
      occurrences.push_back(token);
  return occurrences;
}

std::vector<size_t> Names::visibleAt(size_t offset, char sigil) const {
  size_t cursor = tokens.indexAt(offset ? offset - 1 : 0);
  size_t node = tree.nodeAt(cursor);
  if (node == none)
    return {};
  llvm::SmallVector<Scope> scopes = scopesAround(node, sigil);
  std::vector<size_t> visible;
  for (const auto &[key, token] : byName) {
    bool isDefinedLater =
        sigil == '%' && token >= tree[node].statement.tokens.begin;
    if (std::get<char>(key) == sigil && !isDefinedLater && token != cursor &&
        find(scopes, token) == token)
      visible.push_back(token);
  }
  llvm::sort(visible);
  visible.erase(llvm::unique(visible), visible.end());
  return visible;
}

llvm::Expected<std::vector<Edit>> Names::rename(size_t definition,
                                                llvm::StringRef newName) const {
  char sigil = sigilOf(definition);
  newName.consume_front(llvm::StringRef(&sigil, 1));
  std::string spelling = sigil + newName.str();
  Tokens lexed(spelling);
  bool isAlias = sigil == '#' || sigil == '!';
  if (newName.empty() || lexed.size() != 1 ||
      lexed.span(0).size() != spelling.size() ||
      newName.find_first_of(isAlias ? "\"#." : "\"#") !=
          llvm::StringRef::npos ||
      (sigil == '@' && !llvm::isAlpha(newName.front()) &&
       newName.front() != '_'))
    return llvm::createStringError(spelling + " is not a valid name");

  // Any use of the new name where the old one is visible could change its
  // meaning.
  size_t node = tree.nodeAt(definition);
  TokenRange reach{0, tokens.size()};
  for (TokenRange chunk : syntax.brackets.chunks())
    if (chunk.begin <= definition && definition < chunk.end)
      reach = chunk;
  for (; (sigil == '%' || sigil == '^') && node != none;
       node = tree[node].parent)
    if (syntax.isFunctionLike(tree[node].statement))
      reach = tree[node].statement.tokens;
  for (size_t token = reach.begin; token < reach.end; ++token)
    if (sigilOf(token) == sigil && definitions[token] != definition &&
        bareNameOf(token) == newName &&
        (!tokens.is(token, TokenKind::String) || definitions[token] != none))
      return llvm::createStringError(spelling + " is already in use");

  std::vector<Edit> edits;
  for (size_t token : occurrencesOf(definition))
    edits.push_back({spanOf(token), tokens.is(token, TokenKind::String)
                                        ? '"' + newName.str() + '"'
                                        : spelling});
  return edits;
}

} // namespace slicewise
