#pragma once

#include "text/syntax/Tokens.h"

#include <optional>
#include <unordered_map>

namespace slicewise::text {

/// Splits a text into chunks and pairs the brackets `()[]{}` of each. Where
/// they do not pair up, it guesses which one is missing, so that the damage
/// stays in its statement.
class Brackets {
public:
  explicit Brackets(const Tokens &tokens);
  /// Updates the pairing after the tokens have changed. Returns the tokens that
  /// are new or regrouped, or nothing if the chunks have changed.
  std::optional<TokenRange> patch(const Tokens &tokens,
                                  const TokenPatch &relexed);
  bool operator==(const Brackets &) const = default;

  /// The tokens between the chunk markers.
  const std::vector<TokenRange> &chunks() const { return chunkRanges; }
  /// Returns the chunk that holds the token. A marker belongs to the chunk
  /// before it.
  TokenRange chunkAt(size_t token) const;

  /// The token after the group that opens at `index`, or else the next one.
  size_t after(size_t index) const {
    return index + std::max<size_t>(
                       index < groups.size() ? groups[index].length : 0, 1);
  }
  /// The tokens between a bracket and its partner.
  TokenRange inside(size_t opener) const {
    return {opener + 1, after(opener) - (isUnpaired(opener) ? 0 : 1)};
  }
  /// Whether the token is a bracket without a partner.
  bool isUnpaired(size_t index) const {
    return index < groups.size() && groups[index].isUnpaired;
  }

  /// Whether every bracket of the text has its partner.
  bool areBalanced() const { return pairing == Pairing::Strict; }
  /// Whether the group may not be balanced, so that its end is a guess.
  bool isGuessed(size_t opener) const { return groups[opener].isGuessed; }

private:
  friend class BracketMatcher;

  /// What is known of a token that is a bracket.
  struct Group {
    /// For an opening bracket, the number of tokens in its group. Otherwise it
    /// is 0.
    std::uint32_t length : 30 = 0;
    std::uint32_t isUnpaired : 1 = 0;
    std::uint32_t isGuessed : 1 = 0;

    bool operator==(const Group &) const = default;
  };

  /// How the brackets are paired. The first way that fits the text is used.
  enum class Pairing : std::uint8_t {
    /// Each bracket has its partner.
    Strict,
    /// Each brace has its partner, and the other brackets that lack one are all
    /// opening or all closing ones. An unclosed bracket ends with its
    /// statement, so an edit needs only that statement paired again.
    ByStatement,
    /// Indentation decides where a group ends.
    ByIndentation,
  };
  using PreviousGroups = std::unordered_map<size_t, Group>;
  /// A group with more tokens than this is listed in `notable`.
  static constexpr size_t longGroup = 512;

  // These three are in Brackets.cpp. `history` receives the earlier state of
  // each bracket that is regrouped.
  bool matchStrictly(const Tokens &tokens, TokenRange range);
  bool matchByStatement(const Tokens &tokens, TokenRange range,
                        PreviousGroups &history);
  /// Pairs all brackets again, except in groups that are known to be balanced.
  void matchAll(const Tokens &tokens, PreviousGroups *history);

  /// Returns the opening brackets of the groups that hold the token, from the
  /// outside in.
  std::vector<size_t> groupsAround(size_t token) const;
  void listNotable(TokenRange range);
  bool lacksOnlyOneSide() const;
  TokenRange statementsAround(const Tokens &tokens, Span damage,
                              const std::vector<size_t> &around) const;
  bool matchNear(const Tokens &tokens, Span damage,
                 const std::vector<size_t> &around, PreviousGroups &history);

  std::vector<TokenRange> chunkRanges;
  std::vector<Group> groups;
  /// The sorted brackets that are unpaired or open a long group.
  std::vector<size_t> notable;
  Pairing pairing = Pairing::Strict;
  /// Whether a marker is inside a group, where it is only a comment.
  bool hidesMarkers = false;
};

} // namespace slicewise::text
