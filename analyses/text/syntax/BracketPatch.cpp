// Updates the pairing of brackets after an edit. Where possible, only the
// brackets near the edit are paired again.

#include "text/syntax/Brackets.h"
#include "text/syntax/StatementStarts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace slicewise::text {

std::vector<size_t> Brackets::groupsAround(size_t token) const {
  std::vector<size_t> around;
  size_t nearby = token - std::min(token, longGroup);
  for (size_t index : notable)
    if (index < nearby && after(index) > token)
      around.push_back(index);
  for (size_t index = nearby; index < token; ++index)
    if (after(index) > token)
      around.push_back(index);
  return around;
}

/// Widens the damage to whole statements of the innermost braces around it.
TokenRange Brackets::statementsAround(const Tokens &tokens, Span damage,
                                      const std::vector<size_t> &around) const {
  size_t depth = around.size();
  while (depth > 0 && !tokens.isOneOf(around[depth - 1], "{"))
    --depth;
  TokenRange block =
      depth > 0 ? inside(around[depth - 1]) : chunkAt(damage.begin);
  size_t begin = damage.begin;
  while (begin > block.begin) {
    if (!surelyStartsStatement(tokens, --begin))
      continue;
    std::vector<size_t> outer = groupsAround(begin);
    if (outer.size() == depth)
      break;
    begin = outer[depth];
  }
  size_t end = depth < around.size() ? after(around[depth]) : damage.end;
  while (end < block.end &&
         (end == damage.end || !surelyStartsStatement(tokens, end)))
    end = after(end);
  return {begin, end};
}

/// Pairs the statements around the damage. Returns false if pairing the whole
/// text might give another result.
bool Brackets::matchNear(const Tokens &tokens, Span damage,
                         const std::vector<size_t> &around,
                         PreviousGroups &history) {
  auto holdsStatement = [&](size_t opener) {
    for (size_t index = opener + 1; index < after(opener); index = after(index))
      if (surelyStartsStatement(tokens, index))
        return true;
    return false;
  };
  TokenRange range = statementsAround(tokens, damage, around);
  // Parentheses that hold the start of a statement are partners only while they
  // are balanced.
  for (size_t opener : around)
    if (opener < range.begin && !tokens.isOneOf(opener, "{") &&
        holdsStatement(opener))
      return false;
  if (!matchByStatement(tokens, range, history))
    return false;
  listNotable(range);
  if (!lacksOnlyOneSide())
    return false;
  auto hasUnpaired = [&](TokenRange part) {
    return std::any_of(llvm::lower_bound(notable, part.begin),
                       llvm::lower_bound(notable, part.end),
                       [&](size_t index) { return isUnpaired(index); });
  };
  for (size_t opener : around)
    groups[opener].isGuessed = hasUnpaired({opener, after(opener)});
  pairing =
      hasUnpaired({0, groups.size()}) ? Pairing::ByStatement : Pairing::Strict;
  return true;
}

std::optional<TokenRange> Brackets::patch(const Tokens &tokens,
                                          const TokenPatch &relexed) {
  Splice change = relexed.indices;
  // `around` collects the groups that enclose the change. `damage` grows to
  // cover each group inside the innermost one that the change cuts through.
  Span damage = change.replaced;
  std::vector<size_t> around = groupsAround(damage.begin);
  while (!around.empty() && after(around.back()) <= damage.end) {
    damage.begin = around.back();
    around.pop_back();
  }
  for (size_t index = damage.begin; index < change.replaced.end;)
    damage.end = index = after(index);
  damage.end += change.inserted - change.replaced.size();

  spliceIn(groups, change.replaced, std::vector<Group>(change.inserted));
  std::fill_n(groups.begin() + static_cast<ptrdiff_t>(damage.begin),
              damage.size(), Group());
  std::erase_if(notable,
                [&](size_t index) { return change.replaced.contains(index); });
  for (size_t &index : notable)
    index = change.moved(index);
  listNotable({damage.begin, damage.end});
  for (size_t opener : around) {
    groups[opener].length += change.inserted - change.replaced.size();
    listNotable({opener, opener + 1});
  }
  for (TokenRange &chunk : chunkRanges)
    chunk = {chunk.begin == 0 ? 0 : change.moved(chunk.begin - 1) + 1,
             change.moved(chunk.end)};

  // In an unbalanced text, function headers affect the pairing, so an edit near
  // a symbol needs a full pass. An edit inside balanced braces does not.
  bool staysLocal = pairing == Pairing::Strict ||
                    (!relexed.isNear(TokenKind::Symbol) &&
                     llvm::any_of(around, [&](size_t opener) {
                       return tokens.isOneOf(opener, "{") && !isGuessed(opener);
                     }));
  bool hasMarker =
      relexed.isNear(TokenKind::ChunkMarker) ||
      llvm::any_of(llvm::seq(damage.begin, damage.end), [&](size_t index) {
        return tokens.is(index, TokenKind::ChunkMarker);
      });
  if (staysLocal && !hasMarker &&
      matchStrictly(tokens, {damage.begin, damage.end})) {
    listNotable({damage.begin, damage.end});
    return TokenRange{damage.begin, damage.end};
  }

  for (size_t opener : around)
    groups[opener].isGuessed = true;
  PreviousGroups history;
  if (hasMarker || hidesMarkers || pairing == Pairing::ByIndentation ||
      !matchNear(tokens, damage, around, history)) {
    std::vector<TokenRange> oldChunks = chunkRanges;
    matchAll(tokens, &history);
    if (chunkRanges != oldChunks)
      return std::nullopt;
  }
  for (auto [index, was] : history)
    if (was.length != groups[index].length ||
        was.isUnpaired != groups[index].isUnpaired)
      damage = {std::min(damage.begin, index),
                std::max({damage.end, after(index), index + was.length})};
  return TokenRange{damage.begin, damage.end};
}

} // namespace slicewise::text
