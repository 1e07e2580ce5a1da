#include "checker/Wording.h"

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
                        ArrayRef<Linear> sums, const Facts &facts) {
  const Variables &variables = facts.model.variables;
  Witness witness;
  std::vector<std::string> parts;
  for (const Loop &loop : facts.model.pathTo(op).loops) {
    if (llvm::none_of(sums, [&](const Linear &sum) {
          return variables.dependsOn(sum, loop.trip);
        }))
      continue;
    std::string name = facts.map.nameOf(loop.variable);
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
                             facts.map.definitionSpan(loop.variable)});
  }
  if (!parts.empty())
    witness.clause = ", when " + llvm::join(parts, ", ");
  return witness;
}

/// "reads [16, 24) of dimension 0, which has 20 elements", or as much of that
/// as does not depend on unknowns.
static std::string describeOverrun(const Footprint &footprint,
                                   const DimAccess &access, const Proof &proof,
                                   bool namesBase, const Facts &facts) {
  auto known = [&](const Linear &sum) {
    return valueAt(proof, sum, facts.model.variables);
  };
  std::string place = access.dim ? "dimension " + std::to_string(*access.dim)
                                 : "its allocation";
  if (std::optional<Integer> size = known(access.size); size && *size < 0)
    return "has the negative size " + toString(*size) + " in " + place;

  std::string name = facts.map.nameOf(access.extent.origin);
  std::optional<Integer> extent = known(access.extent.size);
  if (extent)
    place += ", which has " + elementCount(*extent) +
             (namesBase ? " in " + name : "");
  else
    place = access.dim ? place + " of " + name : "the allocation of " + name;
  std::string verb = footprint.writes ? "writes" : "reads";
  if (footprint.op->getNumResults() == 1 &&
      isa<MemRefType>(footprint.op->getResult(0).getType()))
    verb = "views";
  std::optional<Integer> first = known(access.first);
  std::optional<Integer> last =
      access.isLastKnown ? known(access.last) : std::nullopt;
  if (first && last && !Slice::of(footprint.op) && first == last)
    return llvm::formatv("{0} index {1} of {2}", verb, toString(*first), place);
  if (first && last)
    return llvm::formatv("{0} [{1}, {2}) of {3}", verb,
                         toString(std::min(*first, *last)),
                         toString(std::max(*first, *last) + 1), place);
  if (first && (*first < 0 || (extent && *first >= *extent)))
    return llvm::formatv("starts at {0} in {1}", toString(*first), place);
  if (std::optional<Integer> excess =
          known(access.last + 1 - access.extent.size);
      excess > Integer(0))
    return llvm::formatv("{0} {1} past the end of {2}", verb,
                         elementCount(*excess), place);
  if (std::optional<Integer> width = known(access.last - access.first);
      width && extent && abs(*width) >= *extent)
    return llvm::formatv("spans {0} of {1}", elementCount(abs(*width) + 1),
                         place);
  return llvm::formatv("{0} outside {1}", verb, place);
}

Report &reportOverrun(const Footprint &footprint, const DimAccess &access,
                      const Proof &proof, Span span, const Facts &facts,
                      Sink &sink) {
  Operation *op = footprint.op;
  Witness witness = describeWitness(
      op, proof, {access.first, access.last, access.size, access.extent.size},
      facts);
  Report &report =
      sink.report(op, Severity::Warning, span,
                  op->getName().stripDialect().str() + " " +
                      describeOverrun(footprint, access, proof,
                                      witness.clause.empty(), facts) +
                      witness.clause);
  report.finding.notes = std::move(witness.notes);
  report.finding.notes.push_back(
      noteOnShape(facts.map, access.extent.origin, op));
  return report;
}

} // namespace slicewise
