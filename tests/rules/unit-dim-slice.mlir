// RUN: %check-rules --extend-select unit-dim-slice

// FIXED-LABEL: @dynamic
// FIXED-NEXT: %s_slice = tensor.extract_slice {{.*}} to tensor<?x2xf32>
// FIXED-NEXT: %s = tensor.expand_shape %s_slice {{\[\[}}0, 1], [2, 3]] output_shape [1, %n, 2, 1]
func.func @dynamic(%t: tensor<4x?x4x4xf32>, %n: index) -> tensor<1x?x2x1xf32> {
  // CHECK: [[@LINE+2]]: hint unit-dim-slice {{.*}} can drop 2 unit dimensions of tensor<1x?x2x1xf32>
  // CHECK-NEXT: safe fix: Use rank-reduced extract_slice
  %s = tensor.extract_slice %t[1, 0, 0, 3] [1, %n, 2, 1] [1, 1, 1, 1] : tensor<4x?x4x4xf32> to tensor<1x?x2x1xf32>
  return %s : tensor<1x?x2x1xf32>
}

// -----
// FIXED-LABEL: @rank_zero
// FIXED-NEXT: %r_reshaped = tensor.collapse_shape %p [] : tensor<1xf32> into tensor<f32>
// FIXED-NEXT: %r = tensor.insert_slice %r_reshaped into %t[2] [1] [1] : tensor<f32> into tensor<4xf32>
func.func @rank_zero(%t: tensor<4xf32>, %p: tensor<1xf32>) -> tensor<4xf32> {
  // CHECK: [[@LINE+2]]: hint unit-dim-slice
  // CHECK-NEXT: safe fix: Use rank-reduced insert_slice
  %r = tensor.insert_slice %p into %t[2] [1] [1] : tensor<1xf32> into tensor<4xf32>
  return %r : tensor<4xf32>
}
