#include "navigation/SliceViews.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace slicewise {

static bool isKnown(int64_t number) { return number != CoveredRange::unknown; }

static std::string spell(int64_t number) {
  return isKnown(number) ? std::to_string(number) : "?";
}

static std::string spell(const CoveredRange &range) {
  return "[" + spell(range.begin) + ", " + spell(range.end) + ")";
}

std::string summaryOf(const SliceVerdict &slice) {
  std::vector<std::string> ranges, extents;
  bool isAnyKnown = false;
  for (const CoveredRange &range : slice.dimensions) {
    ranges.push_back(spell(range));
    extents.push_back(spell(range.extent));
    isAnyKnown |= isKnown(range.begin) && isKnown(range.end);
  }
  return isAnyKnown
             ? llvm::join(ranges, " × ") + " of " + llvm::join(extents, "×")
             : "";
}

/// A dot is the base, a block the slice on it, and an X the slice outside it.
static std::string barOf(const CoveredRange &range) {
  if (!isKnown(range.begin) || !isKnown(range.end) || !isKnown(range.extent))
    return {};
  constexpr double mostCells = 32;
  auto low = static_cast<double>(std::min<int64_t>(range.begin, 0));
  double length = static_cast<double>(std::max(range.end, range.extent)) - low;
  auto cells = static_cast<int>(std::min(length, mostCells));
  std::string bar;
  for (int cell = 0; cell < cells; ++cell) {
    double from = low + length * cell / cells;
    double to = low + length * (cell + 1) / cells;
    if (to <= static_cast<double>(range.begin) ||
        from >= static_cast<double>(range.end))
      bar += "·";
    else
      bar += from < 0 || to > static_cast<double>(range.extent) ? "X" : "█";
  }
  return bar.empty() ? "" : "`" + bar + "`";
}

std::string tableOf(const SliceVerdict &slice) {
  static constexpr std::string_view verdicts[] = {
      "Proved to stay inside its base.", "Proved to go outside its base.",
      "Not proved inside or outside its base."};
  std::string table =
      std::string(verdicts[static_cast<size_t>(slice.verdict)]) + "\n\n";
  if (!slice.dimensions.empty())
    table += "| Dimension | Within | Extent | |\n|---|---|---|---|\n";
  for (auto [dim, range] : llvm::enumerate(slice.dimensions))
    table += llvm::formatv("| {0} | {1} | {2} | {3} |\n", dim, spell(range),
                           spell(range.extent), barOf(range));
  return table;
}

} // namespace slicewise
