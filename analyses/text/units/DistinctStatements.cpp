#include "text/units/DistinctStatements.h"

#include "text/syntax/SyntaxTree.h"
#include "text/units/AffectedStatements.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/Support/xxhash.h"

#include <unordered_set>

namespace slicewise::text {

/// If a part that varies between the layers of a model starts at the token,
/// returns its end. Otherwise returns the token.
static size_t skipVaryingPart(const SyntaxTree &syntax, size_t index) {
  const Tokens &tokens = syntax.tokens;
  switch (tokens[index].kind) {
  case TokenKind::Value:
  case TokenKind::Symbol:
  case TokenKind::Block:
    return index + 1;
  case TokenKind::Word:
    if (tokens.is(index, "loc"))
      return syntax.after(index + 1);
    if (tokens.is(index, "dense") || tokens.is(index, "dense_resource"))
      return syntax.after(index);
    return index;
  default:
    return index;
  }
}

static size_t hashOfForm(const SyntaxTree &syntax, TokenRange range) {
  llvm::hash_code hash = 0;
  auto addUpTo = [&](size_t end) {
    llvm::StringRef text =
        syntax.tokens.span({range.begin, end}).of(syntax.tokens.text());
    hash = llvm::hash_combine(hash, llvm::xxh3_64bits(text));
  };
  for (size_t index = range.begin; index < range.end;) {
    if (size_t next = skipVaryingPart(syntax, index); next == index) {
      ++index;
    } else {
      addUpTo(index);
      range.begin = index = next;
    }
  }
  addUpTo(range.end);
  return hash;
}

std::optional<std::set<size_t>> distinctStatements(const Statements &tree,
                                                   size_t function) {
  if (!isFrame(tree, function))
    return std::nullopt;
  TokenRange extent = tree[function].statement.tokens;
  // With their context, more statements would be checked no sooner than all.
  size_t tokensLeft = (extent.end - extent.begin) / 8;
  std::unordered_set<size_t> forms;
  std::set<size_t> distinct{function};
  for (size_t node = function + 1, end = tree.firstFrom(extent.end); node < end;
       ++node) {
    if (!isFrame(tree, tree[node].parent))
      continue;
    TokenRange head = tokensOfPiece(tree, node).front();
    if (!forms.insert(hashOfForm(tree.syntax, head)).second)
      continue;
    if (head.end - head.begin > tokensLeft)
      return std::nullopt;
    tokensLeft -= head.end - head.begin;
    distinct.insert(node);
  }
  return distinct;
}

} // namespace slicewise::text
