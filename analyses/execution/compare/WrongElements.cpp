#include "execution/compare/WrongElements.h"

#include "execution/compare/Closeness.h"
#include "support/Limits.h"

#include "llvm/ADT/BitVector.h"

using namespace mlir;

namespace slicewise::execution {

Shaped findWrongElements(const Output &output, const FloatRule &rule) {
  Element element = output.element;
  int64_t parts = element.isComplexPart() ? 2 : 1;
  IndexSpan shape = IndexSpan(output.sizes).drop_back(parts - 1);
  Shaped isWrong =
      Shaped::over(Storage::makeReadOnly(productOf(shape), 1, 0), shape);
  std::optional<WideFloat> format;
  if (element.isFloat())
    format.emplace(element);
  const auto &[old, now] = output.values;
  const auto &[wideOld, wideNow] = output.wideValues;
  int64_t position = -1;
  forEachAddress(old, now, [&](int64_t left, int64_t right) {
    ++position;
    std::array cells{old.get(left), now.get(right)};
    if (!isAllowed(cells[0], cells[1], element, rule) &&
        (!wideOld.storage ||
         closenessOf(format ? &*format : nullptr, cells,
                     wideOld.atPosition(position),
                     wideNow.atPosition(position)) == Closeness::Apart))
      isWrong.storage->setBits(position / parts, 1);
  });
  return isWrong;
}

/// Words the indices of one dimension that have a wrong element. It gives
/// nothing if they are all, or follow no simple pattern.
static std::string describeIndices(const llvm::BitVector &marked) {
  if (marked.all())
    return {};
  // Each run of consecutive indices is kept as its first and its last.
  std::vector<std::pair<int64_t, int64_t>> runs;
  for (int64_t index : marked.set_bits())
    if (!runs.empty() && runs.back().second == index - 1)
      runs.back().second = index;
    else
      runs.emplace_back(index, index);
  auto spell = [](std::pair<int64_t, int64_t> run) {
    return std::to_string(run.first) +
           (run.first == run.second ? "" : " to " + std::to_string(run.second));
  };
  if (constexpr size_t mostListed = 3; runs.size() <= mostListed)
    return llvm::join(llvm::map_to_vector(runs, spell), " or ");
  int64_t period = runs[1].first - runs[0].first;
  for (auto [previous, next] : llvm::zip(runs, llvm::drop_begin(runs)))
    if (next != std::pair(previous.first + period, previous.second + period))
      return {};
  return spell(runs[0]) + ", " + spell(runs[1]) + ", … " + spell(runs.back());
}

namespace {

/// One direction of a picture. It has no dimension in the picture of a vector.
struct Axis {
  Axis(std::optional<size_t> dim, IndexSpan shape, int64_t mostMarks)
      : dim(dim), size(dim ? shape[*dim] : 1),
        step(llvm::divideCeilSigned(size, mostMarks)),
        markCount(llvm::divideCeilSigned(size, step)) {}

  int64_t markOf(IndexSpan at) const { return dim ? at[*dim] / step : 0; }
  int64_t lengthOf(int64_t mark) const {
    return std::min(step, size - mark * step);
  }

  std::optional<size_t> dim;
  int64_t size;
  int64_t step;
  int64_t markCount;
};

} // namespace

static void forEachWrong(const Shaped &isWrong,
                         function_ref<void(IndexSpan)> visit) {
  int64_t position = 0;
  forEachIndex(isWrong.sizes, [&](IndexSpan at) {
    if (isWrong.storage->bitsAt(position++))
      visit(at);
  });
}

static std::vector<std::string> draw(const Shaped &isWrong, const Axis &down,
                                     const Axis &across) {
  std::vector<int64_t> counts(down.markCount * across.markCount);
  forEachWrong(isWrong, [&](IndexSpan at) {
    ++counts[down.markOf(at) * across.markCount + across.markOf(at)];
  });
  int64_t depth = isWrong.count() / down.size / across.size;
  std::vector<std::string> lines;
  size_t labelWidth = std::to_string((down.markCount - 1) * down.step).size();
  for (int64_t row = 0; row < down.markCount; ++row) {
    std::string label = std::to_string(row * down.step);
    std::string &line = lines.emplace_back(
        down.dim ? std::string(labelWidth - label.size(), ' ') + label + " "
                 : "");
    for (int64_t column = 0; column < across.markCount; ++column) {
      int64_t count = counts[row * across.markCount + column];
      line += count == 0 ? '.'
              : count == down.lengthOf(row) * across.lengthOf(column) * depth
                  ? '#'
                  : '+';
    }
  }
  std::string legend =
      down.dim ? llvm::formatv("index {0} runs down and index {1} across; ",
                               *down.dim, *across.dim)
                     .str()
      : isWrong.rank() > 1
          ? llvm::formatv("index {0} runs across; ", *across.dim).str()
          : "";
  if (down.step * across.step * depth == 1)
    legend += "# is wrong";
  else
    legend += llvm::formatv(
        "a mark is {0:N} elements, of which all (#) or some (+) are wrong",
        down.step * across.step * depth);
  lines.push_back(std::move(legend));
  return lines;
}

WrongElements describeWrongElements(const Shaped &isWrong) {
  IndexSpan shape = isWrong.sizes;
  if (isWrong.count() <= 1)
    return {};
  WrongElements wrong{.shape = shape.vec()};
  std::vector<llvm::BitVector> marked(shape.begin(), shape.end());
  forEachWrong(isWrong, [&](IndexSpan at) {
    ++wrong.count;
    for (auto [indices, index] : llvm::zip(marked, at))
      indices.set(index);
  });
  if (wrong.count == 0)
    return {};
  wrong.summary =
      llvm::formatv("{0:N} of {1:N} elements", wrong.count, isWrong.count());
  StringRef conjunction = ", where";
  for (auto [dim, indices] : llvm::enumerate(marked))
    if (std::string text = describeIndices(indices); !text.empty())
      wrong.summary +=
          llvm::formatv("{0} index {1} is {2}",
                        std::exchange(conjunction, " and"), dim, text);
  if (wrong.count == isWrong.count())
    return wrong;
  // The dimensions in which only some indices are wrong tell the most.
  SmallVector<size_t> dims;
  for (size_t dim : llvm::reverse(llvm::seq(shape.size())))
    if (shape[dim] > 1)
      dims.push_back(dim);
  llvm::stable_sort(dims, [&](size_t a, size_t b) {
    return !marked[a].all() && marked[b].all();
  });
  dims.truncate(std::min<size_t>(dims.size(), 2));
  llvm::sort(dims);
  wrong.picture =
      draw(isWrong,
           {dims.size() == 2 ? std::optional(dims[0]) : std::nullopt, shape,
            limits::maxPictureRows},
           {dims.back(), shape, limits::maxPictureColumns});
  return wrong;
}

} // namespace slicewise::execution
