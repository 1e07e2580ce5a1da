#include "proof/memory/Coverage.h"
#include "proof/symbolic/ForeignSlice.h"
#include "proof/symbolic/Known.h"
#include "proof/symbolic/SliceText.h"
#include "rules/support/CallFaults.h"
#include "rules/support/ClampRepair.h"
#include "rules/support/Overruns.h"
#include "rules/support/Wording.h"

using namespace mlir;

namespace slicewise::rules {

using namespace parse;
using namespace proof;

/// Returns the literal size of a dimension, or nothing if it is a value. For an
/// insert it is capped at the source's extent, because insert-size-mismatch
/// reports a size that disagrees with the source.
static std::optional<int64_t> literalSizeOf(const Slice &slice, unsigned dim) {
  std::optional<int64_t> size = literalOf(slice.sizes[dim]);
  std::optional<unsigned> sourceDim =
      slice.inserted ? slice.partDimOf(dim) : std::nullopt;
  if (!sourceDim || size < 0)
    return size;
  std::optional<KnownExtent> extent = knownExtentOf(slice.inserted, *sourceDim);
  return extent ? std::min(*size, extent->size) : size;
}

/// Chooses whether to underline the offset, the size or the stride, given their
/// effect at the fault.
static SliceList blame(const Integer &first, const Integer &size,
                       const Integer &extent) {
  if (size < 0 || (size > extent && first >= 0 && first < extent))
    return SliceList::Sizes;
  return first >= 0 && first < extent && first + size <= extent
             ? SliceList::Strides
             : SliceList::Offsets;
}

/// Describes why MLIR's verifier rejects the literals of one dimension, or
/// returns an empty string if it does not.
static std::string describeLiteralFault(const Slice &slice, unsigned dim,
                                        const SourceMap &map) {
  std::optional<int64_t> offset = literalOf(slice.offsets[dim]);
  std::optional<int64_t> size = literalSizeOf(slice, dim);
  std::optional<int64_t> stride = literalOf(slice.strides[dim]);
  for (auto [noun, number] :
       {std::pair("offset", offset), std::pair("size", size)})
    if (number && *number < 0)
      return llvm::formatv("has the negative {0} {1} in dimension {2}", noun,
                           *number, dim);
  if (!offset || slice.baseType().isDynamicDim(dim))
    return {};
  Integer extent(slice.baseType().getDimSize(dim));
  Integer first(*offset);
  Integer last = size && stride ? first + Integer(*size - 1) * *stride : first;
  if (first < extent && last < extent)
    return {};
  std::string place =
      llvm::formatv("dimension {0}, which has {1} in {2}", dim,
                    elementCount(extent), map.nameOf(slice.base));
  if (size > 0 && stride) {
    StringRef verb = slice.inserted ? "writes" : "reads";
    return llvm::formatv("{0} [{1}, {2}) of {3}",
                         slice.kind == Slice::Kind::Subview ? "views" : verb,
                         toString(std::min(first, last)),
                         toString(std::max(first, last) + 1), place);
  }
  return llvm::formatv("starts at {0} in {1}{2}", *offset, place,
                       size == 0 && first <= extent
                           ? "; the slice is empty and touches nothing, so "
                             "this is only MLIR's restriction"
                           : "");
}

static bool reportLiteralFault(const Slice &slice, const Facts &facts,
                               Sink &sink) {
  for (unsigned dim = 0; dim < slice.rank(); ++dim) {
    std::string fault = describeLiteralFault(slice, dim, facts.map);
    if (fault.empty())
      continue;
    bool isStatic = !slice.baseType().isDynamicDim(dim);
    SliceList list =
        blame(Integer(literalOf(slice.offsets[dim]).value_or(0)),
              Integer(literalOf(slice.sizes[dim]).value_or(1)),
              Integer(isStatic ? slice.baseType().getDimSize(dim) : 0));
    Report &report =
        sink.report(slice.op, Severity::Error,
                    SliceText(facts.map, slice).entrySpan(list, dim),
                    slice.name().str() + " " + fault);
    // An empty slice accesses nothing, so another MLIR version may accept it.
    report.finding.dependsOnVersion =
        llvm::is_contained(slice.literalSizes(), 0);
    if (isStatic)
      report.finding.notes.push_back(
          noteOnShape(facts.map, slice.base, slice.op));
    offerClamp(report, slice, dim, facts, sink);
    return true;
  }
  return false;
}

/// Runs the bounds proof, and records its verdict in the sink.
static std::pair<Proof, const DimAccess *>
proveAndRecord(const Footprint &footprint, const Facts &facts, Sink &sink) {
  auto [proof, access] = footprint.prove(facts.model);
  SliceVerdict &verdict = sink.verdicts.emplace_back(
      SliceVerdict{facts.map.statementSpan(footprint.op), proof.verdict, {}});
  if (proof.verdict == Verdict::Unknown) {
    verdict.obstacle = proof.obstacle;
    verdict.dim = *access->dim;
    if (proof.unknown)
      verdict.cause = facts.map.definitionSpan(proof.unknown);
  }
  if (sink.ruleOptions.coverage && sink.isInFocus(footprint.op))
    verdict.dimensions = coverageOf(footprint, proof.verdict, facts.model);
  return {std::move(proof), access};
}

static SliceList blame(const DimAccess &access, const Proof &proof) {
  return blame(access.first.at(proof.point), access.size.at(proof.point),
               access.extent.size.at(proof.point));
}

static void checkSlice(const Slice &slice, const Facts &facts, Sink &sink) {
  bool hasSizeFault = sink.hasFault(slice.op);
  bool hasLiteralFault =
      facts.rejectionOf(slice.op) && reportLiteralFault(slice, facts, sink);
  if (!facts.wantsProofs())
    return;
  Footprint footprint = Footprint::of(slice, facts.model);
  auto [proof, access] = proveAndRecord(footprint, facts, sink);
  if (sink.ruleOptions.coverage && sink.isInFocus(slice.op))
    if (std::optional<llvm::SmallBitVector> dropped = slice.droppedDims())
      for (unsigned dim : dropped->set_bits())
        sink.verdicts.back().dimensions[dim].isDropped = true;
  if (proof.verdict != Verdict::Outside || hasLiteralFault)
    return;
  Integer first = access->first.at(proof.point);
  if (hasSizeFault && first >= 0 && first < access->extent.size.at(proof.point))
    return;
  Report &report =
      reportOverrun(footprint, *access, proof,
                    SliceText(facts.map, slice)
                        .entrySpan(blame(*access, proof), *access->dim),
                    facts, sink);
  offerClamp(report, slice, *access->dim, facts, sink);
}

static void checkForeignSlice(const ForeignSlice &slice, const Facts &facts,
                              Sink &sink) {
  const auto &[name, written, footprint] = slice;
  auto [proof, access] = proveAndRecord(footprint, facts, sink);
  if (proof.verdict != Verdict::Outside)
    return;
  Overrun overrun{footprint.writes ? "writes" : "reads",
                  std::string(written.base ? facts.map.syntax().tokens.spelling(
                                                 *written.base)
                              : footprint.writes ? "its target"
                                                 : "its source"),
                  access->dim,
                  /*isRange=*/true,
                  access->isLastKnown,
                  access->first,
                  access->last,
                  access->size,
                  access->extent.size};
  auto list = static_cast<size_t>(blame(*access, proof));
  reportOverrun(footprint.op, name, overrun, Severity::Warning, proof,
                written.lists[list][*access->dim].span, facts, sink)
      .finding.notes.push_back(
          {"the shape is taken from this type", written.type});
}

void checkSliceOutOfBounds(Operation *op, const Facts &facts, Sink &sink) {
  if (std::optional<Slice> slice = Slice::of(op))
    return checkSlice(*slice, facts, sink);
  if (facts.wantsProofs())
    if (std::optional<ForeignSlice> slice =
            ForeignSlice::of(op, facts.foreignSlices, facts.map, facts.model))
      return checkForeignSlice(*slice, facts, sink);
  checkCall(op, facts, sink);
  if (facts.shouldProve(op))
    checkOverrun(Footprint::ofView(op, facts.model), facts, sink);
}

} // namespace slicewise::rules
