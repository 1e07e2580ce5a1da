#pragma once

#include "text/syntax/Brackets.h"
#include "text/syntax/NameIndex.h"
#include "text/syntax/Statements.h"

namespace slicewise::text {

/// The structure of a text: its tokens, brackets and statements. It is built by
/// heuristics that know no op's grammar, so any text has a tree. The text must
/// outlive it.
class SyntaxTree {
public:
  explicit SyntaxTree(std::string_view text, Splitting splitting = {})
      : tokens(text, std::move(splitting)), brackets(tokens) {}
  SyntaxTree(const SyntaxTree &) = delete;
  SyntaxTree &operator=(const SyntaxTree &) = delete;

  /// Makes this the tree of the changed text. Returns the change, widened so
  /// that all tokens and statements outside it are as they were. A statement
  /// around it has kept its start, its end and its regions.
  Splice patch(std::string_view text, Splice change);

  /// Returns the statements. They are parsed on first use, because text that
  /// MLIR accepts often does not need them.
  const Statements &statements() const;

  /// The statement that starts at the range's first token.
  Statement firstStatementIn(TokenRange range) const;
  /// The opening brace of each region.
  std::vector<size_t> regionsOf(const Statement &statement) const;
  /// Returns the op's name, without the quotes of the generic form.
  std::string_view opName(const Statement &statement) const;
  /// The token that names the symbol which the statement seems to define.
  std::optional<size_t> symbolOf(const Statement &statement) const;
  bool isFunctionLike(const Statement &statement) const;
  /// The tokens of `range` that are neither in these regions nor their braces.
  std::vector<size_t> tokensOutside(TokenRange range,
                                    const std::vector<size_t> &regions) const;
  /// The parts of a list that its commas separate.
  std::vector<TokenRange> splitAtCommas(TokenRange list) const;
  /// The token after a bracket group or `name<...>`, or else the next one.
  size_t after(size_t index) const {
    return std::max(brackets.after(index), tokens.afterParameters(index));
  }

  Tokens tokens;
  Brackets brackets;
  NameIndex names{*this};

private:
  Statement statementAt(size_t index) const;
  bool isBlockLabel(size_t index) const;
  bool startsBareOp(size_t index, size_t indent) const;
  bool endsStatement(const Statement &statement, size_t index) const;
  bool opensRegion(size_t brace) const;
  std::optional<size_t> valueOfProperty(const Statement &statement,
                                        std::string_view name) const;

  mutable std::optional<Statements> lazyStatements;
};

} // namespace slicewise::text
