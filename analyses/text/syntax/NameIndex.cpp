#include "text/syntax/NameIndex.h"

#include "text/syntax/SyntaxTree.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

namespace slicewise::text {

using Entry = NameIndex::Entry;

/// Without a name, this gives the key of block labels, which no name has. The
/// depth tells a scope's own statements from those nested in them.
static std::uint32_t keyOf(std::optional<std::string_view> name,
                           unsigned depth = 0) {
  return name ? (llvm::xxh3_64bits(llvm::StringRef(*name)) + depth) * 2
              : (depth * 2) + 1;
}

static Entry entryOf(std::uint32_t key, size_t token) {
  return {key, static_cast<std::uint32_t>(token)};
}

static llvm::ArrayRef<Entry> entriesIn(llvm::ArrayRef<Entry> table,
                                       std::uint32_t key, TokenRange range) {
  const Entry *first = llvm::lower_bound(table, entryOf(key, range.begin));
  if (first == table.end() || first->key != key)
    return {};
  return {first, std::lower_bound(first, table.end(), entryOf(key, range.end))};
}

NameIndex::Table NameIndex::definitionsIn(TokenRange range) const {
  const Statements &tree = syntax.statements();
  Table found;
  for (size_t node = std::max<size_t>(tree.firstFrom(range.begin), 1) - 1,
              end = tree.firstFrom(range.end);
       node < end; ++node) {
    for (size_t token : tree.namesDefinedBy(node)) {
      if (token < range.begin || token >= range.end)
        continue;
      unsigned depth = tree.depthOf(node);
      found.push_back(
          entryOf(keyOf(syntax.tokens.plainName(token), depth), token));
      if (syntax.tokens.is(token, TokenKind::Block))
        found.push_back(entryOf(keyOf(std::nullopt, depth), token));
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

NameIndex::Table NameIndex::mentionsIn(TokenRange range) const {
  Table found;
  for (size_t token = range.begin; token < range.end; ++token)
    if (syntax.tokens.isName(token))
      found.push_back(entryOf(keyOf(syntax.tokens.plainName(token)), token));
  std::sort(found.begin(), found.end());
  return found;
}

const NameIndex::Table &NameIndex::allDefinitions() const {
  if (!definitions)
    definitions = definitionsIn({0, syntax.tokens.size()});
  return *definitions;
}

const NameIndex::Table &NameIndex::allMentions() const {
  if (!mentions)
    mentions = mentionsIn({0, syntax.tokens.size()});
  return *mentions;
}

void NameIndex::prepare() const {
  allDefinitions();
  allMentions();
}

llvm::ArrayRef<Entry>
NameIndex::findInScope(TokenRange scope,
                       std::optional<std::string_view> name) const {
  const Statements &tree = syntax.statements();
  size_t first = tree.firstFrom(scope.begin);
  if (first == tree.size())
    return {};
  return entriesIn(allDefinitions(), keyOf(name, tree.depthOf(first)), scope);
}

size_t NameIndex::firstNamed(llvm::ArrayRef<Entry> entries,
                             std::string_view name) const {
  for (Entry entry : entries)
    if (syntax.tokens.plainName(entry.token) == name)
      return entry.token;
  return none;
}

size_t NameIndex::definitionIn(TokenRange scope, std::string_view name) const {
  return firstNamed(findInScope(scope, name), name);
}

llvm::ArrayRef<Entry> NameIndex::labelsIn(TokenRange scope) const {
  return findInScope(scope, std::nullopt);
}

size_t NameIndex::firstMention(TokenRange range, std::string_view name) const {
  return firstNamed(entriesIn(allMentions(), keyOf(name), range), name);
}

static void patchTable(std::vector<Entry> &table, Splice change,
                       const std::vector<Entry> &fresh) {
  // The tokens are in no order here, so these loops avoid branches on them.
  auto begin = static_cast<std::uint32_t>(change.replaced.begin);
  auto count = static_cast<std::uint32_t>(change.replaced.size());
  auto growth = static_cast<std::uint32_t>(change.inserted - count);
  std::erase_if(table,
                [&](Entry entry) { return entry.token - begin < count; });
  if (growth != 0)
    for (Entry &entry : table)
      entry.token += entry.token >= begin ? growth : 0;
  auto kept = std::ssize(table);
  llvm::append_range(table, fresh);
  std::inplace_merge(table.begin(), table.begin() + kept, table.end());
}

void NameIndex::patch(Splice change) {
  TokenRange written{change.written().begin, change.written().end};
  if (definitions)
    patchTable(*definitions, change, definitionsIn(written));
  if (mentions)
    patchTable(*mentions, change, mentionsIn(written));
}

} // namespace slicewise::text
