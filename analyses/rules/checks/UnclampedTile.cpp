#include "rules/ClampRepair.h"
#include "rules/Wording.h"
#include "slices/Doubts.h"
#include "slices/SliceText.h"
#include "slices/integers/Solver.h"

using namespace mlir;

namespace slicewise {

void checkUnclampedTile(Operation *op, Checker &checker) {
  std::optional<Slice> slice = Slice::of(op);
  if (!slice || !checker.shouldProve(op) || checker.hasFault(op))
    return;
  Variables &variables = checker.model.variables;
  Footprint footprint = Footprint::of(*slice, checker.model);
  for (const Stretch &stretch : footprint.stretches) {
    const Linear &extent = stretch.extent.size;
    std::optional<Integer> reach = (stretch.last - stretch.first).asConstant();
    if (!stretch.size.asConstant() || reach <= Integer(0) ||
        extent.asConstant() || !variables.varies(stretch.first))
      continue;
    Reach runs = checker.model.reachOf(op);
    // The slice's own stride is a part of the tile.
    Integer tile = *reach + *reach / (stretch.size.constant - 1);
    Formula outside = stretch.isOutside();
    if (runs.hasUnreadableCondition ||
        !neverHolds(
            anyOf({lessThan(stretch.first, 0), atMost(extent, stretch.first)}),
            runs, variables) ||
        !neverHolds(allOf({outside, equals(variables.mod(extent, tile), 0)}),
                    runs, variables) ||
        !solve(allOf({outside, runs.holds()}), variables).exists() ||
        !doubtsAbout(footprint.accuse(stretch, variables), runs, checker.model)
             .isEmpty())
      continue;
    Report &report = checker.report(
        op, Severity::Info,
        SliceText(checker.map, *slice)
            .entrySpan(SliceList::Sizes, *stretch.dim),
        llvm::formatv("the last tile of this {0} is in bounds only if "
                      "dimension {1} of {2} is a multiple of {3}",
                      slice->name(), *stretch.dim,
                      checker.map.nameOf(slice->base), toString(tile)));
    report.finding.notes.push_back(
        noteOnShape(checker.map, stretch.extent.origin, op));
    offerClamp(report, *slice, *stretch.dim, checker);
    return;
  }
}

} // namespace slicewise
