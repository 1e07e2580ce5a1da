// RUN: %check-rules --ignore canonicalization-hazard

// The constant goes once the last of its uses has.
// FIXED-LABEL: @layout
// FIXED-NEXT: %a = tensor.extract_slice %t[ 2,%i ]  // rows
// FIXED-NEXT: [3, 3] [1, 1] {tag = "mine"} : tensor<9x9xf32> to tensor<3x3xf32>
// FIXED-NEXT: %b_slice = tensor.extract_slice %t[0, 0] [2, %i] [1, 1] : tensor<9x9xf32> to tensor<2x?xf32>
// FIXED-NEXT: %b = tensor.cast %b_slice : tensor<2x?xf32> to tensor<?x?xf32>
func.func @layout(%t: tensor<9x9xf32>, %i: index) -> (tensor<3x3xf32>, tensor<?x?xf32>) {
  %two = arith.constant 2 : index
  // CHECK: [[@LINE+2]]: hint constant-slice-operand {{.*}} takes the constant %two as a value
  // CHECK-NEXT: safe fix: Inline constant operands
  %a = tensor.extract_slice %t[ %two,%i ]  // rows
      [3, 3] [1, 1] {tag = "mine"} : tensor<9x9xf32> to tensor<3x3xf32>
  // CHECK: [[@LINE+2]]: hint constant-slice-operand
  // CHECK-NEXT: safe fix:
  %b = tensor.extract_slice %t[0, 0] [%two, %i] [1, 1] : tensor<9x9xf32> to tensor<?x?xf32>
  return %a, %b : tensor<3x3xf32>, tensor<?x?xf32>
}

// -----
// FIXED-LABEL: @generic_form
// FIXED-NEXT: %subview_1 = "memref.subview"(%m) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 3>,
// FIXED-SAME: : (memref<8xf32>) -> memref<2xf32, strided<[1], offset: 3>>
// FIXED-NEXT: %1 = memref.cast %subview_1
func.func @generic_form(%m: memref<8xf32>) -> memref<2xf32, strided<[1], offset: ?>> {
  %0 = index.constant 3
  // CHECK: [[@LINE+2]]: hint constant-slice-operand at '"memref.subview"'
  // CHECK-NEXT: safe fix:
  %1 = "memref.subview"(%m, %0) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808>, static_sizes = array<i64: 2>, static_strides = array<i64: 1>}> : (memref<8xf32>, index) -> memref<2xf32, strided<[1], offset: ?>>
  return %1 : memref<2xf32, strided<[1], offset: ?>>
}

// -----
// FIXED-LABEL: @parallel
// FIXED-NEXT: scf.forall
// FIXED-NEXT: {{^}}    %p_cast = tensor.cast %p : tensor<?xf32> to tensor<1xf32>
// FIXED-NEXT: {{^}}    scf.forall.in_parallel {
// FIXED-NEXT: tensor.parallel_insert_slice %p_cast into %o[%i] [1] [1] : tensor<1xf32> into tensor<6xf32>
func.func @parallel(%p: tensor<?xf32>, %d: tensor<6xf32>) -> tensor<6xf32> {
  %one = arith.constant 1 : index
  %r = scf.forall (%i) in (6) shared_outs(%o = %d) -> tensor<6xf32> {
    scf.forall.in_parallel {
      // CHECK: [[@LINE+2]]: hint constant-slice-operand
      // CHECK-NEXT: safe fix:
      tensor.parallel_insert_slice %p into %o[%i] [%one] [1] : tensor<?xf32> into tensor<6xf32>
    }
  }
  return %r : tensor<6xf32>
}

// -----
// MLIR's own folder would turn these columns into rows.
// FIXED-LABEL: @columns
// FIXED-NEXT: tensor.extract_slice %t[0, 1, 0] [1, 5, 1] [1, 1, 1] : tensor<2x8x8xi8> to tensor<1x5xi8>
// FIXED-NEXT: tensor.cast %p : tensor<?x?xi8> to tensor<1x5xi8>
func.func @columns(%t: tensor<2x8x8xi8>, %p: tensor<?x?xi8>) -> (tensor<1x5xi8>, tensor<2x8x8xi8>) {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  // CHECK: [[@LINE+2]]: hint constant-slice-operand
  // CHECK-NEXT: safe fix:
  %a = tensor.extract_slice %t[0, %c1, 0] [1, 5, 1] [1, 1, 1] : tensor<2x8x8xi8> to tensor<1x5xi8>
  // CHECK: [[@LINE+2]]: hint constant-slice-operand {{.*}} constants %c1, %c5 as values
  // CHECK-NEXT: safe fix:
  %b = tensor.insert_slice %p into %t[0, 0, 0] [%c1, %c5, 1] [1, 1, 1] : tensor<?x?xi8> into tensor<2x8x8xi8>
  return %a, %b : tensor<1x5xi8>, tensor<2x8x8xi8>
}

// -----
// With a literal offset, MLIR would reject this empty slice.
func.func @empty_at_the_end(%t: tensor<4xf32>) -> tensor<0xf32> {
  %c4 = arith.constant 4 : index
  %s = tensor.extract_slice %t[%c4] [0] [1] : tensor<4xf32> to tensor<0xf32>
  return %s : tensor<0xf32>
}
