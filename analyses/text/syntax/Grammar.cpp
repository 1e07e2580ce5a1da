// The heuristics that recognize statements, regions and symbols without knowing
// any op's grammar.

#include "text/syntax/SyntaxTree.h"

#include "support/Lines.h"
#include "text/syntax/StatementStarts.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::text {

bool SyntaxTree::isBlockLabel(size_t index) const {
  if (!tokens.is(index, TokenKind::Block))
    return false;
  size_t next = index + 1;
  if (tokens.isOneOf(next, "("))
    next = brackets.after(next);
  // The last successor of an op may stand before its type.
  bool hasType =
      !tokens[next + 1].startsLine &&
      (tokens.isOneOf(next + 1, "(") || tokens.is(next + 1, TokenKind::Type));
  return tokens.isOneOf(next, ":") && !hasType &&
         (tokens[index].startsLine || !tokens.isOneOf(index - 1, ","));
}

/// Whether an op without a dialect prefix starts here. It looks like a keyword
/// on a continuation line, so indentation and the neighbouring tokens decide.
bool SyntaxTree::startsBareOp(size_t index, size_t indent) const {
  static constexpr std::string_view keywords[] = {
      "to",   "into", "attributes", "else", "do",     "step",
      "in",   "from", "ins",        "outs", "loc",    "case",
      "as",   "with", "default",    "cond", "blocks", "threads",
      "args", "init", "permutation"};
  return tokens.is(index, TokenKind::Word) && tokens[index].startsLine &&
         tokens[index].indent <= indent && !tokens.is(index - 1, "->") &&
         !tokens.isOneOf(index - 1, ",:=<") && !tokens.is(index - 1, "to") &&
         !tokens.is(index - 1, "into") &&
         !tokens.isOneOf(index + 1, "(<=:[{,") &&
         !llvm::is_contained(keywords, tokens.spelling(index));
}

/// Rules out most tokens quickly, since few statements start inside a line.
static bool mayStartStatement(const Tokens &tokens, size_t index) {
  if (tokens[index].startsLine)
    return true;
  switch (tokens[index].kind) {
  case TokenKind::Punctuation:
  case TokenKind::Number:
    return false;
  case TokenKind::Value:
    return tokens.isOneOf(index + 1, "=") ||
           (tokens.isOneOf(index + 1, ",:") && afterResultList(tokens, index));
  case TokenKind::Word:
    return tokens.is(index, "return") || tokens.is(index, "func") ||
           llvm::is_contained(tokens.spelling(index), '.');
  default:
    return true;
  }
}

bool SyntaxTree::endsStatement(const Statement &statement, size_t index) const {
  if (surelyStartsStatement(tokens, index))
    return index != statement.name;
  if (index <= statement.name)
    return false;
  bool lacksResults = tokens[index].startsLine && tokens.isOneOf(index, "=") &&
                      isQualifiedOpName(tokens, index + 1);
  if (lacksResults || isBlockLabel(index) ||
      symbolOfFunctionHeader(tokens, index))
    return true;
  if (isAliasDefinition(tokens, index))
    return tokens[index].startsLine || statement.kind == Statement::Kind::Alias;
  // Whatever follows a function's body is not part of that function.
  if (tokens[index].startsLine && tokens.isOneOf(index - 1, "}") &&
      !tokens.isOneOf(index, "{:") &&
      !llvm::is_contained({"loc", "->", "attributes"},
                          tokens.spelling(index)) &&
      tokens[index].indent <= tokens[statement.name].indent + 1 &&
      symbolOfFunctionHeader(tokens, statement.name))
    return true;
  if (std::optional<size_t> name = afterResultList(tokens, index))
    return (isQualifiedOpName(tokens, *name) &&
            llvm::none_of(tokens.span({index, *name}).of(tokens.text()),
                          isLineBreak)) ||
           (tokens[index].startsLine && !tokens.isOneOf(index - 1, ",") &&
            tokens[index].indent <= tokens[statement.tokens.begin].indent);
  if (isQualifiedOpName(tokens, index))
    return tokens.is(index, TokenKind::Word) &&
           !tokens.isOneOf(index - 1, "=<,");
  return tokens.is(index, "return") ||
         startsBareOp(index, tokens[statement.tokens.begin].indent);
}

Statement SyntaxTree::statementAt(size_t index) const {
  using Kind = Statement::Kind;
  if (tokens.is(index, TokenKind::Metadata))
    return {Kind::Metadata, {index, index + 1}, index};
  if (isAliasDefinition(tokens, index))
    return {Kind::Alias, {index, index + 2}, index};
  if (isBlockLabel(index)) {
    size_t colon =
        tokens.isOneOf(index + 1, "(") ? after(index + 1) : index + 1;
    return {Kind::BlockLabel, {index, colon + 1}, index};
  }
  size_t name = afterResultList(tokens, index).value_or(index);
  if (tokens.isOneOf(index, "=") && isQualifiedOpName(tokens, index + 1))
    return {Kind::Op, {index, index + 2}, index};
  // The author has typed no more than `%x =`.
  if (name > index && tokens[name].startsLine &&
      tokens[name].indent <= tokens[index].indent &&
      !isQualifiedOpName(tokens, name))
    return {Kind::Op, {index, name}, name};
  return {Kind::Op, {index, after(name)}, name};
}

Statement SyntaxTree::firstStatementIn(TokenRange range) const {
  Statement statement = statementAt(range.begin);
  size_t index = statement.tokens.end;
  bool isComplete = statement.kind == Statement::Kind::Metadata ||
                    statement.kind == Statement::Kind::BlockLabel ||
                    index == statement.name;
  while (!isComplete && index < range.end &&
         !(mayStartStatement(tokens, index) && endsStatement(statement, index)))
    index = after(index);
  statement.tokens.end = std::min(index, range.end);
  return statement;
}

/// Tells a region from a dictionary, and from a list such as `{%rows, %cols}`.
bool SyntaxTree::opensRegion(size_t brace) const {
  size_t first = brace + 1;
  if (tokens.is(brace - 1, "attributes") || tokens.isOneOf(brace - 1, "<") ||
      (brackets.isUnpaired(brace) && !tokens[first].startsLine))
    return false;
  if (tokens.is(first, TokenKind::Value)) {
    std::optional<size_t> name = afterResultList(tokens, first);
    return tokens[first].startsLine ||
           (name && (tokens.is(*name, TokenKind::Word) ||
                     isQualifiedOpName(tokens, *name)));
  }
  if (tokens.isOneOf(first + 1, "=,"))
    return false;
  if (tokens.isOneOf(first + 1, "}") && !tokens.isOneOf(first, "}"))
    return tokens[first].startsLine || tokens.is(first, "return");
  return tokens[first].startsLine || tokens.is(first, TokenKind::Block) ||
         tokens.isOneOf(first, "}") || isQualifiedOpName(tokens, first) ||
         tokens.is(first, "return") || tokens.is(first + 1, TokenKind::Value);
}

std::vector<size_t> SyntaxTree::regionsOf(const Statement &statement) const {
  std::vector<size_t> regions;
  if (statement.kind != Statement::Kind::Op)
    return regions;
  bool isFunction = symbolOfFunctionHeader(tokens, statement.name).has_value();
  for (size_t index = statement.name; index < statement.tokens.end;) {
    // A type after the name means a global, whose braces hold attributes, not a
    // body.
    if (tokens.isOneOf(index, ":") && !tokens.isOneOf(index + 1, "("))
      isFunction = false;
    // The generic form puts its regions in parentheses.
    if (tokens.isOneOf(index, "(") && tokens.isOneOf(index + 1, "{")) {
      ++index;
      continue;
    }
    if (tokens.isOneOf(index, "{") &&
        (opensRegion(index) ||
         (isFunction && !tokens.is(index - 1, "attributes") &&
          !tokens.isOneOf(index + 2, "=,"))))
      regions.push_back(index);
    index = after(index);
  }
  return regions;
}

std::string_view SyntaxTree::opName(const Statement &statement) const {
  if (statement.name >= statement.tokens.end)
    return {};
  return withoutQuotes(tokens.spelling(statement.name));
}

std::optional<size_t> SyntaxTree::valueOfProperty(const Statement &statement,
                                                  std::string_view name) const {
  for (size_t brace = statement.name; brace < statement.tokens.end;
       brace = brackets.after(brace)) {
    if (!tokens.isOneOf(brace, "{") || opensRegion(brace))
      continue;
    TokenRange entries = brackets.inside(brace);
    for (size_t index = entries.begin; index < entries.end;
         index = after(index))
      if (tokens.isOneOf(index + 1, "=") &&
          withoutQuotes(tokens.spelling(index)) == name)
        return index + 2;
  }
  return std::nullopt;
}

std::optional<size_t> SyntaxTree::symbolOf(const Statement &statement) const {
  if (statement.kind != Statement::Kind::Op)
    return std::nullopt;
  for (size_t index = statement.name; index < statement.tokens.end;
       index = after(index)) {
    if (tokens.is(index, TokenKind::Symbol))
      return index;
    // A clause in braces may precede the name.
    if (tokens.isOneOf(index, "=:") ||
        (tokens.isOneOf(index, "{") && opensRegion(index)))
      break;
  }
  return valueOfProperty(statement, "sym_name");
}

bool SyntaxTree::isFunctionLike(const Statement &statement) const {
  if (statement.kind != Statement::Kind::Op || statement.hasResults())
    return false;
  if (tokens.is(statement.name, TokenKind::String))
    return valueOfProperty(statement, "function_type").has_value();
  return symbolOfFunctionHeader(tokens, statement.name).has_value();
}

std::vector<size_t>
SyntaxTree::tokensOutside(TokenRange range,
                          const std::vector<size_t> &regions) const {
  std::vector<size_t> outside;
  if (regions.empty() && !range.empty())
    outside.reserve(range.end - range.begin);
  auto region = regions.begin();
  for (size_t index = range.begin; index < range.end;) {
    if (region != regions.end() && index == *region)
      index = after(*region++);
    else
      outside.push_back(index++);
  }
  return outside;
}

std::vector<TokenRange> SyntaxTree::splitAtCommas(TokenRange list) const {
  std::vector<TokenRange> parts;
  size_t begin = list.begin;
  for (size_t index = begin; index < list.end; index = after(index)) {
    if (tokens.isOneOf(index, ",")) {
      parts.push_back({begin, index});
      begin = index + 1;
    }
  }
  if (begin < list.end)
    parts.push_back({begin, list.end});
  return parts;
}

} // namespace slicewise::text
