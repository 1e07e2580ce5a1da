#include "text/Lines.h"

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

TEST(Lines, NoOffsetSplitsACharacter) {
  EXPECT_EQ(LineIndex("\U0001D11Ex").offsetOf({0, 1}, ColumnUnit::Utf16), 4U);
}
