// RUN: %check-rules --select shape-mismatch,insert-size-mismatch,impossible-cast,invalid-op,syntax

!any = tensor<?x?xf32>

func.func @behind_casts(%a: tensor<4x8xf32>, %b: tensor<7x4xf32>, %c: !any) -> !any {
  %left = tensor.cast %a : tensor<4x8xf32> to !any
  %right = tensor.cast %b : tensor<7x4xf32> to !any
  // CHECK: [[@LINE+3]]: warning shape-mismatch {{.*}} dimension 1 of %left has 8 elements and dimension 0 of %right has 7
  // CHECK-NEXT: note: %a is defined here
  // CHECK-NEXT: note: %b is defined here
  %r = linalg.matmul ins(%left, %right : !any, !any) outs(%c : !any) -> !any
  return %r : !any
}

func.func @unrelated(%a: !any, %b: !any) -> !any {
  %r = arith.addf %a, %b : !any
  return %r : !any
}

// -----
func.func @last_tile(%from: memref<10xf32>, %tile: memref<4xf32>) {
  affine.for %i = 0 to 10 step 4 {
    %size = affine.min affine_map<(i) -> (4, 10 - i)>(%i)
    %part = memref.subview %from[%i] [%size] [1] : memref<10xf32> to memref<?xf32, strided<[1], offset: ?>>
    // CHECK: [[@LINE+1]]: warning shape-mismatch {{.*}} %part has 2 elements and dimension 0 of %tile has 4, when %i = 8
    memref.copy %part, %tile : memref<?xf32, strided<[1], offset: ?>> to memref<4xf32>
  }
  return
}

func.func @no_halo(%n: index, %filter: memref<3xf32>) {
  %in = memref.alloc(%n) : memref<?xf32>
  %out = memref.alloc(%n) : memref<?xf32>
  // CHECK: [[@LINE+1]]: warning shape-mismatch {{.*}} conv_1d needs 2 elements more than dimension 0 of %in has
  linalg.conv_1d ins(%in, %filter : memref<?xf32>, memref<3xf32>) outs(%out : memref<?xf32>)
  return
}

func.func @reshape(%t: tensor<12xf32>) -> tensor<?x?xf32> {
  %c4 = arith.constant 4 : index
  %shape = tensor.from_elements %c4, %c4 : tensor<2xindex>
  // CHECK: [[@LINE+1]]: warning shape-mismatch {{.*}} %t has 12 elements and %r has 16
  %r = tensor.reshape %t(%shape) : (tensor<12xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// -----
func.func @one_more(%n: index, %into: tensor<?xf32>) -> tensor<?xf32> {
  %more = affine.apply affine_map<(n) -> (n + 1)>(%n)
  %part = tensor.empty(%n) : tensor<?xf32>
  // CHECK: [[@LINE+1]]: warning insert-size-mismatch {{.*}} inserts 1 element more than %part has
  %r = tensor.insert_slice %part into %into[0] [%more] [1] : tensor<?xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @rows_are_apart(%m: memref<8x8xf32>) -> memref<?x?xf32> {
  %c4 = arith.constant 4 : index
  %tile = memref.subview %m[0, 0] [%c4, %c4] [1, 1] : memref<8x8xf32> to memref<?x?xf32, strided<[8, 1]>>
  // CHECK: [[@LINE+1]]: warning impossible-cast {{.*}} the stride of dimension 0 is 4, but in %tile it is 8
  %r = memref.cast %tile : memref<?x?xf32, strided<[8, 1]>> to memref<?x?xf32>
  return %r : memref<?x?xf32>
}
