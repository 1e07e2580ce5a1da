#include "text/passlog/Locations.h"

namespace slicewise::text {

std::string sourceLocationAt(std::string_view text, size_t offset) {
  SyntaxTree syntax(text);
  return sourceLocationAt(syntax, Aliases(syntax), offset);
}

std::string sourceLocationAt(const SyntaxTree &syntax, const Aliases &aliases,
                             size_t offset) {
  const Tokens &tokens = syntax.tokens;
  std::string_view text = tokens.text();
  size_t node = syntax.statements().nodeAt(tokens.indexAt(offset));
  if (node == Statements::none)
    return {};
  TokenRange statement = syntax.statements()[node].statement.tokens;
  size_t at = statement.begin;
  while (at < statement.end && !tokens.is(at, "loc"))
    at = syntax.after(at);
  // A call-site or fused location has several positions, and any one of them
  // will do.
  std::vector<TokenRange> ranges =
      aliases.definitionsFor(tokens.span({at, statement.end}).of(text));
  ranges.insert(ranges.begin(), {at, statement.end});
  for (TokenRange range : ranges)
    for (size_t index = range.begin; index + 2 < range.end; ++index)
      if (tokens.is(index, TokenKind::String) && tokens.isOneOf(index + 1, ":"))
        return unescaped(withoutQuotes(tokens.spelling(index))) +
               std::string(
                   tokens
                       .span({index + 1,
                              index + (tokens.isOneOf(index + 3, ":") ? 5 : 3)})
                       .of(text));
  return {};
}

} // namespace slicewise::text
