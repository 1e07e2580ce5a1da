#pragma once

#include "text/syntax/Tokens.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace slicewise::text {

class SyntaxTree;

/// Finds the tokens that define or mention a name. Each of its two tables is
/// built on first use and then patched, so that an edit in a long function does
/// not have all its names read again.
///
/// A scope is the inside of a region, or a chunk. A search that finds nothing
/// gives `none`.
class NameIndex {
public:
  struct Entry {
    std::uint32_t key;
    std::uint32_t token;

    bool operator<(const Entry &other) const { return order() < other.order(); }
    std::uint64_t order() const { return std::uint64_t{key} << 32 | token; }
  };

  explicit NameIndex(const SyntaxTree &syntax) : syntax(syntax) {}

  /// Returns the first value, block or alias of this name that a statement
  /// directly in the scope defines.
  size_t definitionIn(TokenRange scope, std::string_view name) const;
  /// Returns the block labels directly in the scope, in the order of the text.
  llvm::ArrayRef<Entry> labelsIn(TokenRange scope) const;
  /// Returns the first token in the range whose plain name this is.
  size_t firstMention(TokenRange range, std::string_view name) const;

  /// Builds both tables now, unless they exist.
  void prepare() const;
  /// The change must cover the tokens of every statement that has changed.
  void patch(Splice change);
  void clear() { definitions = mentions = std::nullopt; }

private:
  /// The entries are sorted.
  using Table = std::vector<Entry>;

  const Table &allDefinitions() const;
  const Table &allMentions() const;
  Table definitionsIn(TokenRange range) const;
  Table mentionsIn(TokenRange range) const;
  llvm::ArrayRef<Entry> findInScope(TokenRange scope,
                                    std::optional<std::string_view> name) const;
  size_t firstNamed(llvm::ArrayRef<Entry> entries, std::string_view name) const;

  const SyntaxTree &syntax;
  mutable std::optional<Table> definitions;
  mutable std::optional<Table> mentions;
};

} // namespace slicewise::text
