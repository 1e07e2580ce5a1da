#include "slices/Coverage.h"

#include "slices/integers/Solver.h"

namespace slicewise {
namespace {

int64_t narrow(const std::optional<Integer> &number) {
  return number && *number > INT64_MIN && *number <= INT64_MAX
             ? static_cast<int64_t>(*number)
             : CoveredRange::unknown;
}

/// The extremes of sums over the runs of an op in which it is not empty.
class Extremes {
public:
  Extremes(const Footprint &footprint, Model &model)
      : footprint(footprint), model(model), variables(model.variables) {}

  /// `limit` is a number that the sum is known not to exceed.
  std::optional<Integer> maxOf(const Linear &sum,
                               std::optional<Integer> limit) {
    if (sum.terms.empty())
      return sum.constant;
    if (std::optional<Integer> quick = variables.rangeOf(sum).high)
      limit = std::min(*quick, limit.value_or(*quick));
    if (!limit)
      return std::nullopt;
    if (!runs)
      findCorners();
    // Most sums reach their quick bound in the first or the last iteration.
    for (Corner &corner : corners)
      if (variables.extend(corner.point, sum, corner.isLast) &&
          sum.at(corner.point) == *limit)
        return limit;
    return bisect(sum, *limit);
  }

  std::optional<Integer> minOf(const Linear &sum,
                               const std::optional<Integer> &limit) {
    std::optional<Integer> negative =
        maxOf(0 - sum, limit ? std::optional(-*limit) : std::nullopt);
    return negative ? std::optional(-*negative) : std::nullopt;
  }

private:
  /// A run with every loop in its first trip, or every loop in its last.
  struct Corner {
    Point point;
    bool isLast;
  };

  void findCorners() {
    std::vector<Formula> parts{model.reachOf(footprint.op).holds()};
    for (const Linear &size : footprint.sizes)
      parts.push_back(atMost(1, size));
    runs = allOf(std::move(parts));
    for (bool isLast : {false, true}) {
      Point point;
      bool isWhole = true;
      runs->forEachSum([&](const Linear &sum) {
        isWhole = isWhole && variables.extend(point, sum, isLast);
      });
      if (isWhole && runs->holdsAt(point))
        corners.push_back({std::move(point), isLast});
    }
  }

  std::optional<Integer> bisect(const Linear &sum, Integer limit) const {
    auto atLeast = [&](const Integer &least) {
      return solve(allOf({atMost(least, sum), *runs}), variables);
    };
    Solution run = atLeast(limit);
    if (run.isImpossible()) {
      limit -= 1;
      run = solve(allOf({atMost(sum, limit), *runs}), variables);
    }
    if (!run.exists())
      return std::nullopt;
    Integer reached = sum.at(run.point);
    while (reached < limit) {
      Integer middle = llvm::ceilDiv(reached + limit, Integer(2));
      run = atLeast(middle);
      if (run.exists())
        reached = sum.at(run.point);
      else if (run.isImpossible())
        limit = middle - 1;
      else
        return std::nullopt;
    }
    return reached;
  }

  const Footprint &footprint;
  Model &model;
  const Variables &variables;
  std::optional<Formula> runs;
  llvm::SmallVector<Corner, 2> corners;
};

} // namespace

std::vector<CoveredRange> coverageOf(const Footprint &footprint,
                                     Verdict verdict, Model &model) {
  const Variables &variables = model.variables;
  bool isEmpty = llvm::any_of(footprint.sizes, [&](const Linear &size) {
    return variables.surely(atMost(size, 0));
  });
  Extremes extremes(footprint, model);
  std::vector<CoveredRange> covered;
  for (const Stretch &stretch : footprint.stretches) {
    std::optional<Integer> extent = stretch.extent.size.asConstant();
    CoveredRange &range = covered.emplace_back();
    range.extent = narrow(extent);
    if (isEmpty || !stretch.isLastKnown)
      continue;
    Interval inside;
    if (verdict == Verdict::Inside)
      inside = {Integer(0), extent ? std::optional(*extent - 1) : std::nullopt};
    bool ascends = variables.surely(atMost(0, stretch.stride));
    bool descends = !ascends && variables.surely(atMost(stretch.stride, 0));
    std::optional<Integer> low =
        extremes.minOf(descends ? stretch.last : stretch.first, inside.low);
    std::optional<Integer> high =
        extremes.maxOf(descends ? stretch.first : stretch.last, inside.high);
    if (!ascends && !descends) {
      low = std::min(low, extremes.minOf(stretch.last, inside.low));
      std::optional<Integer> other = extremes.maxOf(stretch.first, inside.high);
      high = high && other ? std::max(high, other) : std::nullopt;
    }

    auto leaves = [&](const std::optional<Integer> &index) {
      return index && (*index < 0 || (extent && *index >= *extent));
    };
    if ((leaves(low) || leaves(high)) &&
        (verdict != Verdict::Outside ||
         footprint.prove(stretch, model).verdict != Verdict::Outside)) {
      low = leaves(low) ? std::nullopt : low;
      high = leaves(high) ? std::nullopt : high;
    }
    range.begin = narrow(low);
    range.end = narrow(high ? std::optional(*high + 1) : std::nullopt);
  }
  return covered;
}

} // namespace slicewise
