#include "rules/Wording.h"

using namespace mlir;

namespace slicewise {

std::string elementCount(const Integer &count) {
  return toString(count) + (count == 1 ? " element" : " elements");
}

Note noteOnShape(const SourceMap &map, Value origin, Operation *user) {
  return {llvm::formatv("{0} is defined here as {1}", map.nameOf(origin),
                        map.spell(origin.getType(), user)),
          map.definitionSpan(origin)};
}

Witness describeWitness(Operation *op, const Proof &proof,
                        ArrayRef<Linear> sums, Checker &checker) {
  const Variables &variables = checker.model.variables;
  Witness witness;
  std::vector<std::string> parts;
  for (const Loop &loop : checker.model.reachOf(op).loops) {
    if (llvm::none_of(sums, [&](const Linear &sum) {
          return variables.dependsOn(sum, loop.trip);
        }))
      continue;
    std::string name = checker.map.nameOf(loop.variable);
    Linear trip = Linear::of(loop.trip);
    std::string state;
    if (std::optional<Integer> value = valueAt(proof, loop.value, variables))
      state = "= " + toString(*value);
    else if (std::optional<Integer> count = valueAt(proof, trip, variables))
      state = *count == 0 ? "has its first value"
                          : "has taken " + toString(*count) + " steps";
    else
      state = "has its last value";
    parts.push_back(llvm::formatv("{0} {1}", name, state));
    witness.notes.push_back({"in this loop, " + parts.back(),
                             checker.map.definitionSpan(loop.variable)});
  }
  if (!parts.empty())
    witness.clause = ", when " + llvm::join(parts, ", ");
  return witness;
}

/// "reads [16, 24) of dimension 0, which has 20 elements", or as much of that
/// as does not depend on unknowns.
static std::string describeOverrun(const Footprint &footprint,
                                   const Stretch &stretch, const Proof &proof,
                                   bool namesBase, Checker &checker) {
  auto known = [&](const Linear &sum) {
    return valueAt(proof, sum, checker.model.variables);
  };
  std::string place = stretch.dim ? "dimension " + std::to_string(*stretch.dim)
                                  : "its allocation";
  if (std::optional<Integer> size = known(stretch.size); size && *size < 0)
    return "has the negative size " + toString(*size) + " in " + place;

  std::string name = checker.map.nameOf(stretch.extent.origin);
  std::optional<Integer> extent = known(stretch.extent.size);
  if (extent)
    place += ", which has " + elementCount(*extent) +
             (namesBase ? " in " + name : "");
  else
    place = stretch.dim ? place + " of " + name : "the allocation of " + name;
  std::string verb = footprint.writes ? "writes" : "reads";
  if (footprint.op->getNumResults() == 1 &&
      isa<MemRefType>(footprint.op->getResult(0).getType()))
    verb = "views";
  std::optional<Integer> first = known(stretch.first);
  std::optional<Integer> last =
      stretch.isLastKnown ? known(stretch.last) : std::nullopt;
  if (first && last && !Slice::of(footprint.op) && first == last)
    return llvm::formatv("{0} index {1} of {2}", verb, toString(*first), place);
  if (first && last)
    return llvm::formatv("{0} [{1}, {2}) of {3}", verb,
                         toString(std::min(*first, *last)),
                         toString(std::max(*first, *last) + 1), place);
  if (first && (*first < 0 || (extent && *first >= *extent)))
    return llvm::formatv("starts at {0} in {1}", toString(*first), place);
  if (std::optional<Integer> excess =
          known(stretch.last + 1 - stretch.extent.size);
      excess > Integer(0))
    return llvm::formatv("{0} {1} past the end of {2}", verb,
                         elementCount(*excess), place);
  if (std::optional<Integer> width = known(stretch.last - stretch.first);
      width && extent && abs(*width) >= *extent)
    return llvm::formatv("spans {0} of {1}", elementCount(abs(*width) + 1),
                         place);
  return llvm::formatv("{0} outside {1}", verb, place);
}

Report &reportOverrun(const Footprint &footprint, const Stretch &stretch,
                      const Proof &proof, Span span, Checker &checker) {
  Operation *op = footprint.op;
  Witness witness = describeWitness(
      op, proof,
      {stretch.first, stretch.last, stretch.size, stretch.extent.size},
      checker);
  Report &report =
      checker.report(op, Severity::Warning, span,
                     op->getName().stripDialect().str() + " " +
                         describeOverrun(footprint, stretch, proof,
                                         witness.clause.empty(), checker) +
                         witness.clause);
  report.finding.notes = std::move(witness.notes);
  report.finding.notes.push_back(
      noteOnShape(checker.map, stretch.extent.origin, op));
  return report;
}

} // namespace slicewise
