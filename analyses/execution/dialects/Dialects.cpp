#include "execution/dialects/Dialects.h"

using namespace mlir;

namespace slicewise::execution {

static void addKnownAttributes(OpRegistry &registry) {
  registry.addDialect("affine",
                      {"condition", "isDataCache", "isWrite", "localityHint",
                       "lowerBoundMap", "lowerBoundsGroups", "lowerBoundsMap",
                       "map", "operandSegmentSizes", "reductions",
                       "static_basis", "step", "steps", "upperBoundMap",
                       "upperBoundsGroups", "upperBoundsMap", "disjoint"});
  registry.addDialect("arith", {"fastmath", "isExact", "overflowFlags",
                                "predicate", "roundingmode", "value"});
  registry.addDialect("bufferization", {"memory_space", "operandSegmentSizes",
                                        "read_only", "restrict", "writable"});
  registry.addDialect("cf", {"msg"});
  registry.addDialect(
      "func", {"arg_attrs", "callee", "no_inline", "res_attrs", "value"});
  registry.addDialect("index", {"pred", "value"});
  // A structured op states all that it means in its maps and its body.
  registry.addDialect("linalg",
                      {"binary_fn", "cast", "dilations", "dim", "dimensions",
                       "doc", "fun", "indexing_maps", "inner_dims_pos",
                       "iterator_types", "kind", "library_call",
                       "operandSegmentSizes", "outer_dims_perm", "permutation",
                       "static_inner_tiles", "strides"});
  registry.addDialect("math", {"fastmath"});
  registry.addDialect(
      "memref", {"alignment", "isDataCache", "isWrite", "kind", "localityHint",
                 "name", "nontemporal", "operandSegmentSizes", "permutation",
                 "reassociation", "static_offsets", "static_output_shape",
                 "static_sizes", "static_strides"});
  registry.addDialect("scf", {"cases", "mapping", "no_inline",
                              "operandSegmentSizes", "staticLowerBound",
                              "staticStep", "staticUpperBound", "unsignedCmp"});
  registry.addDialect("tensor",
                      {"dim", "gather_dims", "nofold", "operandSegmentSizes",
                       "reassociation", "scatter_dims", "static_high",
                       "static_low", "static_offsets", "static_output_shape",
                       "static_sizes", "static_strides", "unique"});
  // TOSA is lowered first; see Decomposition.h.
  registry.addDialect("tosa", {"values"});
  registry.addDialect("ub", {"value"});
  registry.addDialect(
      "vector",
      {"alignment",      "fastmath",        "in_bounds", "inclusive",
       "indexing_maps",  "iterator_types",  "kind",      "mask",
       "mask_dim_sizes", "nontemporal",     "offsets",   "operandSegmentSizes",
       "permutation",    "permutation_map", "pos",       "punctuation",
       "reduction_dim",  "reduction_dims",  "sizes",     "static_position",
       "strides",        "stringLiteral"});
}

const OpRegistry &OpRegistry::get() {
  static const OpRegistry all = [] {
    OpRegistry registry;
    addKnownAttributes(registry);
    for (auto add : {addAffine,
                     addBufferization,
                     addComplex,
                     addConstants,
                     addConversions,
                     addDma,
                     addFloatArithmetic,
                     addFunctions,
                     addIntegerArithmetic,
                     addLinalg,
                     addLinalgPacking,
                     addMath,
                     addMemRef,
                     addPrinting,
                     addScf,
                     addSlices,
                     addTensor,
                     addVectorAccesses,
                     addVectorLanes,
                     addVectorReductions,
                     addVectorTransfers,
                     addViews,
                     addGlobals,
                     addPrintf,
                     addLlvm,
                     addGpu})
      add(registry);
    registry.addFallback(
        [](Operation *op) {
          return get().isForeign(op) && op->getNumRegions() == 0;
        },
        translateOpaque);
    return registry;
  }();
  return all;
}

Subscripts Subscripts::of(ValueRange values, Translator &in) {
  return {llvm::map_to_vector<4>(values,
                                 [&](Value value) { return in.scalar(value); }),
          llvm::to_vector<4>(values)};
}

Regs Subscripts::defined(Translator &in) const {
  Regs indices;
  for (auto [value, name] : llvm::zip_equal(values, names))
    indices.push_back(in.defined(value, name, "the index"));
  return indices;
}

} // namespace slicewise::execution
