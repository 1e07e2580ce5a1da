// RUN: %check-rules

// FIXED-LABEL: @three
// FIXED-NEXT: %z = tensor.insert_slice %b into %d[%i] [2] [1]
// FIXED-NEXT: return %z
func.func @three(%a: tensor<2xf32>, %b: tensor<2xf32>, %d: tensor<?xf32>, %i: index) -> tensor<?xf32> {
  // CHECK: [[@LINE+2]]: hint overwritten-insert {{.*}} insert_slice of %a is overwritten by that of %a
  // CHECK-NEXT: safe fix: Remove overwritten insert_slice
  %x = tensor.insert_slice %a into %d[%i] [2] [1] : tensor<2xf32> into tensor<?xf32>
  // CHECK: [[@LINE+2]]: hint overwritten-insert
  // CHECK-NEXT: safe fix:
  %y = tensor.insert_slice %a into %x[%i] [2] [1] : tensor<2xf32> into tensor<?xf32>
  %z = tensor.insert_slice %b into %y[%i] [2] [1] : tensor<2xf32> into tensor<?xf32>
  return %z : tensor<?xf32>
}

// -----
func.func @near_misses(%a: tensor<2xf32>, %d: tensor<9xf32>) -> (tensor<9xf32>, tensor<9xf32>) {
  %beside = tensor.insert_slice %a into %d[0] [2] [1] : tensor<2xf32> into tensor<9xf32>
  %seen = tensor.insert_slice %a into %beside[0] [2] [2] : tensor<2xf32> into tensor<9xf32>
  %last = tensor.insert_slice %a into %seen[1] [2] [2] : tensor<2xf32> into tensor<9xf32>
  return %seen, %last : tensor<9xf32>, tensor<9xf32>
}
