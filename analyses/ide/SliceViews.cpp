#include "ide/SliceViews.h"

#include "ide/SlicePictures.h"
#include "ide/SliceStrip.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"

namespace slicewise::ide {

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

static bool showsOverrun(const CoveredRange &range) {
  return SliceStrip::canShow(range) &&
         (range.begin < 0 || range.end > range.extent);
}

/// Picks up to two dimensions to draw, preferring those with an overrun and
/// then the last ones. Returns none if too few can be drawn, or if the verdict
/// may be due to one that is left out.
static std::vector<size_t> dimensionsForImage(const SliceVerdict &slice) {
  const std::vector<CoveredRange> &ranges = slice.dimensions;
  std::vector<size_t> dims;
  for (size_t dim : llvm::reverse(llvm::seq(ranges.size())))
    if (SliceStrip::canShow(ranges[dim]))
      dims.push_back(dim);
  std::ranges::stable_partition(
      dims, [&](size_t dim) { return showsOverrun(ranges[dim]); });
  size_t wanted = std::min<size_t>(ranges.size(), 2);
  if (dims.size() < wanted ||
      (slice.verdict != Verdict::Inside && wanted < ranges.size() &&
       !showsOverrun(ranges[dims.front()])))
    return {};
  dims.resize(wanted);
  llvm::sort(dims);
  return dims;
}

static std::string imageOf(const SliceVerdict &slice,
                           llvm::ArrayRef<size_t> dims) {
  constexpr CoveredRange oneRow{0, 1, 1};
  std::string svg =
      svgOf(dims.size() == 2 ? slice.dimensions[dims.front()] : oneRow,
            slice.dimensions[dims.back()]);
  return "![The slice on its base](data:image/svg+xml;base64," +
         llvm::encodeBase64(svg) + ")\n\n";
}

std::string hoverOf(const SliceVerdict &slice, bool withImage) {
  static constexpr std::string_view verdicts[] = {
      "Proved to stay inside its base.", "Proved to go outside its base.",
      "Not proved inside or outside its base."};
  std::string text(verdicts[static_cast<size_t>(slice.verdict)]);
  if (slice.dimensions.empty())
    return text + "\n\n";
  // A picture without the overrun would contradict the verdict.
  bool hasPicture = slice.verdict != Verdict::Outside ||
                    llvm::any_of(slice.dimensions, showsOverrun);
  std::vector<size_t> inImage;
  if (withImage && hasPicture)
    inImage = dimensionsForImage(slice);
  if (!inImage.empty() && slice.dimensions.size() > 2)
    text += llvm::formatv(" Dimension {0} is drawn down, and {1} across.",
                          inImage.front(), inImage.back());
  text += "\n\n";
  if (!inImage.empty())
    text += imageOf(slice, inImage);
  // Editors that show images do not pad table cells.
  const char *gap = withImage ? "&emsp;" : "";
  text += llvm::formatv("| Dimension{0} | Within{0} | Extent{0} | |\n", gap);
  text += "|---|---|---|---|\n";
  for (auto [dim, range] : llvm::enumerate(slice.dimensions)) {
    bool hasBar = hasPicture && SliceStrip::canShow(range) &&
                  !llvm::is_contained(inImage, dim);
    text += llvm::formatv("| {0}{1}{6} | {2}{3}{6} | {4}{6} | {5} |\n", dim,
                          range.isDropped ? " (dropped)" : "", spell(range),
                          range.step > 1 ? " step " + spell(range.step) : "",
                          spell(range.extent),
                          hasBar ? "`" + barOf(range) + "`" : "", gap);
  }
  return text;
}

} // namespace slicewise::ide
