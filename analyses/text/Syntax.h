#pragma once

#include "text/Brackets.h"

#include <optional>

namespace slicewise {

struct Statement {
  enum class Kind : std::uint8_t { Op, Alias, BlockLabel, Metadata };

  Kind kind = Kind::Op;
  TokenRange tokens;
  /// The token of the op's name. The results come before it.
  size_t name = 0;

  bool hasResults() const { return name > tokens.begin; }
};

/// The shape of a text: its tokens, brackets and statements. It goes by looks
/// alone and knows no op's grammar. The text must outlive it.
class Syntax {
public:
  explicit Syntax(std::string_view text) : tokens(text), brackets(tokens) {}

  /// The statements of a chunk or a region, without those nested in them.
  std::vector<Statement> statementsIn(TokenRange range) const;
  /// The opening brace of each region.
  std::vector<size_t> regionsOf(const Statement &statement) const;
  /// Without the quotes of the generic form.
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

  const Tokens tokens;
  const Brackets brackets;

private:
  Statement statementAt(size_t index) const;
  bool isBlockLabel(size_t index) const;
  bool startsBareOp(size_t index, size_t indent) const;
  bool endsStatement(const Statement &statement, size_t index) const;
  bool opensRegion(size_t brace) const;
  std::optional<size_t> valueOfProperty(const Statement &statement,
                                        std::string_view name) const;
};

} // namespace slicewise
