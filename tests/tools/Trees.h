#pragma once

#include "units/UnitPlan.h"

namespace slicewise {

/// The first part in which two trees differ, or nothing.
inline std::string differenceOf(const SyntaxTree &a, const SyntaxTree &b) {
  if (a.tokens.size() != b.tokens.size())
    return "the number of tokens";
  for (size_t index = 0; index <= a.tokens.size(); ++index)
    if (a.tokens[index] != b.tokens[index])
      return "token " + std::to_string(index);
  if (!std::ranges::equal(a.tokens.landmarksIn({0, SIZE_MAX}),
                          b.tokens.landmarksIn({0, SIZE_MAX})))
    return "the landmarks";
  if (a.brackets != b.brackets)
    return "the brackets";
  if (a.statements().size() != b.statements().size())
    return "the number of statements";
  for (size_t node = 0; node < a.statements().size(); ++node)
    if (a.statements()[node] != b.statements()[node])
      return "statement " + std::to_string(node);
  return {};
}

inline bool haveSameUnits(const UnitPlan &a, const UnitPlan &b,
                          std::string_view text) {
  if (a.size() != b.size())
    return false;
  for (size_t unit = 0; unit < a.size(); ++unit)
    if (a.build(text, unit).unit != b.build(text, unit).unit ||
        a.chunkOf(unit).span != b.chunkOf(unit).span)
      return false;
  return true;
}

} // namespace slicewise
