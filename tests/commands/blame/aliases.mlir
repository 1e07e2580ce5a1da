// A diff has the log's aliases, and a log has its pattern named if it comes with a tool.
// RUN: mlir-opt %s --symbol-dce --cse --canonicalize --mlir-print-ir-after-all 2> %t.log
// RUN: slicewise blame %t.log --diff 1 | FileCheck %s --check-prefix DIFF
// RUN: not slicewise blame %t.log --tool mlir-opt | FileCheck %s --check-prefix PATTERN

// DIFF: - {{.*}} = affine.apply #map()[%arg0, %arg1]
// PATTERN: pattern: SimplifyAffineOp
func.func @f(%x: index, %n: index) -> index {
  %first = affine.apply affine_map<()[x, n] -> (x floordiv n * n - 1)>()[%x, %n]
  %last = affine.apply affine_map<()[x, n] -> (x floordiv n * n - 1)>()[%x, %n]
  %r = affine.apply affine_map<()[x, last] -> (x + last)>()[%x, %last]
  %s = arith.addi %r, %first : index
  return %s : index
}
