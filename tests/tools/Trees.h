#pragma once

#include "text/syntax/SourceText.h"
#include "text/units/UnitPlan.h"

namespace slicewise {

/// The first part in which two trees differ, or nothing.
inline std::string differenceOf(const text::SyntaxTree &a,
                                const text::SyntaxTree &b) {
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
  for (size_t token = 0; token < a.tokens.size(); ++token) {
    if (!a.tokens.isName(token))
      continue;
    size_t region = a.statements()[a.statements().nodeAt(token)].region;
    text::TokenRange scope = region == text::none ? a.brackets.chunkAt(token)
                                                  : a.brackets.inside(region);
    std::string_view name = a.tokens.plainName(token);
    if (a.names.definitionIn(scope, name) !=
            b.names.definitionIn(scope, name) ||
        a.names.labelsIn(scope).size() != b.names.labelsIn(scope).size() ||
        a.names.firstMention({token, a.tokens.size()}, name) != token)
      return "the name at token " + std::to_string(token);
  }
  return {};
}

inline std::vector<text::PlacedUnit> unitsOf(const text::UnitPlan &plan,
                                             std::string_view text) {
  std::vector<text::PlacedUnit> units;
  units.reserve(plan.size());
  for (size_t unit = 0; unit < plan.size(); ++unit)
    units.push_back(plan.build(text, unit));
  return units;
}

/// The plan of a text that is being edited.
class FollowedPlan {
public:
  explicit FollowedPlan(text::SourceText &source)
      : source(source), plan(source.tree()),
        units(unitsOf(plan, source.text())) {
    source.takeChange();
  }

  /// Takes in the edits. Returns whether the units, the kept ones too, are then
  /// those of a fresh plan.
  bool follow() {
    std::vector<size_t> sources = plan.update(
        source.tree(), source.takeChange().value_or(Splice()),
        [&](size_t unit) -> const OriginMap & { return units[unit].origins; });
    std::vector<text::PlacedUnit> before =
        std::exchange(units, unitsOf(plan, source.text()));
    rebuilt = std::ranges::count(sources, text::UnitPlan::none);
    text::UnitPlan fresh{text::SyntaxTree(source.text())};
    if (fresh.size() != plan.size())
      return false;
    for (size_t unit = 0; unit < plan.size(); ++unit)
      if (units[unit].unit != fresh.build(source.text(), unit).unit ||
          plan.chunkOf(unit).span != fresh.chunkOf(unit).span ||
          (sources[unit] != text::UnitPlan::none &&
           before[sources[unit]].unit != units[unit].unit))
        return false;
    return true;
  }

  text::SourceText &source;
  text::UnitPlan plan;
  std::vector<text::PlacedUnit> units;
  /// How many units the last change did not keep.
  size_t rebuilt = 0;
};

} // namespace slicewise
