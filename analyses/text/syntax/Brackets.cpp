#include "text/syntax/Brackets.h"

#include "text/syntax/StatementStarts.h"

#include <algorithm>
#include <utility>

namespace slicewise::text {

/// Pairs brackets in each of the three ways. A balanced group stays balanced
/// wherever it stands, so it is not scanned twice.
class BracketMatcher {
public:
  BracketMatcher(const Tokens &tokens, Brackets &result)
      : tokens(tokens), result(result) {}

  /// Pairs the group that opens at `opener`. Returns whether it is balanced and
  /// ends before `limit`.
  bool matchGroup(size_t opener, size_t limit) {
    strict.clear();
    if (isWhole(opener))
      return result.after(opener) <= limit;
    if (std::ranges::binary_search(mismatched, opener))
      return false;
    for (size_t index = opener; index < limit; ++index) {
      if (!tokens.is(index, TokenKind::Punctuation))
        continue;
      if (isWhole(index)) {
        index = result.after(index) - 1;
      } else if (tokens.isOneOf(index, "([{")) {
        strict.push_back(index);
      } else if (tokens.isOneOf(index, ")]}")) {
        if (!arePartners(strict.back(), index)) {
          mismatched = strict;
          return false;
        }
        pair(strict.back(), index, /*isGuessed=*/false);
        strict.pop_back();
        if (strict.empty())
          return true;
      }
    }
    return false;
  }

  bool matchStrictly(TokenRange range) {
    for (size_t index = range.begin; index < range.end;
         index = result.after(index))
      if (tokens.isOneOf(index, ")]}") ||
          (tokens.isOneOf(index, "([{") && !matchGroup(index, range.end)))
        return false;
    return true;
  }

  /// Returns false if the braces of the range do not pair up.
  bool matchByStatement(TokenRange range) {
    open.clear();
    auto depthInBraces = [&] {
      size_t depth = open.size();
      while (depth > 0 && !tokens.isOneOf(open[depth - 1].opener, "{"))
        --depth;
      return depth;
    };
    for (size_t index = range.begin; index < range.end; ++index) {
      if (tokens.isOneOf(index, "}") || surelyStartsStatement(tokens, index))
        abandonFrom(depthInBraces(), index);
      if (tokens.isOneOf(index, "([{"))
        index = openInStatement(index, range.end) - 1;
      else if (tokens.isOneOf(index, ")]}"))
        closeInStatement(index);
      if (tokens.isOneOf(index, "}") && result.isUnpaired(index))
        return false;
    }
    abandonFrom(depthInBraces(), range.end);
    return open.empty();
  }

  void matchByIndentation(TokenRange range) {
    open.clear();
    statement = {range.begin, false};
    for (size_t index = range.begin; index < range.end; ++index) {
      if (!tokens[index].startsLine &&
          !tokens.is(index, TokenKind::Punctuation) &&
          !tokens.is(index, TokenKind::Metadata))
        continue;
      if (surelyStartsStatement(tokens, index)) {
        startStatement(index);
        if (std::optional<size_t> end = matchWholeFunction(index, range.end)) {
          index = *end - 1;
          continue;
        }
      }
      if (tokens.isOneOf(index, "([{")) {
        open.push_back({index, statement});
      } else if (tokens.isOneOf(index, ")]}")) {
        closeBracket(index);
      }
    }
    abandonFrom(0, range.end);
  }

  /// Splits the text into chunks, and pairs all brackets.
  void matchAll() {
    // Inside brackets that pair up, a marker is only a comment.
    bool isBalanced = matchStrictly({0, tokens.size()});
    result.hidesMarkers = false;
    result.chunkRanges.clear();
    size_t begin = 0;
    size_t outermost = 0;
    for (size_t index : tokens.landmarksIn({0, tokens.size()})) {
      if (!tokens.is(index, TokenKind::ChunkMarker))
        continue;
      while (isBalanced && outermost < index)
        outermost = result.after(outermost);
      if (outermost <= index)
        result.chunkRanges.push_back({std::exchange(begin, index + 1), index});
      else
        result.hidesMarkers = true;
    }
    result.chunkRanges.push_back({begin, tokens.size()});
    bool haveBracesPartners =
        isBalanced ||
        std::ranges::all_of(result.chunkRanges, [&](TokenRange chunk) {
          return matchByStatement(chunk);
        });
    result.listNotable({0, tokens.size()});
    result.pairing =
        isBalanced ? Brackets::Pairing::Strict : Brackets::Pairing::ByStatement;
    if (haveBracesPartners && result.lacksOnlyOneSide())
      return;
    result.pairing = Brackets::Pairing::ByIndentation;
    for (TokenRange chunk : result.chunkRanges)
      if (result.chunkRanges.size() == 1 || !matchStrictly(chunk))
        matchByIndentation(chunk);
    result.listNotable({0, tokens.size()});
  }

  /// If this is not null, it receives the earlier state of each regrouped
  /// bracket.
  Brackets::PreviousGroups *history = nullptr;

private:
  struct Owner {
    size_t first;
    bool isFunction;
  };
  struct Open {
    size_t opener;
    Owner owner;
  };
  /// A search looks back over at most this many open brackets, to keep time
  /// linear.
  static constexpr size_t searchDepth = 64;

  bool isWhole(size_t opener) const {
    return result.groups[opener].length > 0 && !result.isGuessed(opener);
  }

  void set(size_t bracket, size_t length, bool isUnpaired, bool isGuessed) {
    Brackets::Group &group = result.groups[bracket];
    if (history && (group.length != length || group.isUnpaired != isUnpaired))
      history->try_emplace(bracket, group);
    group = {static_cast<std::uint32_t>(length), isUnpaired, isGuessed};
  }

  void pair(size_t opener, size_t closer, bool isGuessed) {
    set(opener, closer + 1 - opener, /*isUnpaired=*/false, isGuessed);
    set(closer, 0, /*isUnpaired=*/false, /*isGuessed=*/false);
  }

  bool arePartners(size_t opener, size_t closer) const {
    char first = tokens[opener].punctuation;
    return tokens[closer].punctuation == (first == '(' ? ')' : first + 2);
  }
  size_t indentOf(const Open &group) const {
    return tokens[group.owner.first].indent;
  }
  /// Whether the bracket is a brace whose content starts on a new line or with
  /// a block label.
  bool isBlock(const Open &group) const {
    size_t first = group.opener + 1;
    return tokens.isOneOf(group.opener, "{") &&
           (tokens[first].startsLine || tokens.is(first, TokenKind::Block));
  }
  bool isDictionary(const Open &group) const {
    return !tokens.is(group.opener + 1, TokenKind::Value) &&
           tokens.isOneOf(group.opener + 2, "=");
  }
  bool hasIndentedContent(const Open &group) const {
    return tokens[group.opener + 1].indent > indentOf(group) ||
           tokens.is(group.opener + 1, TokenKind::Block);
  }
  size_t searchFloor() const {
    return open.size() - std::min(open.size(), searchDepth);
  }

  void abandonFrom(size_t depth, size_t end) {
    for (; open.size() > depth; open.pop_back())
      set(open.back().opener, end - open.back().opener, /*isUnpaired=*/true,
          /*isGuessed=*/true);
  }

  void startStatement(size_t index) {
    size_t indent = tokens[index].indent;
    bool isFunction = symbolOfFunctionHeader(tokens, index).has_value();
    if (isFunction || isAliasDefinition(tokens, index))
      for (size_t depth = searchFloor(); depth < open.size(); ++depth)
        if (open[depth].owner.isFunction && indentOf(open[depth]) >= indent &&
            (hasIndentedContent(open[depth]) || hasBody(index)))
          abandonFrom(depth, index);
    while (!open.empty() &&
           (!tokens.isOneOf(open.back().opener, "{") ||
            (indentOf(open.back()) >= indent &&
             (hasIndentedContent(open.back()) || !isBlock(open.back()))) ||
            (!isBlock(open.back()) && isDictionary(open.back()))))
      abandonFrom(open.size() - 1, index);
    statement = {index, isFunction};
  }

  bool hasBody(size_t header) const {
    for (size_t index = header + 1;
         index < tokens.size() && !surelyStartsStatement(tokens, index);
         ++index)
      if (tokens.isOneOf(index, "{"))
        return true;
    return false;
  }

  /// Returns the next function header that starts a line and is indented no
  /// further than `header`, or else `limit`.
  size_t nextFunction(size_t header, size_t limit) const {
    for (size_t symbol : tokens.landmarksIn({header, limit})) {
      if (tokens[symbol - 1].indent > tokens[header].indent ||
          !tokens.is(symbol, TokenKind::Symbol))
        continue;
      size_t first = symbol - 1;
      while (!tokens[first].startsLine && tokens.is(first, TokenKind::Word))
        --first;
      if (first > header && tokens[first].startsLine &&
          symbolOfFunctionHeader(tokens, first))
        return first;
    }
    return limit;
  }

  /// Returns the end of the function at `header` if its brackets balance. It is
  /// then accepted however it is indented, so that an error elsewhere cannot
  /// affect it.
  std::optional<size_t> matchWholeFunction(size_t header, size_t limit) {
    if (!statement.isFunction)
      return std::nullopt;
    size_t indent = tokens[header].indent;
    size_t end = nextFunction(header, limit);
    for (size_t index = header + 1; index < end; index = result.after(index)) {
      if (surelyStartsStatement(tokens, index) ||
          tokens.isOneOf(index, ")]}") ||
          (tokens.isOneOf(index, "([{") && !matchGroup(index, end)))
        break;
      size_t after = result.after(index);
      if (tokens.isOneOf(index, "{") && !tokens.is(index - 1, "attributes")) {
        bool tookOuterBrace = tokens[after - 1].indent < indent;
        bool bodyGoesOn =
            after < end &&
            (tokens[after].startsLine
                 ? tokens[after].indent > indent
                 : !tokens.is(after, "loc") && !tokens.isOneOf(after, "}") &&
                       !symbolOfFunctionHeader(tokens, after));
        if (tookOuterBrace || bodyGoesOn)
          break;
        return after;
      }
    }
    return std::nullopt;
  }

  std::optional<size_t> depthOfPartner(size_t closer) const {
    size_t indent = tokens[closer].indent;
    bool endsBlock = tokens.isOneOf(closer, "}") && tokens[closer].startsLine;
    std::optional<size_t> nearest;
    for (size_t depth = open.size(); depth-- > searchFloor();) {
      const Open &group = open[depth];
      if (!endsBlock && isBlock(group))
        return tokens.isOneOf(closer, "}") && isDictionary(group)
                   ? std::optional(depth)
                   : std::nullopt;
      if (!arePartners(group.opener, closer))
        continue;
      if (!endsBlock || indentOf(group) == indent)
        return depth;
      bool isContent = hasIndentedContent(group) &&
                       indent >= tokens[group.opener + 1].indent &&
                       surelyStartsStatement(tokens, group.opener + 1);
      if (!nearest && !isContent)
        nearest = depth;
      if (indentOf(group) < indent)
        break;
    }
    return nearest;
  }

  void closeBracket(size_t closer) {
    std::optional<size_t> depth = depthOfPartner(closer);
    if (!depth)
      return set(closer, 0, /*isUnpaired=*/true, /*isGuessed=*/false);
    abandonFrom(*depth + 1, closer);
    pair(open.back().opener, closer, /*isGuessed=*/true);
    statement = open.back().owner;
    open.pop_back();
  }

  /// Pairs the whole group if it is balanced, and else leaves the bracket open.
  /// Returns the next token to look at.
  size_t openInStatement(size_t opener, size_t limit) {
    if (matchGroup(opener, limit))
      return result.after(opener);
    open.push_back({opener, {}});
    if (!strict.empty())
      mismatched = strict;
    return opener + 1;
  }

  /// Pairs the bracket with the nearest partner that no brace hides.
  void closeInStatement(size_t closer) {
    for (size_t depth = open.size(); depth-- > searchFloor();) {
      size_t opener = open[depth].opener;
      if (arePartners(opener, closer)) {
        abandonFrom(depth + 1, closer);
        pair(opener, closer, /*isGuessed=*/true);
        open.pop_back();
        return;
      }
      if (tokens.isOneOf(opener, "{"))
        break;
    }
    set(closer, 0, /*isUnpaired=*/true, /*isGuessed=*/false);
  }

  const Tokens &tokens;
  Brackets &result;
  std::vector<size_t> strict;
  /// The brackets that were open at the last mismatched closing bracket. None
  /// of their groups can be balanced.
  std::vector<size_t> mismatched;
  std::vector<Open> open;
  Owner statement{};
};

bool Brackets::matchStrictly(const Tokens &tokens, TokenRange range) {
  return BracketMatcher(tokens, *this).matchStrictly(range);
}

TokenRange Brackets::chunkAt(size_t token) const {
  return *std::ranges::partition_point(
      chunkRanges.begin(), chunkRanges.end() - 1,
      [&](TokenRange chunk) { return chunk.end < token; });
}

bool Brackets::matchByStatement(const Tokens &tokens, TokenRange range,
                                PreviousGroups &history) {
  BracketMatcher matcher(tokens, *this);
  matcher.history = &history;
  return matcher.matchByStatement(range);
}

void Brackets::matchAll(const Tokens &tokens, PreviousGroups *history) {
  BracketMatcher matcher(tokens, *this);
  matcher.history = history;
  matcher.matchAll();
}

void Brackets::listNotable(TokenRange range) {
  std::vector<size_t> found;
  for (size_t index = range.begin; index < range.end; ++index)
    if (groups[index].length > longGroup || groups[index].isUnpaired)
      found.push_back(index);
  auto placeOf = [&](size_t token) -> size_t {
    return std::ranges::lower_bound(notable, token) - notable.begin();
  };
  spliceIn(notable, {placeOf(range.begin), placeOf(range.end)},
           std::move(found));
}

/// An unclosed bracket and a stray one may belong together, though they are far
/// apart.
bool Brackets::lacksOnlyOneSide() const {
  bool hasUnclosed = false;
  bool hasStray = false;
  for (size_t index : notable)
    if (isUnpaired(index))
      (groups[index].length > 0 ? hasUnclosed : hasStray) = true;
  return !hasUnclosed || !hasStray;
}

Brackets::Brackets(const Tokens &tokens) : groups(tokens.size()) {
  matchAll(tokens, nullptr);
}

} // namespace slicewise::text
