#pragma once

#include "text/Tokens.h"

namespace slicewise {

/// Splits a text into chunks and pairs the brackets `()[]{}` of each. Where
/// they do not pair up, indentation decides which one is missing, so that the
/// damage stays in its statement.
class Brackets {
public:
  explicit Brackets(const Tokens &tokens);

  /// The tokens between the chunk markers.
  const std::vector<TokenRange> &chunks() const { return chunkRanges; }

  /// The token after the group that opens at `index`, or else the next one.
  size_t after(size_t index) const {
    return index < next.size() && next[index] ? next[index] : index + 1;
  }
  /// The tokens between a bracket and its partner.
  TokenRange inside(size_t opener) const {
    return {opener + 1, after(opener) - (unpaired[opener] ? 0 : 1)};
  }
  /// Whether the token is a bracket without a partner.
  bool isUnpaired(size_t index) const {
    return index < unpaired.size() && unpaired[index];
  }

  /// Whether indentation had a say in where the group ends.
  bool isGuessed(size_t opener) const { return guessed[opener]; }

private:
  friend class BracketMatcher;

  std::vector<TokenRange> chunkRanges;
  std::vector<std::uint32_t> next;
  std::vector<bool> unpaired;
  std::vector<bool> guessed;
};

} // namespace slicewise
