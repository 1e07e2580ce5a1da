#include "diagnostics/NewErrors.h"

#include <gtest/gtest.h>

using namespace slicewise;

static Finding errorAt(Span span, std::string message) {
  return {RuleId::InvalidOp, Severity::Error, std::move(message), span, span};
}

TEST(NewErrors, AnErrorThatMovesWithItsStatementIsOld) {
  EXPECT_TRUE(newErrors({errorAt({50, 60}, "a")}, {{{0, 30}, ""}},
                        {errorAt({20, 30}, "a")})
                  .empty());
}

TEST(NewErrors, AsManyErrorsMayBeOthers) {
  for (const Finding &after : {errorAt({50, 60}, "b"), errorAt({70, 80}, "a")})
    EXPECT_EQ(newErrors({errorAt({50, 60}, "a")}, {}, {after}).size(), 1U);
}

TEST(NewErrors, OneErrorExcusesOne) {
  Finding error = errorAt({0, 9}, "a");
  EXPECT_EQ(newErrors({error}, {}, {error, error}).size(), 1U);
}
