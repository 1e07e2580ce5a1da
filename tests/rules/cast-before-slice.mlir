// RUN: %check-rules

// FIXED-LABEL: @view
// FIXED-NEXT: %row = memref.subview %m[2, 0] [1, 4] [1, 1] : memref<5x4xf32> to memref<4xf32, strided<[1], offset: 8>>
// FIXED-NEXT: return %row
func.func @view(%m: memref<5x4xf32>) -> memref<4xf32, strided<[1], offset: 8>> {
  %any = memref.cast %m : memref<5x4xf32> to memref<?x4xf32>
  // CHECK: [[@LINE+2]]: hint cast-before-slice {{.*}} %any only hides from this subview that %m is memref<5x4xf32>
  // CHECK-NEXT: safe fix: Fold cast into subview
  %row = memref.subview %any[2, 0] [1, 4] [1, 1] : memref<?x4xf32> to memref<4xf32, strided<[1], offset: 8>>
  return %row : memref<4xf32, strided<[1], offset: 8>>
}

// -----
// A cast with another use stays.
// FIXED-LABEL: @insert
// FIXED-NEXT: %any = tensor.cast
// FIXED-NEXT: %r = tensor.insert_slice %p into %d[1] [3] [1] : tensor<3xf32> into tensor<9xf32>
func.func @insert(%p: tensor<3xf32>, %d: tensor<9xf32>, %n: index) -> (tensor<9xf32>, tensor<?xf32>) {
  %any = tensor.cast %p : tensor<3xf32> to tensor<?xf32>
  // CHECK: [[@LINE+2]]: hint cast-before-slice
  // CHECK-NEXT: safe fix: Fold cast into insert_slice
  %r = tensor.insert_slice %any into %d[1] [%n] [1] : tensor<?xf32> into tensor<9xf32>
  return %r, %any : tensor<9xf32>, tensor<?xf32>
}

// -----
// This cast adds knowledge.
func.func @more_static(%t: tensor<?xf32>) -> tensor<2xf32> {
  %known = tensor.cast %t : tensor<?xf32> to tensor<9xf32>
  %s = tensor.extract_slice %known[1] [2] [1] : tensor<9xf32> to tensor<2xf32>
  return %s : tensor<2xf32>
}
