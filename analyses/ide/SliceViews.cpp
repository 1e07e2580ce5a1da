#include "ide/SliceViews.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"

namespace slicewise {

static bool isKnown(int64_t number) { return number != CoveredRange::unknown; }

static bool isKnown(const CoveredRange &range) {
  return isKnown(range.begin) && isKnown(range.end) && isKnown(range.extent);
}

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
  if (!isKnown(range))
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

namespace {
/// One dimension, in pixels.
struct Axis {
  Axis(const CoveredRange &range, double longest)
      : range(range),
        low(static_cast<double>(std::min<int64_t>(range.begin, 0))) {

    constexpr double largestCell = 16;
    double elements = std::max(
        1.0, static_cast<double>(std::max(range.end, range.extent)) - low);
    cell = std::min(largestCell, longest / elements);
    length = elements * cell + 2;
  }

  double at(int64_t index) const {
    return 1 + (static_cast<double>(index) - low) * cell;
  }
  int64_t inBase(int64_t index) const {
    return std::clamp<int64_t>(index, 0, range.extent);
  }

  CoveredRange range;
  double low;
  double cell;
  double length;
};
} // namespace

/// Its colours are middle tones, which show on light and on dark.
static std::string svgOf(const Axis &rows, const Axis &columns) {
  std::string svg = llvm::formatv(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:F0}" height="{1:F0}">)",
      columns.length, rows.length);
  auto addBox = [&](int64_t top, int64_t bottom, int64_t left, int64_t right,
                    const char *style) {
    // A thin slice of a large base stays visible.
    if (top < bottom && left < right)
      svg += llvm::formatv(
          R"(<rect x="{0}" y="{1}" width="{2}" height="{3}" {4}/>)",
          columns.at(left), rows.at(top),
          std::max(1.0, columns.at(right) - columns.at(left)),
          std::max(1.0, rows.at(bottom) - rows.at(top)), style);
  };
  const CoveredRange &down = rows.range;
  const CoveredRange &across = columns.range;
  if (down.begin < 0 || across.begin < 0 || down.end > down.extent ||
      across.end > across.extent)
    addBox(down.begin, down.end, across.begin, across.end, R"(fill="#e5484d")");
  addBox(rows.inBase(down.begin), rows.inBase(down.end),
         columns.inBase(across.begin), columns.inBase(across.end),
         R"(fill="#3e8fe0")");
  addBox(0, down.extent, 0, across.extent, R"(fill="none" stroke="#888")");
  constexpr double smallestCell = 5;
  std::string grid;
  for (int64_t row = 1; rows.cell >= smallestCell && row < down.extent; ++row)
    grid += llvm::formatv("M{0} {1}H{2}", columns.at(0), rows.at(row),
                          columns.at(across.extent));
  for (int64_t column = 1;
       columns.cell >= smallestCell && column < across.extent; ++column)
    grid += llvm::formatv("M{0} {1}V{2}", columns.at(column), rows.at(0),
                          rows.at(down.extent));
  return svg + R"(<path stroke="#888" stroke-width="0.5" d=")" + grid +
         R"("/></svg>)";
}

std::string hoverOf(const SliceVerdict &slice, bool withImage) {
  static constexpr std::string_view verdicts[] = {
      "Proved to stay inside its base.", "Proved to go outside its base.",
      "Not proved inside or outside its base."};
  std::string text =
      std::string(verdicts[static_cast<size_t>(slice.verdict)]) + "\n\n";
  if (slice.dimensions.empty())
    return text;
  llvm::ArrayRef<CoveredRange> shown =
      llvm::ArrayRef(slice.dimensions).take_back(2);
  withImage &= isKnown(shown.front()) && isKnown(shown.back());
  // An editor gives a hover some 250 pixels, and does not pad a table's cells.
  constexpr double height = 128;
  constexpr double width = 320;
  if (withImage)
    text += "![The slice on its base](data:image/svg+xml;base64," +
            llvm::encodeBase64(svgOf(
                Axis(shown.size() == 2 ? shown.front() : CoveredRange{0, 1, 1},
                     height),
                Axis(shown.back(), width))) +
            ")\n\n| Dimension&emsp; | Within&emsp;&emsp;&emsp; | Extent | |\n";
  else
    text += "| Dimension | Within | Extent | |\n";
  text += "|---|---|---|---|\n";
  for (auto [dim, range] : llvm::enumerate(slice.dimensions))
    text += llvm::formatv("| {0}{1} | {2} | {3} | {4} |\n", dim,
                          range.isDropped ? " (dropped)" : "", spell(range),
                          spell(range.extent), withImage ? "" : barOf(range));
  return text;
}

} // namespace slicewise
