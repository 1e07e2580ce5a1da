// RUN: mlir-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @element
// CHECK: affine.apply
// CHECK-NOT: affine.apply
func.func @element(%t: tensor<12xi32>, %k: index, %n: index) -> i32 {
  %start = affine.apply affine_map<()[s0, s1] -> ((s0 floordiv s1) * s1 - 1)>()[%k, %n]
  %at = affine.apply affine_map<()[s0, s1] -> (s0 + s1)>()[%k, %start]
  %r = tensor.extract %t[%at] : tensor<12xi32>
  return %r : i32
}
