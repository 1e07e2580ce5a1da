#pragma once

#include "support/Edit.h"
#include "syntax/SyntaxTree.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace slicewise {

/// Which definition each value, block, symbol and alias of a file names. It
/// goes by the text alone, so it works beside errors, in foreign dialects and
/// in old syntax. The tree must outlive it.
class Names {
public:
  static constexpr size_t none = Statements::none;

  explicit Names(const SyntaxTree &syntax);
  Names(const Names &) = delete;
  Names &operator=(const Names &) = delete;

  /// The token of the name that the cursor is in or just behind, or none.
  size_t nameAt(size_t offset) const;
  /// The token that defines the name, which may be itself, or none.
  size_t definitionOf(size_t token) const {
    return token < definitions.size() ? definitions[token] : none;
  }
  /// In the order of the text, and with the definition.
  std::vector<size_t> occurrencesOf(size_t definition) const;
  /// Without the "#1" of "%pair#1".
  Span spanOf(size_t token) const;
  /// The definitions with this sigil that a name at the offset could mean.
  std::vector<size_t> visibleAt(size_t offset, char sigil) const;
  /// `newName` may lack its sigil. Fails if it is not valid, or might clash.
  llvm::Expected<std::vector<Edit>> rename(size_t definition,
                                           llvm::StringRef newName) const;

  const SyntaxTree &syntax;
  const Statements &tree;

private:
  /// A region's opening brace, or a number past the tokens for a chunk.
  using Scope = size_t;

  Scope scopeOf(size_t node) const;
  /// From the inside out.
  llvm::SmallVector<Scope> scopesAround(size_t node, char sigil) const;
  char sigilOf(size_t token) const;
  llvm::StringRef bareNameOf(size_t token) const;
  size_t find(llvm::ArrayRef<Scope> scopes, size_t token) const;
  void define(Scope scope, size_t token);
  void defineNamesOf(size_t node);
  void resolveNamesOf(size_t node);
  bool declaresArgument(size_t node, size_t token) const;

  const Tokens &tokens;
  std::vector<size_t> definitions;
  llvm::DenseMap<std::tuple<Scope, char, llvm::StringRef>, size_t> byName;
};

} // namespace slicewise
