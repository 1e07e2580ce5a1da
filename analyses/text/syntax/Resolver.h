#pragma once

#include "text/syntax/SyntaxTree.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"

#include <unordered_map>

namespace slicewise::text {

/// Finds the definition of each value, block, symbol and alias. It uses only
/// the syntax tree, so it works despite errors, unknown dialects and old
/// syntax, but its answers are guesses. The resolver is valid until the tree
/// changes.
///
/// A name is identified by its token's index, and a statement by its node's
/// index. A scope is the inside of a region, or a chunk.
class Resolver {
public:
  static constexpr size_t none = Statements::none;

  explicit Resolver(const SyntaxTree &syntax)
      : syntax(syntax), tokens(syntax.tokens), tree(syntax.statements()) {}
  Resolver(const Resolver &) = delete;
  Resolver &operator=(const Resolver &) = delete;

  /// Returns one of `%^@#!`, or 0 if the token is not a name. A string gives
  /// `@`, since it may be a `sym_name`.
  char sigilOf(size_t token) const;
  /// Returns the name with its sigil. A symbol's name has no sigil, quotes or
  /// escapes.
  llvm::StringRef nameOf(size_t token) const;
  /// Returns the span of the name, without the "#1" of "%pair#1".
  Span spanOf(size_t token) const;
  /// Returns the token of the name at or just before the offset, or `none` if
  /// there is no name with a definition.
  size_t nameAt(size_t offset) const;

  /// Returns the token that defines the name, which may be `token` itself, or
  /// `none`.
  size_t definitionOf(size_t token) const;
  /// Returns the definition and all its uses, in the order of the text.
  std::vector<size_t> occurrencesOf(size_t definition) const;
  /// The scope that a statement is in.
  TokenRange scopeOf(size_t node) const;
  /// Where the definition can be named without a qualifier.
  TokenRange extentOf(size_t definition) const;

  /// Returns the definition that `name` would refer to as an operand of the
  /// statement, or `none`.
  size_t lookUpValue(size_t node, llvm::StringRef name) const;
  /// Returns the value that the definition redefines or shadows, or `none`.
  size_t shadowedBy(size_t definition) const;
  /// The values that an op's own text declares for its regions.
  llvm::ArrayRef<size_t> argumentsOf(size_t node) const;
  /// Whether the statement is one of upstream's function ops that are isolated
  /// from above.
  bool isIsolated(size_t node) const;

  /// The token of the symbol that a statement defines, or none.
  size_t symbolDefinedBy(size_t node) const;
  /// Returns the likeliest definition of the symbol in the scope, and perhaps a
  /// less likely one, since an op that only refers to a symbol can look as if
  /// it defined it.
  llvm::ArrayRef<size_t> symbolCandidates(TokenRange scope,
                                          llvm::StringRef name) const;
  /// Returns the token of `@outer` in `@outer::@token`, or `none`.
  size_t qualifierOf(size_t token) const;
  /// Whether the statement is `module`, `gpu.module` or a similar op.
  bool isModule(size_t node) const;

  const SyntaxTree &syntax;
  const Tokens &tokens;
  const Statements &tree;

private:
  enum class Likelihood : std::uint8_t { No, Perhaps, Surely };
  struct SymbolGuess {
    size_t token = none;
    Likelihood isDefinition = Likelihood::No;
  };
  struct SymbolEntry {
    llvm::SmallVector<size_t, 2> candidates;
    bool isSure = false;
  };

  size_t valueDefinitionOf(size_t node, size_t token) const;
  size_t argumentBefore(size_t node, size_t token, llvm::StringRef name) const;
  bool declaresArgument(size_t node, size_t token, size_t group) const;
  bool areInOneBlock(size_t node, size_t later) const;

  bool isInFunction(size_t node) const;
  SymbolGuess guessSymbolOf(size_t node) const;
  size_t symbolDefinitionOf(size_t node, size_t token) const;
  size_t lookUpSymbol(size_t node, llvm::StringRef name) const;
  size_t lookUpMember(size_t node, llvm::StringRef name) const;

  // `symbols` is keyed by the first token of a scope, and `arguments` by node.
  // Their entries keep their addresses.
  mutable std::unordered_map<size_t,
                             llvm::DenseMap<llvm::StringRef, SymbolEntry>>
      symbols;
  mutable std::unordered_map<size_t, llvm::SmallVector<size_t>> arguments;
  mutable llvm::BumpPtrAllocator unescapedNames;
};

} // namespace slicewise::text
