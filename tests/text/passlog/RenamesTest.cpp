#include "text/passlog/Renames.h"

#include "llvm/ADT/STLExtras.h"

#include <gmock/gmock.h>

using namespace slicewise::text;
using testing::ElementsAre;
using testing::IsEmpty;

namespace {

using Definitions = std::vector<std::shared_ptr<const Definition>>;

Definitions definitionsOf(const std::string &text) {
  SyntaxTree syntax(text);
  return definitionsIn(syntax, UnitPlan(syntax));
}

/// Returns "f=g" for each sure pair, and "f?g" for a tentative one.
std::vector<std::string> renamesOf(const std::string &beforeText,
                                   const std::string &afterText) {
  Definitions before = definitionsOf(beforeText);
  Definitions after = definitionsOf(afterText);
  auto select = [](const Definitions &own, const Definitions &others,
                   bool isShared) {
    std::vector<const Definition *> selected;
    for (const auto &definition : own)
      if (isShared == llvm::any_of(others, [&](const auto &other) {
            return other->name == definition->name;
          }))
        selected.push_back(definition.get());
    return selected;
  };
  std::vector<std::string> pairs;
  for (const RenamedFunction &pair : pairRenamedFunctions(
           select(before, after, false), select(after, before, false),
           select(after, before, true)))
    pairs.push_back(pair.before->name + (pair.isSure ? "=" : "?") +
                    pair.after->name);
  return pairs;
}

std::string giving(const std::string &head, int number) {
  return "func.func " + head + "() -> i32 {\n  %c = arith.constant " +
         std::to_string(number) + " : i32\n  return %c : i32\n}\n";
}

std::string calling(const std::string &head, const std::string &callee) {
  return "func.func " + head + "() -> i32 {\n  %r = call " + callee +
         "() : () -> i32\n  return %r : i32\n}\n";
}

TEST(Renames, EqualTextsArePairedSurely) {
  EXPECT_THAT(renamesOf(giving("@f", 1) + calling("@g", "@f"),
                        calling("@y", "@x") + giving("@x", 1)),
              ElementsAre("f=x", "g=y"));
}

TEST(Renames, TheGenericFormHasItsNameInAString) {
  auto generic = [](const std::string &name) {
    return R"("func.func"() <{function_type = () -> (), sym_name = ")" + name +
           "\"}> ({\n  \"func.return\"() : () -> ()\n}) : () -> ()\n";
  };
  EXPECT_THAT(renamesOf(generic("f"), generic("g")), ElementsAre("f=g"));
}

TEST(Renames, TwinsArePairedOnlyByTheirSurvivingCallees) {
  EXPECT_THAT(renamesOf(giving("@f", 1) + giving("@g", 1),
                        giving("@x", 1) + giving("@y", 1)),
              IsEmpty());
  std::string callees = giving("@a", 1) + giving("@b", 2);
  EXPECT_THAT(renamesOf(callees + calling("@f", "@a") + calling("@g", "@b"),
                        callees + calling("@x", "@b") + calling("@y", "@a")),
              ElementsAre("f=y", "g=x"));
}

TEST(Renames, TheOnlyPublicFunctionIsPairedTentatively) {
  EXPECT_THAT(renamesOf(giving("@f", 1), giving("@g", 2)), ElementsAre("f?g"));
  EXPECT_THAT(renamesOf(giving("private @f", 1), giving("@g", 2)), IsEmpty());
  EXPECT_THAT(renamesOf(giving("@f", 1), giving("@g", 2) + giving("@h", 3)),
              IsEmpty());
}

TEST(Renames, AnOutlinedFunctionIsNoCandidate) {
  EXPECT_THAT(renamesOf(giving("@f", 1) + giving("@main", 2),
                        giving("@part", 2) + calling("@main", "@part")),
              IsEmpty());
  EXPECT_THAT(renamesOf(giving("@f", 1),
                        giving("private @part", 1) + calling("@g", "@part")),
              ElementsAre("f?g"));
}

} // namespace
