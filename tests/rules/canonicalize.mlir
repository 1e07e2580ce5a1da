// RUN: %check-rules --extend-select slice-of-slice

// FIXED-LABEL: @modelled
// FIXED-NEXT: %ones = arith.constant dense<1> : tensor<2xi8>
// FIXED-NEXT: %v = vector.broadcast %x : f32 to vector<2xf32>
// FIXED-NEXT: return %t, %m, %ones, %v
func.func @modelled(%t: tensor<6xi8>, %m: memref<2x3xi8>, %x: f32) -> (tensor<6xi8>, memref<2x3xi8>, tensor<2xi8>, vector<2xf32>) {
  %wide = tensor.expand_shape %t [[0, 1]] output_shape [2, 3] : tensor<6xi8> into tensor<2x3xi8>
  // CHECK: [[@LINE+2]]: hint canonicalize {{.*}} would replace tensor.collapse_shape with %t (tensor.collapse_shape fold)
  // CHECK-NEXT: {{^}}  safe fix: Canonicalize: replace tensor.collapse_shape with %t
  %flat = tensor.collapse_shape %wide [[0, 1]] : tensor<2x3xi8> into tensor<6xi8>
  %line = memref.collapse_shape %m [[0, 1]] : memref<2x3xi8> into memref<6xi8>
  // CHECK: [[@LINE+2]]: hint canonicalize
  // CHECK-NEXT: {{^}}  safe fix:
  %grid = memref.expand_shape %line [[0, 1]] output_shape [2, 3] : memref<6xi8> into memref<2x3xi8>
  %many = arith.constant dense<1> : tensor<9xi8>
  // CHECK: [[@LINE+2]]: hint canonicalize
  // CHECK-NEXT: {{^}}  safe fix:
  %ones = tensor.extract_slice %many[3] [2] [1] : tensor<9xi8> to tensor<2xi8>
  %all = vector.broadcast %x : f32 to vector<8xf32>
  // CHECK: [[@LINE+2]]: hint canonicalize
  // CHECK-NEXT: {{^}}  safe fix:
  %v = vector.extract_strided_slice %all {offsets = [4], sizes = [2], strides = [1]} : vector<8xf32> to vector<2xf32>
  return %flat, %grid, %ones, %v : tensor<6xi8>, memref<2x3xi8>, tensor<2xi8>, vector<2xf32>
}

// -----
// tensor.reshape is not modelled, so the fix is offered as unsafe.
func.func @undecided(%t: tensor<6xi8>, %shape: tensor<1xindex>) -> tensor<6xi8> {
  // CHECK: [[@LINE+2]]: hint canonicalize
  // CHECK-NEXT: unsafe fix: Canonicalize: replace tensor.reshape with %t (not checked)
  %r = tensor.reshape %t(%shape) : (tensor<6xi8>, tensor<1xindex>) -> tensor<6xi8>
  return %r : tensor<6xi8>
}

// -----
// A stride that might be zero is no reason for a hazard.
func.func @round_trip(%p: tensor<2xi8>, %d: tensor<9xi8>, %step: index) -> tensor<2xi8> {
  %in = tensor.insert_slice %p into %d[1] [2] [%step] : tensor<2xi8> into tensor<9xi8>
  // CHECK: [[@LINE+2]]: hint canonicalize
  // CHECK-NEXT: {{^}}  safe fix:
  %out = tensor.extract_slice %in[1] [2] [%step] : tensor<9xi8> to tensor<2xi8>
  return %out : tensor<2xi8>
}

// -----
// FIXED-LABEL: @composed
// FIXED-NEXT: %inner_apply = affine.apply affine_map<()[s0] -> (s0 * 2 + 1)>()[%i]
// FIXED-NEXT: %inner = memref.subview %m[3, %inner_apply] [1, 2] [1, 6]
func.func @composed(%m: memref<8x32xf32>, %i: index) -> memref<2xf32, strided<[6], offset: ?>> {
  %row = memref.subview %m[3, 1] [1, 12] [1, 2] : memref<8x32xf32> to memref<12xf32, strided<[2], offset: 97>>
  // CHECK: [[@LINE+2]]: hint slice-of-slice {{.*}} subview of %row can be taken from %m directly
  // CHECK-NEXT: {{^}}  safe fix: Compose slices
  %inner = memref.subview %row[%i] [2] [3] : memref<12xf32, strided<[2], offset: 97>> to memref<2xf32, strided<[6], offset: ?>>
  return %inner : memref<2xf32, strided<[6], offset: ?>>
}

// -----
// With a literal size, MLIR would take the wrong dimension of this view for dropped, and lower it wrongly.
!whole = memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>>
!part = memref<?x3xf32, strided<[?, ?], offset: ?>>
func.func @misread(%m: !whole) -> !part {
  %one = arith.constant 1 : index
  %v = memref.subview %m[0, 0, 0] [%one, 3, 1] [1, 1, 1] : !whole to !part
  return %v : !part
}

// -----
// The old generic goes and the new one still captures both constants, however often its body names them.
// FIXED-LABEL: @captured
// FIXED-NEXT: %two = arith.constant 2.0
// FIXED-NEXT: %three = arith.constant 3.0
func.func @captured(%in: tensor<?xf32>, %out: tensor<?xf32>) -> tensor<4xf32> {
  %two = arith.constant 2.0 : f32
  %three = arith.constant 3.0 : f32
  %g = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%in : tensor<?xf32>) outs(%out : tensor<?xf32>) {
  ^bb0(%x: f32, %y: f32):
    %a = arith.mulf %x, %two : f32
    %b = arith.addf %a, %three : f32
    linalg.yield %b : f32
  } -> tensor<?xf32>
  // CHECK: [[@LINE+2]]: hint canonicalize {{.*}} replace tensor.cast with linalg.generic
  // CHECK-NEXT: {{^}}  safe fix: Canonicalize
  %r = tensor.cast %g : tensor<?xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}
