#pragma once

#include "text/Syntax.h"

namespace slicewise {

/// Every statement of a text, in the order of the text. The regions of one that
/// is nested a thousand deep are not looked into.
class StatementTree {
public:
  static constexpr size_t none = SIZE_MAX;

  struct Node {
    Statement statement;
    /// The opening brace of each of its regions.
    std::vector<size_t> regions;
    size_t parent = none;
    /// The opening brace of the region that it is in.
    size_t region = none;
    /// The statement before it in that region.
    size_t previous = none;
  };

  explicit StatementTree(const Syntax &syntax);

  size_t size() const { return nodes.size(); }
  const Node &operator[](size_t node) const { return nodes[node]; }
  /// The innermost statement that holds the token, or else the one before it.
  size_t nodeAt(size_t token) const;
  /// From the op's name on, without its regions and their braces.
  std::vector<size_t> ownTokens(size_t node) const;
  /// The token of each name in the list of results, and how many it stands for.
  std::vector<std::pair<size_t, unsigned>> resultsOf(size_t node) const;

  const Syntax &syntax;

private:
  void addAll(TokenRange range, size_t parent, size_t region, unsigned depth);

  std::vector<Node> nodes;
};

} // namespace slicewise
