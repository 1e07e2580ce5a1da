#include "engine/Document.h"

#include <gmock/gmock.h>

using namespace slicewise;
using testing::ElementsAre;

TEST(Verdicts, EachSliceHasOneWithItsRanges) {
  Dialects dialects;
  Engine engine(dialects, 1);
  Document document(engine, {});
  document.setText(R"(
func.func @f(%t: tensor<20xf32>, %o: index) {
  affine.for %i = 2 to 20 step 8 {
    %n = affine.min affine_map<(i) -> (8, 20 - i)>(%i)
    %inside = tensor.extract_slice %t[%i] [%n] [1] : tensor<20xf32> to tensor<?xf32>
    %outside = tensor.extract_slice %t[%i] [8] [1] : tensor<20xf32> to tensor<8xf32>
    %unknown = tensor.extract_slice %t[%o] [8] [1] : tensor<20xf32> to tensor<8xf32>
  }
  return
})");
  document.analyze(Depth::Proofs, [](const auto &) {});
  engine.waitUntilIdle();

  std::vector<SliceVerdict> verdicts =
      document.verdictsAt({0, document.text().size()});
  ASSERT_EQ(verdicts.size(), 3U);
  EXPECT_TRUE(verdicts[0].statement.of(document.text()).starts_with("%inside"));
  EXPECT_EQ(verdicts[0].verdict, Verdict::Inside);
  EXPECT_THAT(verdicts[0].dimensions, ElementsAre(CoveredRange{2, 20, 20}));
  EXPECT_EQ(verdicts[1].verdict, Verdict::Outside);
  EXPECT_THAT(verdicts[1].dimensions, ElementsAre(CoveredRange{2, 26, 20}));
  EXPECT_EQ(verdicts[2].verdict, Verdict::Unknown);
  EXPECT_THAT(verdicts[2].dimensions, ElementsAre(CoveredRange{.extent = 20}));
}
