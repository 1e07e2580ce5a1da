#include "execution/dialects/llvm/Llvm.h"

using namespace mlir;

namespace slicewise::execution {

void addLlvm(OpRegistry &registry) {
  // Alignments and the promises about aliases only allow optimizations, and are
  // not checked.
  registry.addPartlyKnownDialect("llvm", {"CConv",
                                          "TailCallKind",
                                          "access_groups",
                                          "alias_scopes",
                                          "alignment",
                                          "always_inline",
                                          "arg_attrs",
                                          "bin_op",
                                          "bit",
                                          "cache",
                                          "callee",
                                          "columns",
                                          "convergent",
                                          "dereferenceable",
                                          "elem_type",
                                          "failureKind",
                                          "failure_ordering",
                                          "fastmathFlags",
                                          "fpExceptionBehavior",
                                          "global_name",
                                          "hint",
                                          "inline_hint",
                                          "invariant",
                                          "invariantGroup",
                                          "isDisjoint",
                                          "isExact",
                                          "isVolatile",
                                          "is_int_min_poison",
                                          "is_zero_poison",
                                          "label",
                                          "len",
                                          "lhs_columns",
                                          "lhs_rows",
                                          "locationExpr",
                                          "mask",
                                          "memory_effects",
                                          "no_inline",
                                          "no_unwind",
                                          "noalias_scopes",
                                          "nonNeg",
                                          "nontemporal",
                                          "op_bundle_sizes",
                                          "op_bundle_tags",
                                          "operandSegmentSizes",
                                          "ordering",
                                          "pos",
                                          "position",
                                          "predicate",
                                          "prob",
                                          "rawConstantIndices",
                                          "res_attrs",
                                          "rhs_columns",
                                          "roundingmode",
                                          "rows",
                                          "rw",
                                          "scope",
                                          "size",
                                          "success_ordering",
                                          "syncscope",
                                          "tbaa",
                                          "value",
                                          "varInfo",
                                          "var_callee_type",
                                          "volatile_",
                                          "weak",
                                          "will_return"});
  registry.addTerminators<LLVM::BrOp, LLVM::CondBrOp, LLVM::SwitchOp,
                          LLVM::ReturnOp, LLVM::UnreachableOp>();
  for (auto add : {addLlvmArithmetic, addLlvmLibrary, addLlvmMemory,
                   addLlvmValues, addLlvmVectors, addUnrealizedCasts})
    add(registry);
}

} // namespace slicewise::execution
