#include "text/units/Dependencies.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace slicewise::text {

std::string mentionAt(const Resolver &resolver, size_t token) {
  return (resolver.sigilOf(token) == '@' ? "@" : "") +
         resolver.nameOf(token).str();
}

std::vector<std::string> mentionsIn(const Resolver &resolver,
                                    llvm::ArrayRef<TokenRange> ranges) {
  const Tokens &tokens = resolver.tokens;
  std::vector<std::string> names;
  llvm::SmallDenseSet<llvm::StringRef, 16> spellings;
  for (TokenRange range : ranges)
    for (size_t index : tokens.landmarksIn(range))
      if (TokenKind kind = tokens[index].kind;
          (kind == TokenKind::Symbol || kind == TokenKind::Attribute ||
           kind == TokenKind::Type) &&
          spellings.insert(tokens.spelling(index)).second)
        names.push_back(mentionAt(resolver, index));
  llvm::sort(names);
  names.erase(llvm::unique(names), names.end());
  return names;
}

namespace {
struct DependencySearch {
  const OutlineItem &add(size_t definition) {
    const Statement &statement =
        resolver.tree[resolver.tree.nodeAt(definition)].statement;
    size_t offset = resolver.tokens[statement.tokens.begin].begin;
    const OutlineItem *item =
        std::prev(llvm::partition_point(items, [&](const OutlineItem &each) {
          return each.span.begin <= offset;
        }));
    found.push_back(item - items.begin());
    return *item;
  }

  void addSymbolsIn(TokenRange scope) {
    for (llvm::StringRef name : mentions) {
      if (!name.consume_front("@"))
        continue;
      for (size_t symbol : resolver.symbolCandidates(scope, name)) {
        if (add(symbol).kind != OutlineItem::Kind::Container)
          continue;
        // A reference such as @kernels::@add goes on inside.
        for (size_t brace : resolver.tree[resolver.tree.nodeAt(symbol)].regions)
          addSymbolsIn(resolver.syntax.brackets.inside(brace));
      }
    }
  }

  const Resolver &resolver;
  llvm::ArrayRef<OutlineItem> items;
  llvm::ArrayRef<std::string> mentions;
  std::vector<size_t> found;
};
} // namespace

std::vector<size_t> dependenciesOf(const Resolver &resolver,
                                   llvm::ArrayRef<OutlineItem> items,
                                   size_t node,
                                   llvm::ArrayRef<std::string> mentions) {
  if (mentions.empty())
    return {};
  DependencySearch search{resolver, items, mentions, {}};
  TokenRange scope;
  for (; node != none; node = resolver.tree[node].parent) {
    scope = resolver.scopeOf(node);
    search.addSymbolsIn(scope);
  }
  for (const std::string &name : mentions)
    if (!name.starts_with('@'))
      if (size_t alias = resolver.syntax.names.definitionIn(scope, name);
          alias != none)
        search.add(alias);
  return std::move(search.found);
}

} // namespace slicewise::text
