#include "../tools/Random.h"
#include "support/Diff.h"
#include "support/EditableText.h"
#include "text/syntax/StatementEdits.h"

#include <gtest/gtest.h>

using namespace slicewise;
using namespace slicewise::text;

static std::string merged(std::string_view written, std::string_view before,
                          std::string_view after) {
  return applyEdits(written,
                    mergeChange(written, {0, written.size()}, before, after));
}

TEST(Edits, AChangeKeepsTheAuthorsSpelling) {
  EXPECT_EQ(merged("old %m[ %o,0x10 ]\n  : !t to m< 4 >",
                   "x.op %m[%o, 16] : m<8> to m<4>",
                   "x.op %m[2, 16] : m<8> to m<4, s>"),
            "old %m[ 2,0x10 ]\n  : !t to m<4, s>");
}

TEST(Edits, AChangeAddsAndRemovesOperands) {
  EXPECT_EQ(merged("op(%a,  %b) : t", "op(%a, %b) : t", "op(%a) : t"),
            "op(%a) : t");
  EXPECT_EQ(merged("op [2]", "op [2]", "op [1, 2]"), "op [1, 2]");
  EXPECT_EQ(merged("op  %a : t", "op %a : t", "op %a {k} : t"),
            "op  %a {k} : t");
}

TEST(Edits, ADeletedStatementLeavesItsComments) {
  std::string_view text = "a\r\n\tb // one\r\n\t  c\r\nd";
  Span statement{text.find('b'), text.find('c') + 1};
  EXPECT_EQ(applyEdits(text, {deleteStatement(text, statement)}),
            "a\r\n\t// one\r\nd");
}

TEST(Edits, LineEditsLeadFromOneTextToTheOther) {
  Random random;
  auto randomText = [&] {
    std::string text(random.between(0, 19), ' ');
    for (char &c : text)
      c = "ab\n"[random.between(0, 2)];
    return text;
  };
  for (int round = 0; round < 500; ++round) {
    std::string before = randomText();
    std::string after = randomText();
    EXPECT_EQ(applyEdits(before, lineEdits(before, after)), after);
  }
}

TEST(Edits, AnEditableTextChangesAsAStringDoes) {
  Random random;
  std::string expected(3000, '.');
  EditableText text(expected);
  for (int round = 0; round < 2000; ++round) {
    size_t begin = random.between(0, std::ssize(expected));
    size_t end =
        std::min<size_t>(begin + random.between(0, 9), expected.size());
    std::string inserted(random.between(0, 9),
                         static_cast<char>(random.between('a', 'z')));
    expected.replace(begin, end - begin, inserted);
    text.apply({{begin, end}, inserted});
    ASSERT_EQ(text.view(), expected);
  }
  text.apply({{0, expected.size()}, "all new"});
  EXPECT_EQ(text.view(), "all new");
}
