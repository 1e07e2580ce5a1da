// RUN: %check-rules

func.func @literals(%t: tensor<8xf32>, %m: memref<4x8xf32>, %p: tensor<3xf32>, %n: index) {
  // CHECK: [[@LINE+3]]: error slice-out-of-bounds at '6': extract_slice reads [6, 9) of dimension 0, which has 8 elements in %t
  // CHECK-NEXT: [[@LINE-2]]: note: %t is defined here as tensor<8xf32>
  // CHECK: unsafe fix: Clamp
  %a = tensor.extract_slice %t[6] [3] [1] : tensor<8xf32> to tensor<3xf32>
  // CHECK: [[@LINE+2]]: error slice-out-of-bounds at '4': insert_slice writes [0, 9) of dimension 0
  // CHECK: unsafe fix: Clamp
  %b = tensor.insert_slice %p into %t[0] [3] [4] : tensor<3xf32> into tensor<8xf32>
  // The result type is wrong too, but the bounds come first.
  // CHECK: [[@LINE+2]]: error slice-out-of-bounds at '9': subview views [1, 10) of dimension 1
  // CHECK: unsafe fix: Clamp
  %c = memref.subview %m[0, 1] [1, 9] [1, 1] : memref<4x8xf32> to memref<2xf32>
  // CHECK: [[@LINE+1]]: error slice-out-of-bounds at '8': extract_slice starts at 8 in dimension 0, {{.*}} %t{{$}}
  %d = tensor.extract_slice %t[8] [%n] [1] : tensor<8xf32> to tensor<?xf32>
  // CHECK: [[@LINE+1]]: error slice-out-of-bounds at '8': {{.*}} only MLIR's restriction
  %e = tensor.extract_slice %t[8] [0] [1] : tensor<8xf32> to tensor<0xf32>
  // CHECK: [[@LINE+1]]: error slice-out-of-bounds at '-1': extract_slice has the negative offset -1 in dimension 0
  %f = tensor.extract_slice %t[-1] [2] [1] : tensor<8xf32> to tensor<2xf32>
  // CHECK: [[@LINE+2]]: error slice-out-of-bounds at '7'
  // CHECK: unsafe fix: Clamp
  %g = "tensor.extract_slice"(%t) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 7>, static_sizes = array<i64: 2>, static_strides = array<i64: 1>}> : (tensor<8xf32>) -> tensor<2xf32>
  %fits = tensor.extract_slice %t[1] [4] [2] : tensor<8xf32> to tensor<4xf32>
  return
}

// -----
func.func @hidden(%t: tensor<8xf32>) {
  %seven = arith.constant 7 : index
  %any = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  // CHECK: [[@LINE+3]]: warning slice-out-of-bounds at '%seven': extract_slice reads [7, 9) of dimension 0, which has 8 elements in %t
  // CHECK-NEXT: [[@LINE-4]]: note: %t is defined here
  // CHECK: unsafe fix: Clamp
  %a = tensor.extract_slice %any[%seven] [2] [1] : tensor<?xf32> to tensor<2xf32>
  // CHECK: [[@LINE+1]]: warning slice-out-of-bounds {{.*}} reads [-1, 2) of dimension 0
  %b = tensor.extract_slice %t[1] [3] [-1] : tensor<8xf32> to tensor<3xf32>
  return
}
