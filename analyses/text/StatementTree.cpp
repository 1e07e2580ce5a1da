#include "text/StatementTree.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace slicewise {

StatementTree::StatementTree(const Syntax &syntax) : syntax(syntax) {
  addAll({0, syntax.tokens.size()}, none, none, 0);
}

void StatementTree::addAll(TokenRange range, size_t parent, size_t region,
                           unsigned depth) {
  constexpr unsigned deepest = 1000;
  if (depth > deepest)
    return;
  size_t previous = none;
  for (const Statement &statement : syntax.statementsIn(range)) {
    size_t self = nodes.size();
    std::vector<size_t> regions = syntax.regionsOf(statement);
    nodes.push_back(
        {statement, regions, parent, region, std::exchange(previous, self)});
    for (size_t brace : regions)
      addAll(syntax.brackets.inside(brace), self, brace, depth + 1);
  }
}

size_t StatementTree::nodeAt(size_t token) const {
  auto after = llvm::partition_point(nodes, [&](const Node &node) {
    return node.statement.tokens.begin <= token;
  });
  if (after == nodes.begin())
    return nodes.empty() ? none : 0;
  size_t node = after - nodes.begin() - 1;
  while (token >= nodes[node].statement.tokens.end &&
         nodes[node].parent != none)
    node = nodes[node].parent;
  return node;
}

std::vector<size_t> StatementTree::ownTokens(size_t node) const {
  return syntax.tokensOutside(
      {nodes[node].statement.name, nodes[node].statement.tokens.end},
      nodes[node].regions);
}

std::vector<std::pair<size_t, unsigned>>
StatementTree::resultsOf(size_t node) const {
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

} // namespace slicewise
