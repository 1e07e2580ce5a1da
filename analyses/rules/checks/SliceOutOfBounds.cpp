#include "rules/Checker.h"
#include "rules/Wording.h"
#include "slices/Known.h"
#include "slices/SliceText.h"

#include "llvm/ADT/DynamicAPInt.h"

using namespace mlir;
using llvm::DynamicAPInt;

namespace slicewise {
namespace {

/// One dimension of a slice, as far as it is known.
struct Dimension {
  unsigned index;
  std::optional<int64_t> offset, size, stride;
  std::optional<KnownExtent> extent;
};

struct Overrun {
  SliceList culprit;
  std::string message;
  bool concernsExtent = true;
};

std::string toString(const DynamicAPInt &number) {
  std::string text;
  llvm::raw_string_ostream(text) << number;
  return text;
}

StringRef verbFor(const Slice &slice) {
  if (slice.kind == Slice::Kind::Subview)
    return "views";
  return slice.inserted ? "writes" : "reads";
}

std::optional<Overrun> findOverrun(const Slice &slice, const Dimension &dim,
                                   const SourceMap &map, bool byMlirsRules) {
  for (auto [list, noun, number] :
       {std::tuple(SliceList::Offsets, "offset", dim.offset),
        std::tuple(SliceList::Sizes, "size", dim.size)})
    if (number && *number < 0)
      return Overrun{
          list,
          llvm::formatv("{0} has the negative {1} {2} in dimension {3}",
                        slice.name(), noun, *number, dim.index),
          false};
  if (!dim.offset || !dim.extent)
    return std::nullopt;
  std::string place = llvm::formatv(
      "dimension {0}, which has {1} in {2}", dim.index,
      countOf(dim.extent->size, "element"), map.nameOf(dim.extent->origin));
  bool startsOutside = *dim.offset >= dim.extent->size;
  if (!dim.size || !dim.stride || *dim.size == 0) {
    bool endsOutside =
        dim.size && dim.stride &&
        DynamicAPInt(*dim.offset) - *dim.stride >= dim.extent->size;
    if (!startsOutside && !endsOutside)
      return std::nullopt;
    bool isHarmless = dim.size == 0 && *dim.offset <= dim.extent->size;
    return Overrun{
        SliceList::Offsets,
        llvm::formatv(
            "{0} starts at {1} in {2}{3}", slice.name(), *dim.offset, place,
            isHarmless ? "; the slice is empty and touches nothing, so this is "
                         "only MLIR's restriction"
                       : "")};
  }
  DynamicAPInt first(*dim.offset);
  DynamicAPInt last = first + DynamicAPInt(*dim.size - 1) * *dim.stride;
  // MLIR does not look at where a negative stride ends.
  if (!startsOutside && last < dim.extent->size && (last >= 0 || byMlirsRules))
    return std::nullopt;
  SliceList culprit = SliceList::Offsets;
  if (!startsOutside && *dim.size > dim.extent->size)
    culprit = SliceList::Sizes;
  else if (!startsOutside && *dim.stride != 1 &&
           first + *dim.size <= dim.extent->size)
    culprit = SliceList::Strides;
  return Overrun{culprit,
                 llvm::formatv("{0} {1} [{2}, {3}) of {4}", slice.name(),
                               verbFor(slice), toString(std::min(first, last)),
                               toString(std::max(first, last) + 1), place)};
}

/// What MLIR's verifier sees.
Dimension literalDimension(const Slice &slice, unsigned dim) {
  Dimension literal{dim, literalOf(slice.offsets[dim]),
                    literalOf(slice.sizes[dim]), literalOf(slice.strides[dim]),
                    std::nullopt};
  if (!slice.baseType().isDynamicDim(dim))
    literal.extent = {slice.baseType().getDimSize(dim), slice.base};
  return literal;
}

Dimension knownDimension(const Slice &slice, unsigned dim) {
  return {dim, constantOf(slice.offsets[dim]), constantOf(slice.sizes[dim]),
          constantOf(slice.strides[dim]), knownExtentOf(slice.base, dim)};
}

/// Sizes that disagree with an insert's source are a finding of their own, so
/// what counts here is whether the source would fit.
void takeSizeFromSource(const Slice &slice, Dimension &dim) {
  std::optional<SmallVector<unsigned>> keptDims = slice.keptDims();
  if (!slice.inserted || !keptDims || dim.size < 0 ||
      !llvm::is_contained(*keptDims, dim.index))
    return;
  if (std::optional<KnownExtent> extent = knownExtentOf(
          slice.inserted, llvm::find(*keptDims, dim.index) - keptDims->begin()))
    dim.size = std::min(*dim.size, extent->size);
}

bool reportOverrun(const Slice &slice, Severity severity, Checker &checker) {
  bool isError = severity == Severity::Error;
  for (unsigned index = 0; index < slice.rank(); ++index) {
    Dimension dim = (isError ? literalDimension : knownDimension)(slice, index);
    takeSizeFromSource(slice, dim);
    std::optional<Overrun> overrun =
        findOverrun(slice, dim, checker.map, isError);
    if (!overrun)
      continue;
    Report &report = checker.report(
        slice.op, severity,
        SliceText(checker.map, slice).entrySpan(overrun->culprit, index),
        overrun->message);
    if (overrun->concernsExtent && dim.extent)
      report.finding.notes.push_back(
          noteOnShape(checker.map, dim.extent->origin, slice.op));
    return true;
  }
  return false;
}

} // namespace

void checkSliceOutOfBounds(Operation *op, Checker &checker) {
  std::optional<Slice> slice = Slice::of(op);
  if (!slice || (checker.rejectionOf(op) &&
                 reportOverrun(*slice, Severity::Error, checker)))
    return;
  bool isEmpty = llvm::any_of(
      slice->sizes, [](OpFoldResult size) { return constantOf(size) == 0; });
  if (checker.wantsProofs() && !isEmpty && isUnconditional(op))
    reportOverrun(*slice, Severity::Warning, checker);
}

} // namespace slicewise
