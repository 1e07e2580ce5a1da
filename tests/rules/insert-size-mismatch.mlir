// RUN: %check-rules

// The sizes are the one cause, so the bounds are not reported too.
// FIXED-LABEL: @literal
// FIXED-NEXT: into %d[0, 1, 0] [3, 1, 2] [1, 1, 1]
func.func @literal(%p: tensor<3x2xf32>, %d: tensor<8x8x8xf32>) -> tensor<8x8x8xf32> {
  // CHECK: [[@LINE+3]]: error insert-size-mismatch at '90': insert_slice sizes exceed static source shape: dimension 2 inserts 90 elements, but %p has 2
  // CHECK-NEXT: [[@LINE-2]]: note: %p is defined here as tensor<3x2xf32>
  // CHECK-NEXT: unsafe fix: Use the source's shape as sizes
  %r = tensor.insert_slice %p into %d[0, 1, 0] [3, 1, 90] [1, 1, 1] : tensor<3x2xf32> into tensor<8x8x8xf32>
  return %r : tensor<8x8x8xf32>
}

// -----
// FIXED-LABEL: @hidden
// FIXED-NEXT: %r = tensor.insert_slice %p into %d[0] [4] [1] : tensor<4xf32> into tensor<?xf32>
func.func @hidden(%p: tensor<4xf32>, %d: tensor<?xf32>) -> tensor<?xf32> {
  %one = arith.constant 1 : index
  %any = tensor.cast %p : tensor<4xf32> to tensor<?xf32>
  // CHECK: [[@LINE+2]]: warning insert-size-mismatch at '%one': insert_slice sizes fall short of static source shape: dimension 0 inserts 1 element, but %p has 4
  // CHECK: unsafe fix:
  %r = tensor.insert_slice %any into %d[0] [%one] [1] : tensor<?xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----
// FIXED-LABEL: @parallel
// FIXED: tensor.parallel_insert_slice %p into %o[%i, 0] [1, 4] [1, 1]
func.func @parallel(%p: tensor<4xf32>, %d: tensor<2x9xf32>) -> tensor<2x9xf32> {
  %r = scf.forall (%i) in (2) shared_outs(%o = %d) -> tensor<2x9xf32> {
    scf.forall.in_parallel {
      // CHECK: [[@LINE+2]]: error insert-size-mismatch at '5': parallel_insert_slice sizes exceed
      // CHECK: unsafe fix:
      tensor.parallel_insert_slice %p into %o[%i, 0] [1, 5] [1, 1] : tensor<4xf32> into tensor<2x9xf32>
    }
  }
  return %r : tensor<2x9xf32>
}
