#pragma once

#include "text/syntax/Tokens.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace slicewise::text {

class SyntaxTree;

/// The index of a token or a node that does not exist.
inline constexpr size_t none = SIZE_MAX;

struct Statement {
  enum class Kind : std::uint8_t { Op, Alias, BlockLabel, Metadata };

  Kind kind = Kind::Op;
  TokenRange tokens;
  /// The token of the op's name. The results come before it.
  size_t name = 0;

  bool hasResults() const { return name > tokens.begin; }
  bool operator==(const Statement &) const = default;
};

/// The nodes of a syntax tree: every statement, in the order of the text.
/// Regions nested more than 1000 deep are not parsed.
class Statements {
public:
  static constexpr size_t none = SIZE_MAX;

  struct Node {
    Statement statement;
    /// The opening brace of each of its regions.
    std::vector<size_t> regions;
    size_t parent = none;
    /// The opening brace of the region that it is in, or `none` at the top
    /// level.
    size_t region = none;
    /// The statement before it in its region or chunk, or `none`.
    size_t previous = none;

    bool operator==(const Node &) const = default;
  };

  explicit Statements(const SyntaxTree &syntax);

  size_t size() const { return nodes.size(); }
  const Node &operator[](size_t node) const { return nodes[node]; }
  /// The innermost statement that holds the token, or else the one before it.
  size_t nodeAt(size_t token) const;
  /// The first node that starts at the token or later, or else `size()`.
  size_t firstFrom(size_t token) const;
  /// The last of `nodesIn(range)`, or `none`.
  size_t lastIn(TokenRange range) const;
  /// The number of statements around the node.
  unsigned depthOf(size_t node) const;
  /// The values, blocks and aliases that a statement defines in its scope.
  llvm::SmallVector<size_t, 2> namesDefinedBy(size_t node) const;
  /// The statements of a chunk or a region, without those nested in them.
  std::vector<size_t> nodesIn(TokenRange range) const;
  /// Returns the statement's tokens from the op's name on, without its regions
  /// and their braces.
  std::vector<size_t> ownTokens(size_t node) const;
  /// Returns the token of each name in the list of results, with the number of
  /// results that it stands for.
  std::vector<std::pair<size_t, unsigned>> resultsOf(size_t node) const;

  /// Updates the nodes after a change of the tokens. `damage` holds the tokens
  /// that are new or regrouped. Returns a range outside which no node has
  /// changed.
  TokenRange patch(Splice change, TokenRange damage);

  const SyntaxTree &syntax;

private:
  class Parser;

  size_t restartFor(TokenRange damage, TokenRange chunk) const;
  TokenRange replace(Span replaced, std::vector<Node> fresh, Splice damage);

  std::vector<Node> nodes;
};

} // namespace slicewise::text
