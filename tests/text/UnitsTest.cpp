#include "text/UnitPlan.h"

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
  UnitPlan plan(text);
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

static std::optional<std::string> passageAfter(std::string_view inserted,
                                               std::string_view before) {
  std::string text = "func.func @f(%x: i1) {\n  x.one\n  x.two {\n    x.in\n  "
                     "}\n  x.three\n}\n";
  UnitPlan plan(text);
  size_t at = text.find(before);
  text.insert(at, inserted);
  std::optional<UnitPlan::Passage> passage =
      plan.absorb(text, {{at, at}, inserted.size()});
  return passage ? std::optional(std::string(passage->lines.of(text)))
                 : std::nullopt;
}

TEST(Units, AnEditInABodyTouchesItsStatementAlone) {
  EXPECT_EQ(passageAfter("[]", "\n  }"), "  x.two {\n    x.in[]\n  }\n");
}

TEST(Units, AnEditThatMayReachFurtherIsNotAbsorbed) {
  for (std::string_view inserted :
       {"[", "}", "} {", "{-#", "// -----\n", "x.func @g()\n"})
    EXPECT_EQ(passageAfter(inserted, "x.three"), std::nullopt) << inserted;
  EXPECT_EQ(passageAfter("2", ") {"), std::nullopt);
}
