// RUN: %check-rules

// FIXED-LABEL: @two_results
// FIXED-NEXT: // copies
// FIXED-NOT: linalg
// FIXED: %r_cast = tensor.cast %a : tensor<?xf32> to tensor<4xf32>
// FIXED: return %r_cast, %b
#same = affine_map<(i) -> (i)>
func.func @two_results(%a: tensor<?xf32>, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  // copies
  %e = tensor.empty() : tensor<4xf32>
  // CHECK: [[@LINE+2]]: hint noop-generic {{.*}} linalg.generic only returns %a, %b
  // CHECK-NEXT: safe fix: Remove no-op linalg.generic
  %r:2 = linalg.generic {indexing_maps = [#same, #same, #same, #same], iterator_types = ["parallel"]}
      ins(%a, %b : tensor<?xf32>, tensor<4xf32>) outs(%e, %e : tensor<4xf32>, tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32, %p: f32, %q: f32):
    linalg.yield %x, %y : f32, f32 // both
  } -> (tensor<4xf32>, tensor<4xf32>)
  return %r#0, %r#1 : tensor<4xf32>, tensor<4xf32>
}

// -----
// FIXED-LABEL: @sparse
// FIXED-NEXT: %r = sparse_tensor.convert %a : tensor<4xf32> to tensor<4xf32, #csr>
#same = affine_map<(i) -> (i)>
#csr = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
func.func @sparse(%a: tensor<4xf32>, %o: tensor<4xf32, #csr>) -> tensor<4xf32, #csr> {
  // CHECK: [[@LINE+2]]: hint noop-generic
  // CHECK-NEXT: safe fix:
  %r = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      ins(%a : tensor<4xf32>) outs(%o : tensor<4xf32, #csr>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32, #csr>
  return %r : tensor<4xf32, #csr>
}

// -----
#straight = affine_map<(i, j) -> (i, j)>
#turned = affine_map<(i, j) -> (j, i)>
#none = affine_map<() -> ()>
func.func @near_misses(%a: tensor<3x3xf32>, %s: f32, %z: tensor<f32>) {
  %transposed = linalg.generic {indexing_maps = [#turned, #straight], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<3x3xf32>) outs(%a : tensor<3x3xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<3x3xf32>
  %wrapped = linalg.generic {indexing_maps = [#none, #none], iterator_types = []} ins(%s : f32) outs(%z : tensor<f32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<f32>
  return
}
