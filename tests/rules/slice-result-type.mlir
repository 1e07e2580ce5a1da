// RUN: %check-rules

// The new type reaches a load and a further view; a call gets a cast.
// FIXED-LABEL: func.func @uses
// FIXED-NEXT: %v = memref.subview %m[4] [4] [1] : memref<9xf32> to memref<4xf32, strided<[1], offset: 4>>
// FIXED-NEXT: %v_cast = memref.cast %v
// FIXED-NEXT: memref.subview %v[1] [2] [1] : memref<4xf32, strided<[1], offset: 4>> to memref<2xf32, strided<[1], offset: 5>>
// FIXED: memref.load %w[%i] : memref<2xf32, strided<[1], offset: 5>>
// FIXED: memref.load %v[%i] : memref<4xf32, strided<[1], offset: 4>>
// FIXED: call @take(%v_cast)
func.func @uses(%m: memref<9xf32>, %i: index, %c: i1) {
  // CHECK: [[@LINE+2]]: error slice-result-type at 'memref<4xf32, strided<[1], offset: ?>>': subview of %m gives memref<4xf32, strided<[1], offset: 4>>, not
  // CHECK: unsafe fix: Change result type to memref<4xf32, strided<[1], offset: 4>>
  %v = memref.subview %m[4] [4] [1] : memref<9xf32> to memref<4xf32, strided<[1], offset: ?>>
  %w = memref.subview %v[1] [2] [1] : memref<4xf32, strided<[1], offset: ?>> to memref<2xf32, strided<[1], offset: ?>>
  scf.if %c {
    %0 = memref.load %w[%i] : memref<2xf32, strided<[1], offset: ?>>
  } else {
    %0 = memref.load %v[%i] : memref<4xf32, strided<[1], offset: ?>>
  }
  call @take(%v) : (memref<4xf32, strided<[1], offset: ?>>) -> ()
  return
}
func.func private @take(memref<4xf32, strided<[1], offset: ?>>)

// -----
// FIXED-LABEL: @causes
// FIXED-NEXT: %a = tensor.extract_slice %t[0, 0] [3, 1] [1, 1] : tensor<6x6xf32> to tensor<3xf32>
// FIXED-NEXT: %b = memref.subview %m[0, 0] [2, 2] [1, 1]
// FIXED-NEXT: %c = tensor.extract_slice %t[0, 0] [1, 2] [1, 1] : tensor<6x6xf32> to tensor<2xf32>
func.func @causes(%t: tensor<6x6xf32>, %m: memref<60x6xf32>) {
  %three = arith.constant 3 : index
  // CHECK: [[@LINE+3]]: error slice-result-type {{.*}} gives tensor<?xf32>, not tensor<3xf32>: only a literal
  // CHECK: unsafe fix: Inline constant operands
  // CHECK-NEXT: unsafe fix: Change result type to tensor<?xf32>
  %a = tensor.extract_slice %t[0, 0] [%three, 1] [1, 1] : tensor<6x6xf32> to tensor<3xf32>
  // CHECK: [[@LINE+3]]: error slice-result-type {{.*}} holds steps
  // CHECK: unsafe fix: Use steps of 1
  // CHECK-NEXT: unsafe fix: Change result type to memref<2x2xf32, strided<[36, 1]>>
  %b = memref.subview %m[0, 0] [2, 2] [6, 1] : memref<60x6xf32> to memref<2x2xf32, strided<[6, 1]>>
  // CHECK: [[@LINE+2]]: error slice-result-type at 'tensor<5xf32>'
  // CHECK: unsafe fix: Change result type to tensor<2xf32>
  %c = tensor.extract_slice %t[0, 0] [1, 2] [1, 1] : tensor<6x6xf32> to tensor<5xf32>
  return
}

// -----
// No cast gives the caller its type back, so there is no fix.
func.func @called(%t: tensor<6xf32>) -> tensor<4xf32> {
  // CHECK: [[@LINE+1]]: error slice-result-type
  %s = tensor.extract_slice %t[0] [3] [1] : tensor<6xf32> to tensor<4xf32>
  return %s : tensor<4xf32>
}
func.func @caller(%t: tensor<6xf32>) {
  %r = call @called(%t) : (tensor<6xf32>) -> tensor<4xf32>
  return
}
