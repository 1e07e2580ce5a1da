#include "text/syntax/SyntaxTree.h"

namespace slicewise::text {

const Statements &SyntaxTree::statements() const {
  if (!lazyStatements)
    lazyStatements.emplace(*this);
  return *lazyStatements;
}

Splice SyntaxTree::patch(std::string_view text, Splice change) {
  TokenPatch relexed = tokens.patch(text, change);
  if (relexed.indices.replaced.size() == 0 && relexed.indices.inserted == 0)
    return change;
  std::optional<TokenRange> regrouped = brackets.patch(tokens, relexed);
  if (!regrouped || !lazyStatements) {
    lazyStatements.reset();
    names.clear();
    return change.widenedTo({0, text.size()});
  }
  TokenRange reshaped = lazyStatements->patch(relexed.indices, *regrouped);
  names.patch(relexed.indices.widenedTo({reshaped.begin, reshaped.end}));
  return change.widenedTo(tokens.span(reshaped));
}

} // namespace slicewise::text
