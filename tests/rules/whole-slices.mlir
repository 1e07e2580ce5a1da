// RUN: %check-rules

// FIXED-LABEL: @comments
// FIXED-NEXT: {{^}}  // first
// FIXED-NEXT: {{^}}  // second
// FIXED-NEXT: {{^}}  return   %m , %all_of_it : memref<2x3xf16>, f16
func.func @comments(%m: memref<2x3xf16>, %all_of_it: f16) -> (memref<2x3xf16>, f16) {
  // CHECK: [[@LINE+2]]: hint full-size-subview at 'memref.subview': subview covers the whole of %m
  // CHECK-NEXT: safe fix: Fold full-size subview
  %all = memref.subview %m[0, 0] [2, 3] [1, 1] // first
      : memref<2x3xf16> to memref<2x3xf16> // second
  return   %all , %all_of_it : memref<2x3xf16>, f16
}

// -----
// FIXED-LABEL: @spelling
// FIXED-NEXT: %v = memref.cast %m : !plain to !strided loc("a.py":1:1)
!plain = memref<7xi8>
!strided = memref<7xi8, strided<[1]>>
func.func @spelling(%m: !plain) -> !strided {
  // CHECK: [[@LINE+2]]: hint full-size-subview
  // CHECK-NEXT: safe fix:
  %v = memref.subview %m[0] [7] [1] : !plain to !strided loc("a.py":1:1)
  return %v : !strided
}

// -----
// FIXED-LABEL: @constants
// FIXED-NEXT: %c0 = arith.constant 0
// FIXED-NEXT: %s = tensor.cast %t : tensor<5xi1> to tensor<?xi1>
func.func @constants(%t: tensor<5xi1>) -> (tensor<?xi1>, index) {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  // CHECK: [[@LINE+2]]: hint full-size-slice
  // CHECK-NEXT: safe fix: Fold full-size extract_slice
  %s = tensor.extract_slice %t[%c0] [%c5] [1] : tensor<5xi1> to tensor<?xi1>
  return %s, %c0 : tensor<?xi1>, index
}

// -----
// Only what the fix leaves unused goes, and only if it is pure.
// FIXED-LABEL: @leftovers
// FIXED-NEXT: %unused = arith.constant
// FIXED-NEXT: %made = call @make
// FIXED-NEXT: return %p, %p
func.func private @make() -> tensor<3xf32>
func.func @leftovers(%p: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %unused = arith.constant 1 : index
  %empty = tensor.empty() : tensor<3xf32>
  %made = call @make() : () -> tensor<3xf32>
  // CHECK: [[@LINE+2]]: hint full-size-slice {{.*}} insert_slice overwrites the whole of %empty
  // CHECK-NEXT: safe fix: Fold full-size insert_slice
  %a = tensor.insert_slice %p into %empty[0] [3] [1] : tensor<3xf32> into tensor<3xf32>
  // CHECK: [[@LINE+2]]: hint full-size-slice
  // CHECK-NEXT: safe fix:
  %b = tensor.insert_slice %a into %made[0] [3] [1] : tensor<3xf32> into tensor<3xf32>
  return %a, %b : tensor<3xf32>, tensor<3xf32>
}

// -----
// FIXED-LABEL: @scalars
// FIXED-NEXT: %two:2 = builtin.unrealized
// FIXED-NEXT: return %two#1, %t
func.func @scalars(%t: tensor<f64>) -> (memref<f64>, tensor<f64>) {
  %two:2 = builtin.unrealized_conversion_cast to i1, memref<f64>
  // CHECK: [[@LINE+2]]: hint scalar-slice {{.*}} subview covers the whole of %two#1, which has rank 0
  // CHECK-NEXT: safe fix: Fold scalar subview
  %v = memref.subview %two#1[] [] [] : memref<f64> to memref<f64>
  // CHECK: [[@LINE+2]]: hint scalar-slice
  // CHECK-NEXT: safe fix: Fold scalar extract_slice
  %s = tensor.extract_slice %t[] [] [] : tensor<f64> to tensor<f64>
  return %v, %s : memref<f64>, tensor<f64>
}

// -----
func.func @near_misses(%t: tensor<3xf32>, %one: tensor<1x3xf32>, %d: tensor<?xf32>, %i: index) {
  %reversed = tensor.extract_slice %t[2] [3] [-1] : tensor<3xf32> to tensor<3xf32>
  %repeated = tensor.extract_slice %t[0] [3] [0] : tensor<3xf32> to tensor<3xf32>
  %moved = tensor.extract_slice %t[%i] [3] [1] : tensor<3xf32> to tensor<3xf32>
  %reduced = tensor.extract_slice %one[0, 0] [1, 3] [1, 1] : tensor<1x3xf32> to tensor<3xf32>
  %some = tensor.extract_slice %d[0] [%i] [1] : tensor<?xf32> to tensor<?xf32>
  %none = tensor.extract_slice %t[0] [0] [1] : tensor<3xf32> to tensor<0xf32>
  return
}
