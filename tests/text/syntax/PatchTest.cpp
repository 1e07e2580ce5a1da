// After any edits, a patched tree and its plan of units equal fresh ones.

#include "../../tools/Random.h"
#include "../../tools/Trees.h"

#include <gtest/gtest.h>

using namespace slicewise;
using namespace slicewise::text;

static constexpr std::string_view function = R"(
  func.func @f(%t: tensor<8xf32>,
               %i: index) -> (f32, f32) attributes {note = "a { b"} {
    // a comment with a ( and a "
    %a, %b = scf.if %c -> (f32, f32) {
      %x = tensor.extract %t[%i] {map = #id} : tensor<8xf32>
      scf.yield %x, %x : f32, f32
    } else {
      %y:2 = "x.op"(%t) ({
      ^bb0(%z: f32):
        x.end %z
      }) : (tensor<8xf32>) -> (f32, f32)
      scf.yield %y#0,
                %y#1 : f32, f32
    }
    call @g() : () -> ()
    cf.br ^next
  ^next:
    return %a, %b : f32, f32
  }
)";

static std::string sampleText(bool isLog = false) {
  std::string body(function);
  return "#id = affine_map<(i) -> (i)>\n!t = tensor<4xf32>\nmodule @m {" +
         body + "  memref.global @v : memref<f32>" + body + "}\n// -----\n" +
         body + "{-# resources: {a = \"0x00\"} #-}\n" +
         (isLog ? "// -----// IR Dump After X //----- //\nmodule {" + body +
                      "}\n\na.mlir:1:1: note: {\n"
                      "// -----// IR Dump After Y //----- //"
                : "// -----") +
         body;
}

static Edit randomEdit(std::string_view text, Random &random) {
  static constexpr std::string_view pieces[] = {
      "",
      "",
      "",
      "(",
      ")",
      "[",
      "]",
      "{",
      "}",
      "<",
      ">",
      "\"",
      "\\",
      "\n",
      "\r\n",
      "\r",
      " ",
      "//",
      "=",
      ",",
      ":",
      "%v",
      "%v = ",
      "^b:",
      "x.op",
      "@h",
      "a",
      "return",
      "{-#",
      "#-}",
      "#a = 1",
      "[1, 2]",
      "x.y {\n}\n",
      "\n// -----\n",
      "\n// -----// IR Dump After Z\n",
      "\n$ (",
      "\nfunc.func @h(",
      "\n    %n = x.op %t : f32"};
  auto begin = static_cast<size_t>(random.between(0, std::ssize(text)));
  size_t length =
      random.oneIn(2) ? 0 : random.between(1, random.oneIn(8) ? 80 : 4);
  return {{begin, std::min(begin + length, text.size())},
          std::string(pieces[random.between(0, std::size(pieces) - 1)])};
}

TEST(Patch, GivesTheTreeAndTheUnitsOfAFreshRead) {
  Random random;
  size_t keptUnits = 0;
  size_t openBrackets = 0;
  for (int round = 0; round < 150; ++round) {
    SourceText source(sampleText(/*isLog=*/round % 4 == 0));
    FollowedPlan plan(source);
    std::vector<Edit> undos;
    for (int step = 0; step < 12; ++step) {
      std::string before(source.text());
      // Mending matters as much as breaking, and edits may come in bursts.
      do {
        Edit edit = randomEdit(source.text(), random);
        if (!undos.empty() && random.oneIn(2)) {
          edit = undos.back();
          undos.pop_back();
        } else {
          undos.push_back(
              {{edit.span.begin, edit.span.begin + edit.text.size()},
               std::string(edit.span.of(source.text()))});
        }
        source.apply(edit);
      } while (random.oneIn(8));

      SyntaxTree fresh(source.text());
      ASSERT_EQ(differenceOf(source.tree(), fresh), "")
          << before << "\nbecame\n"
          << source.text();
      for (size_t token = 0; token < fresh.tokens.size(); ++token)
        openBrackets += fresh.brackets.isUnpaired(token) ? 1 : 0;
      ASSERT_TRUE(plan.follow()) << before << "\nbecame\n" << source.text();
      keptUnits += plan.units.size() - plan.rebuilt;
    }
  }
  EXPECT_GT(keptUnits, 4000U);
  EXPECT_GT(openBrackets, 400U);
}

TEST(Patch, ReshapesOnlyTheStatementOfAnOpenBracketOrString) {
  for (std::string typed : {"[", "(", "\""}) {
    SourceText source(sampleText());
    source.tree().statements();
    source.takeChange();
    size_t at = source.text().find("%t[%i]");
    source.apply({{at, at}, typed});
    Span reshaped = source.takeChange()->written();
    EXPECT_EQ(source.lines().lineOf(reshaped.begin), source.lines().lineOf(at));
    EXPECT_EQ(source.lines().lineOf(reshaped.end), source.lines().lineOf(at));
  }
}

/// Most edits here leave the braces paired, and the text has several blocks of
/// tokens and long groups.
TEST(Patch, PairsBracketsInALongTextAsAFreshReadDoes) {
  static constexpr std::string_view pieces[] = {"",
                                                "(",
                                                "[",
                                                "(",
                                                "[",
                                                ")",
                                                "]",
                                                "%w",
                                                ", %k: !t",
                                                "\n",
                                                "\n    %n = x.op(",
                                                "(\n x.op )",
                                                "{a}"};
  std::string text = "!t = f32\nmodule {\n";
  for (int copy = 0; copy < 8; ++copy)
    text += function;
  text += "func.func @g() {\n  return\n}\n}\n";
  Random random;
  for (int round = 0; round < 250; ++round) {
    SourceText source(text);
    FollowedPlan plan(source);
    std::vector<Edit> undos;
    for (int step = 0; step < 6; ++step) {
      auto at =
          static_cast<size_t>(random.between(0, std::ssize(source.text()) - 1));
      if (random.oneIn(2))
        at = std::min(at + source.text().substr(at).find_first_of("()[]\n"),
                      source.text().size() - 1);
      Edit edit{{at, at + random.between(0, 1)},
                std::string(pieces[random.between(0, std::size(pieces) - 1)])};
      if (!undos.empty() && random.oneIn(3)) {
        edit = undos.back();
        undos.pop_back();
      } else {
        undos.push_back({{at, at + edit.text.size()},
                         std::string(edit.span.of(source.text()))});
      }
      source.apply(edit);
      ASSERT_EQ(differenceOf(source.tree(), SyntaxTree(source.text())), "")
          << "after an edit at " << edit.span.begin << " of\n"
          << source.text();
      ASSERT_TRUE(plan.follow()) << source.text();
    }
  }
}
