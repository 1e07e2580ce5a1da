#include "support/Lines.h"
#include "../tools/Random.h"

#include <gtest/gtest.h>

using namespace slicewise;

TEST(Lines, ColumnsCountInEachUnit) {
  std::string_view text = "a\r\n\u00DF\U0001D11Ex";
  LineIndex lines(text);
  size_t offset = text.find('x');
  for (auto [unit, column] :
       {std::pair(ColumnUnit::Byte, 6U), std::pair(ColumnUnit::Utf16, 3U),
        std::pair(ColumnUnit::CodePoint, 2U)}) {
    EXPECT_EQ(lines.positionOf(offset, unit), (Position{1, column}));
    EXPECT_EQ(lines.offsetOf({1, column}, unit), offset);
  }
}

TEST(Lines, PositionsPastAnEndMeanThatEnd) {
  LineIndex lines("ab\r\ncd");
  EXPECT_EQ(lines.offsetOf({0, 99}, ColumnUnit::Utf16), 2U);
  EXPECT_EQ(lines.offsetOf({7, 0}, ColumnUnit::Utf16), 6U);
}

TEST(Lines, EveryKindOfLineEndCountsOnce) {
  LineIndex lines("a\rb\r\nc\n\rd");
  ASSERT_EQ(lines.lineCount(), 5U);
  EXPECT_EQ(lines.spanOfLine(1), (Span{2, 3}));
  EXPECT_EQ(lines.spanOfLine(4), (Span{8, 9}));
}

TEST(Lines, AnEditMayJoinOrPartALineEnd) {
  Random random;
  std::string text;
  LineIndex lines(text);
  for (int edit = 0; edit < 2000; ++edit) {
    size_t begin = random.between(0, std::ssize(text));
    size_t end = std::min<size_t>(begin + random.between(0, 2), text.size());
    std::string inserted(random.between(0, 2), ' ');
    for (char &byte : inserted)
      byte = "a\r\n"[random.between(0, 2)];
    text.replace(begin, end - begin, inserted);
    lines.update(text, {{begin, end}, inserted.size()});
    size_t line = 0;
    for (size_t at = 0; at < text.size(); at = startOfNextLine(text, at))
      ASSERT_EQ(lines.spanOfLine(line++), (Span{at, endOfLine(text, at)}));
  }
}

TEST(Lines, ColumnsHoldFarIntoALongLine) {
  std::string text = "first\n";
  for (int word = 0; word < 5000; ++word)
    text += "a\u00DF\U0001D11E";
  LineIndex lines(text);
  for (size_t word = 0; word < 5000; word += 7) {
    size_t offset = 6 + 7 * word;
    ASSERT_EQ(lines.positionOf(offset, ColumnUnit::Utf16),
              (Position{1, 4 * word}));
    ASSERT_EQ(lines.positionOf(offset, ColumnUnit::CodePoint),
              (Position{1, 3 * word}));
    ASSERT_EQ(lines.offsetOf({1, 4 * word}, ColumnUnit::Utf16), offset);
  }
  text.insert(6, "\u00DF");
  lines.update(text, {{6, 6}, 2});
  EXPECT_EQ(lines.positionOf(text.size(), ColumnUnit::Utf16),
            (Position{1, 20001}));
}

TEST(Lines, NoOffsetSplitsACharacter) {
  EXPECT_EQ(LineIndex("\U0001D11Ex").offsetOf({0, 1}, ColumnUnit::Utf16), 4U);
}
