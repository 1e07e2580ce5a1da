#include "support/Limits.h"
#include "text/syntax/StatementParser.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace slicewise::text {

size_t Statements::Parser::addRun(TokenRange range, Node &place, unsigned depth,
                                  llvm::function_ref<bool(size_t)> stopsAt) {
  while (!range.empty() && !(stopsAt && stopsAt(range.begin))) {
    if (syntax.tokens.is(range.begin, TokenKind::ChunkMarker)) {
      ++range.begin;
      continue;
    }
    size_t self = base + nodes.size();
    Statement statement = syntax.firstStatementIn(range);
    std::vector<size_t> regions = syntax.regionsOf(statement);
    // A stray `>` can end a statement in the middle of a group.
    std::erase_if(regions, [&](size_t brace) {
      return syntax.brackets.after(brace) > statement.tokens.end;
    });
    nodes.push_back({statement, regions, place.parent, place.region,
                     std::exchange(place.previous, self)});
    for (size_t brace : regions)
      if (Node inner{.parent = self, .region = brace};
          depth < limits::maxStatementDepth && !copyRegion(brace, self, depth))
        addRun(syntax.brackets.inside(brace), inner, depth + 1);
    range.begin = statement.tokens.end;
  }
  return range.begin;
}

void Statements::Parser::addChunks() {
  for (TokenRange chunk : syntax.brackets.chunks()) {
    Node top;
    addRun(chunk, top, 0);
  }
}

Statements::Statements(const SyntaxTree &syntax) : syntax(syntax) {
  Parser parser(syntax, 0);
  // Few statements are shorter, and pages that are never written cost nothing.
  parser.nodes.reserve(
      std::min(syntax.tokens.size(), limits::maxReservedTokens) / 8);
  parser.addChunks();
  nodes = std::move(parser.nodes);
}

size_t Statements::firstFrom(size_t token) const {
  return llvm::partition_point(nodes,
                               [&](const Node &node) {
                                 return node.statement.tokens.begin < token;
                               }) -
         nodes.begin();
}

size_t Statements::lastIn(TokenRange range) const {
  size_t first = firstFrom(range.begin);
  size_t last = firstFrom(range.end) - 1;
  if (last == none || last < first)
    return none;
  while (nodes[last].parent != none && nodes[last].parent >= first)
    last = nodes[last].parent;
  return last;
}

llvm::SmallVector<size_t, 2> Statements::namesDefinedBy(size_t node) const {
  using Kind = Statement::Kind;
  const Statement &statement = nodes[node].statement;
  llvm::SmallVector<size_t, 2> names;
  if (statement.kind == Kind::Alias || statement.kind == Kind::BlockLabel)
    names.push_back(statement.name);
  size_t end = statement.kind == Kind::BlockLabel ? statement.tokens.end
                                                  : statement.name;
  for (size_t token = statement.tokens.begin; token < end; ++token)
    if (syntax.tokens.is(token, TokenKind::Value))
      names.push_back(token);
  return names;
}

std::vector<size_t> Statements::nodesIn(TokenRange range) const {
  std::vector<size_t> found;
  // The walk goes backwards, since a statement links only to the one before it.
  size_t first = firstFrom(range.begin);
  for (size_t node = lastIn(range); node != none && node >= first;
       node = nodes[node].previous)
    found.push_back(node);
  std::ranges::reverse(found);
  return found;
}

size_t Statements::nodeAt(size_t token) const {
  size_t after = firstFrom(token + 1);
  if (after == 0)
    return nodes.empty() ? none : 0;
  size_t node = after - 1;
  while (token >= nodes[node].statement.tokens.end &&
         nodes[node].parent != none)
    node = nodes[node].parent;
  return node;
}

std::vector<size_t> Statements::ownTokens(size_t node) const {
  return syntax.tokensOutside(
      {nodes[node].statement.name, nodes[node].statement.tokens.end},
      nodes[node].regions);
}

std::vector<std::pair<size_t, unsigned>>
Statements::resultsOf(size_t node) const {
  const Statement &statement = nodes[node].statement;
  std::vector<std::pair<size_t, unsigned>> results;
  for (size_t index = statement.tokens.begin; index < statement.name; ++index) {
    if (syntax.tokens.is(index, TokenKind::Value))
      results.emplace_back(index, 1);
    else if (syntax.tokens.is(index, TokenKind::Number))
      llvm::to_integer(syntax.tokens.spelling(index), results.back().second);
  }
  return results;
}

} // namespace slicewise::text
