#include "syntax/SourceText.h"
#include "units/UnitPlan.h"

#include <gtest/gtest.h>

using namespace slicewise;

static constexpr std::string_view file = R"(#inner = 1
#outer = [#inner]
#unused = 2
module @m {
  func.func @callee(%x: f32) {
    x.op {a = #unused}
  }
  memref.global @other : memref<f32>
  func.func @caller() {
    call @callee() {a = #outer}
  }
}
)";

static std::vector<PlacedUnit> unitsIn(std::string_view text) {
  UnitPlan plan{SyntaxTree(text)};
  std::vector<PlacedUnit> units;
  units.reserve(plan.size());
  for (size_t unit = 0; unit < plan.size(); ++unit)
    units.push_back(plan.build(text, unit));
  return units;
}

TEST(Units, AFunctionComesWithWhatItNeedsAndNoMore) {
  EXPECT_EQ(unitsIn(file)[1].unit.text, R"(#inner = 1
#outer = [#inner]
module @m {
  func.func @callee(%x: f32) { "elided.body"() : () -> () }
  func.func @caller() {
    call @callee() {a = #outer}
  }
}
)");
}

TEST(Units, EveryStatementHasOneOwner) {
  std::vector<int> owners(file.size());
  for (const PlacedUnit &placed : unitsIn(file)) {
    for (Span owned : placed.unit.owned) {
      Span origin = placed.origins.toOrigin(owned);
      EXPECT_EQ(origin.of(file), owned.of(placed.unit.text));
      for (size_t offset = origin.begin; offset < origin.end; ++offset)
        ++owners[offset];
    }
  }
  for (size_t offset = 0; offset < file.size(); ++offset)
    if (!std::isspace(file[offset]))
      EXPECT_EQ(owners[offset], 1) << file.substr(offset, 20);
}

TEST(Units, AnEditInOneBodyLeavesTheOtherUnits) {
  std::string edited(file);
  edited.insert(edited.find("x.op"), "x.added\n");
  std::vector<PlacedUnit> before = unitsIn(file);
  std::vector<PlacedUnit> after = unitsIn(edited);
  ASSERT_EQ(after.size(), 3U);
  EXPECT_NE(before[0].unit.text, after[0].unit.text);
  EXPECT_EQ(before[1].unit.text, after[1].unit.text);
  EXPECT_EQ(before[2].unit.text, after[2].unit.text);
}

/// The statements that are checked first; nothing if the plan is outdated.
static std::optional<std::string> editedAfter(std::string_view inserted,
                                              std::string_view before) {
  SourceText source("func.func @f(%x: i1) {\n  x.one\n  x.two {\n    x.in\n  "
                    "}\n  x.three\n}\n");
  UnitPlan plan(source.tree());
  source.takeChange();
  size_t at = source.text().find(before);
  source.apply({{at, at}, std::string(inserted)});
  Splice change = *source.takeChange();
  if (!plan.absorb(source.tree(), change))
    return std::nullopt;
  std::optional<PlacedUnit> edited =
      plan.buildEditedStatements(source.tree(), change.written());
  return edited ? std::string(edited->unit.owned.front().of(edited->unit.text))
                : "";
}

TEST(Units, AnEditInABodyTouchesItsStatementAlone) {
  EXPECT_EQ(editedAfter("[]", "\n  }"), "  x.two {\n    x.in[]\n  }\n");
}

TEST(Units, AnOpenBracketStaysInItsFunction) {
  EXPECT_EQ(editedAfter("[", "\n  x.three"), "");
}

TEST(Units, AnEditThatReachesFurtherIsNotAbsorbed) {
  for (std::string_view inserted : {"{-#", "\n}\n// -----\n", "\n}\nx.y {\n"})
    EXPECT_EQ(editedAfter(inserted, "x.three"), std::nullopt) << inserted;
  EXPECT_EQ(editedAfter("2", ") {"), std::nullopt);
}
